"""Telegram's side of the Bot API, with its documented limits."""

import asyncio
import json
import re
from io import BytesIO

from aiohttp import web
from PIL import Image

from tests.channels.stand_in import Shown, StandIn, require
from tests.running import until

TOKEN = "4815162342:stand-in_token-of-the-bot"
SECRET = "stand-in_secret-of-the-webhook"


class TelegramStandIn(StandIn):
    name = "telegram"

    def __init__(self):
        super().__init__()
        self.webhook, self.unconfirmed, self.answered = None, [], []
        self.is_polled = False

    @property
    def settings(self):
        return {"telegram_token": TOKEN, "telegram_secret": SECRET, "telegram_api_url": self.url}

    def new_address(self):
        return str(next(self.ids))

    def opening(self, link):
        """What Telegram sends for https://t.me/BOT?start=TOKEN."""
        assert re.fullmatch(r"[A-Za-z0-9_-]{1,64}", link[-40:])
        return f"/start {link[-40:]}"

    def message(self, address, text=None, *, kind="message", chat_type="private", **more):
        chat = {"id": int(address), "type": chat_type}
        sender = {"id": abs(int(address)), "is_bot": False, "first_name": "Ada"}
        sender |= {"language_code": self.locales[address].lower()} if address in self.locales else {}
        content = {"message_id": next(self.ids), "date": 1_800_000_000, "chat": chat, "from": sender, **more}
        return {"update_id": next(self.ids), kind: content | ({"text": text} if text else {})}

    def photo(self, address):
        return self.message(address, photo=[{"file_id": "a", "file_unique_id": "b", "width": 9, "height": 9}])

    def edit(self, address, text):
        return self.message(address, text, kind="edited_message", edit_date=1_800_000_009)

    def behind_words(self, address, link):
        return self.message(address, "my link", entities=[{"type": "text_link", "offset": 0, "length": 7, "url": link}])

    def in_group(self, text):
        """Its address, and a message there that is meant for the bot."""
        address = f"-{self.new_address()}"
        return address, self.message(address, f"/start@askwhy_bot {text}", chat_type="supergroup")

    def press(self, address, data, chat_type="private"):
        update = self.message(address, "the message with the button", chat_type=chat_type)
        message = update.pop("message")
        query = {"id": str(next(self.ids)), "from": message["from"], "chat_instance": "1", "message": message}
        return update | {"callback_query": query | {"data": data}}

    def offer(self, update, secret=None):
        """One attempt at the webhook."""
        url, registered = self.webhook
        return self.push(url, json=update, headers={"X-Telegram-Bot-Api-Secret-Token": secret or registered})

    def deliver(self, update):
        """Again and again, until it is acknowledged."""
        if self.webhook:
            until(lambda: self.offer(update).is_success)
        else:
            self.unconfirmed.append(update)
        return update

    def address_in(self, sent):
        return sent.get("chat_id")

    def is_authorised(self, request):
        return request.path.startswith(f"/bot{TOKEN}/")

    def too_many(self, seconds):
        return _failure(429, f"Too Many Requests: retry after {seconds}", parameters={"retry_after": seconds})

    def closed(self):
        return _failure(403, "Forbidden: bot was blocked by the user")

    def bad_request(self, why):
        return _failure(400, f"Bad Request: {why}")

    async def on_setWebhook(self, sent, _request):
        require(re.fullmatch(r"[A-Za-z0-9_-]{1,256}", sent["secret_token"]), "secret token is not allowed")
        require(sent.get("drop_pending_updates") != "true", "updates would be lost")
        self.webhook = sent["url"], sent["secret_token"]
        return _success(True)

    async def on_deleteWebhook(self, sent, _request):
        require(sent.get("drop_pending_updates") != "true", "updates would be lost")
        self.webhook = None
        return _success(True)

    async def on_getWebhookInfo(self, _sent, _request):
        url = self.webhook[0] if self.webhook else ""
        return _success({"url": url, "has_custom_certificate": False, "pending_update_count": len(self.unconfirmed)})

    async def on_getUpdates(self, sent, _request):
        require(not self.webhook and not self.is_polled, "conflict with a webhook or another poll")
        for update in list(self.unconfirmed):
            if update["update_id"] < int(sent.get("offset", 0)):
                self.unconfirmed.remove(update)
        self.is_polled = True
        try:
            for _ in range(50 * int(sent.get("timeout", 0))):
                if self.unconfirmed:
                    break
                if self.webhook:
                    return _failure(409, "Conflict: terminated by setWebhook request")
                await asyncio.sleep(0.02)
        finally:
            self.is_polled = False
        return _success(self.unconfirmed[:100])

    async def on_answerCallbackQuery(self, sent, _request):
        self.answered.append(sent["callback_query_id"])
        return _success(True)

    async def on_sendMessage(self, sent, _request):
        text = sent["text"]
        require(text.strip(), "message text is empty")
        require(len(text.encode("utf-16-le")) <= 2 * 4096, "message is too long")
        require("parse_mode" not in sent, "text would be read as markup")
        require(json.loads(sent.get("link_preview_options", "{}")).get("is_disabled"), "a link would be fetched")
        buttons = [one for row in json.loads(sent.get("reply_markup", "{}")).get("inline_keyboard", ()) for one in row]
        require(len(buttons) <= 100, "reply markup is too long")
        require(all(1 <= len(one["callback_data"].encode()) <= 64 for one in buttons), "BUTTON_DATA_INVALID")
        links = {url: url for url in re.findall(r"https?://\S+", text)}
        return self._show(sent, Shown(text, {one["text"]: one["callback_data"] for one in buttons}, links=links))

    async def on_sendPhoto(self, sent, _request):
        if sent["chat_id"] in self.no_images:
            return self.bad_request("IMAGE_PROCESS_FAILED")
        png = sent["photo"].file.read()
        size = Image.open(BytesIO(png)).size
        require(len(png) <= 10 * 2**20 and sum(size) <= 10_000, "PHOTO_INVALID_DIMENSIONS")
        require(max(size) <= 20 * min(size), "PHOTO_INVALID_DIMENSIONS")
        require(len(sent["caption"]) <= 1024 and "parse_mode" not in sent, "message caption is not allowed")
        return self._show(sent, Shown(sent["caption"], png=png))

    def _show(self, sent, shown):
        self.shown[sent["chat_id"]].append(shown)
        return _success(self.message(sent["chat_id"], shown.text)["message"])


def _success(result):
    return web.json_response({"ok": True, "result": result})


def _failure(status, description, **more):
    return web.json_response({"ok": False, "error_code": status, "description": description, **more}, status=status)
