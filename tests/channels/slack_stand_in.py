"""Slack's side of the Events API and the Web API, with their documented limits."""

import asyncio
import hashlib
import hmac
import json
import re
import time
from urllib.parse import urlencode

import yaml
from aiohttp import web

from tests.channels.stand_in import Shown, StandIn, require
from tests.running import ROOT, until

TOKEN = "xoxb-stand-in-token-of-the-bot"
SECRET = "stand-in-signing-secret"
BOT = "U0BOT"
SCOPES = {
    "chat.postMessage": "chat:write",
    "files.getUploadURLExternal": "files:write",
    "files.completeUploadExternal": "files:write",
    "files.info": "files:read",
    "conversations.info": "im:read",
}
FOLD_AT = 300
"""Slack does not say where it folds a section."""


class SlackStandIn(StandIn):
    name = "slack"

    def __init__(self):
        super().__init__()
        self.request_url, self._files, self._shares = None, {}, {}
        self.scopes = set(yaml.safe_load((ROOT / "docs/slack-app.yml").read_text())["oauth_config"]["scopes"]["bot"])
        self.sharing_seconds = 0.1

    @property
    def settings(self):
        return {"slack_token": TOKEN, "slack_signing_secret": SECRET, "slack_api_url": f"{self.url}/api"}

    def new_address(self):
        return f"D{next(self.ids)}"

    def opening(self, link):
        return link

    def event(self, address, **event):
        return {
            "type": "event_callback",
            "event_id": f"Ev{next(self.ids)}",
            "authorizations": [{"user_id": BOT, "is_bot": True}],
            "event": {"type": "message", "channel": address, "channel_type": "im", "user": f"U{address}", **event},
        }

    def message(self, address, text, **more):
        escaped = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
        return self.event(address, text=re.sub(r"https?://\S+", r"<\g<0>>", escaped), **more)

    def photo(self, address, **more):
        return self.event(address, subtype="file_share", text="", files=[{"id": "F1"}], **more)

    def edit(self, address, text, before="something else"):
        now, earlier = ({"user": f"U{address}", "text": words} for words in (text, before))
        return self.event(address, subtype="message_changed", message=now, previous_message=earlier)

    def behind_words(self, address, link):
        return self.event(address, text=f"<{link}|my link>")

    def in_group(self, text):
        """Its address, and a message there that is meant for the bot."""
        address = f"C{next(self.ids)}"
        return address, self.event(address, type="app_mention", channel_type=None, text=f"<@{BOT}> {text}")

    def press(self, address, data):
        action = {"type": "button", "action_id": data, "value": data, "action_ts": f"1800000000.{next(self.ids)}"}
        return {"type": "block_actions", "user": {"id": f"U{address}"}, "channel": {"id": address}, "actions": [action]}

    def offer(self, sent, secret=None, *, age=0, url=None):
        """One attempt."""
        is_form = sent.get("type") == "block_actions"
        body, at = urlencode({"payload": json.dumps(sent)}) if is_form else json.dumps(sent), int(time.time()) - age
        signature = hmac.new((secret or SECRET).encode(), f"v0:{at}:{body}".encode(), hashlib.sha256).hexdigest()
        headers = {
            "Content-Type": "application/x-www-form-urlencoded" if is_form else "application/json",
            "X-Slack-Request-Timestamp": str(at),
            "X-Slack-Signature": f"v0={signature}",
        }
        return self.push(url or self.request_url, content=body, headers=headers)

    def deliver(self, sent, url=None):
        """Again and again, until it is acknowledged."""
        until(lambda: self.offer(sent, url=url).is_success)
        return sent

    def address_in(self, sent):
        return sent.get("channel") or sent.get("channel_id")

    def is_authorised(self, request):
        return request.path == "/upload" or request.headers.get("Authorization") == f"Bearer {TOKEN}"

    def too_many(self, seconds):
        return web.json_response(
            {"ok": False, "error": "ratelimited"}, status=429, headers={"Retry-After": f"{seconds}"}
        )

    def closed(self):
        return self.bad_request("channel_not_found")

    def bad_request(self, why):
        return web.json_response({"ok": False, "error": why})

    async def _handle(self, request):
        scope = SCOPES.get(request.path.rpartition("/")[2])
        if scope and scope not in self.scopes:
            return self.bad_request("missing_scope")
        return await super()._handle(request)

    async def on_chat_postMessage(self, sent, _request):
        require(len(_plain(sent["text"])) <= 40_000 and sent["mrkdwn"] in (False, "0"), "text would be read as markup")
        require(sent["unfurl_links"] in (False, "0"), "a link would be fetched")
        require(len(sent["blocks"]) <= 50, "invalid_blocks")
        shown = Shown()
        for block in sent["blocks"]:
            (_read_section if block["type"] == "section" else _read_actions)(block, shown)
        self.shown[sent["channel"]].append(shown)
        return web.json_response({"ok": True, "channel": sent["channel"], "ts": f"1800000000.{next(self.ids)}"})

    async def on_conversations_info(self, sent, _request):
        locale = {"locale": self.locales.get(sent["channel"], "en-US")} if sent.get("include_locale") == "1" else {}
        return web.json_response({"ok": True, "channel": {"id": sent["channel"], "is_im": True, **locale}})

    async def on_files_getUploadURLExternal(self, sent, _request):
        require(len(sent["alt_txt"]) <= 1000, "alt_txt_too_large")
        self._files[file := f"F{next(self.ids)}"] = int(sent["length"])
        return web.json_response({"ok": True, "file_id": file, "upload_url": f"{self.url}/upload?file={file}"})

    async def on_upload(self, sent, request):
        png = await request.read()
        require(len(png) == self._files[sent["file"]], "the length is not as announced")
        self._files[sent["file"]] = png
        return web.Response(text="OK")

    async def on_files_completeUploadExternal(self, sent, _request):
        if sent["channel_id"] in self.no_images:
            return self.bad_request("file_uploads_disabled")
        (file,) = json.loads(sent["files"])
        shown = Shown(_plain(file["title"]), png=self._files.pop(file["id"]))

        def share():
            self.shown[sent["channel_id"]].append(shown)
            self._shares[file["id"]] = {"private": {sent["channel_id"]: [{"ts": f"1800000000.{next(self.ids)}"}]}}

        # Slack answers first, and shares the file when it has looked at it.
        asyncio.get_running_loop().call_later(self.sharing_seconds, share)
        return web.json_response({"ok": True, "files": [file | {"shares": {}}]})

    async def on_files_info(self, sent, _request):
        file = {"id": sent["file"], "shares": self._shares.get(sent["file"], {})}
        return web.json_response({"ok": True, "file": file})


def _read_section(block, shown):
    text = block["text"]["text"]
    require(1 <= len(text) <= 3000, "invalid_blocks")
    if block["text"]["type"] == "mrkdwn":
        link = re.fullmatch(r"<([^<>|]+)\|([^<>]+)>", text)
        require(link, "text would be read as markup")
        shown.links[_plain(link[2])] = _plain(link[1])
    else:
        require(block["text"]["emoji"] is False, "text would be read as emoji")
        words = _plain(text)
        shown.text += words if block.get("expand") or len(words) <= FOLD_AT else f"{words[:FOLD_AT]}… See more"


def _read_actions(block, shown):
    buttons = block["elements"]
    require(1 <= len(buttons) == len({button["action_id"] for button in buttons}) <= 25, "invalid_blocks")
    for button in buttons:
        require(1 <= len(button["text"]["text"]) <= 75 and len(button["value"]) <= 2000, "invalid_blocks")
        shown.buttons[_plain(button["text"]["text"])] = button["value"]


def _plain(text):
    require(not re.search(r"[<>]|&(?!amp;|lt;|gt;)", text), "a control character is not escaped")
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")
