"""What the stand-ins for Telegram and Slack share: a server on loopback, its faults, and a person in a chat."""

import time
from collections import Counter, defaultdict
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import count

import httpx
from aiohttp import web
from anyio.from_thread import start_blocking_portal

from tests.running import until

ONLY_TEXT = "I can only read text"


@dataclass
class Shown:
    """A message from the bot, as the person sees it."""

    text: str = ""
    buttons: dict = field(default_factory=dict)
    png: bytes | None = None
    links: dict = field(default_factory=dict)


class Refused(Exception):
    """A call that breaks one of the platform's documented rules."""


def require(condition, code):
    if not condition:
        raise Refused(code)


class StandIn:
    """Faults are set for an address, or for None to meet the calls that name no chat."""

    def __init__(self):
        self.shown, self.ids = defaultdict(list), count(770_000_001)
        self.broken_rules, self.locales = [], {}
        self.down, self.blocked, self.no_images = set(), set(), set()
        self.failures = Counter()
        self._throttles, self._not_before = {}, {}
        self._client = httpx.Client(timeout=60)

    @contextmanager
    def running(self):
        app = web.Application(client_max_size=20 * 2**20)
        app.router.add_route("*", "/{path:.*}", self._handle)
        runner = web.AppRunner(app, shutdown_timeout=0.1, handler_cancellation=True)
        with start_blocking_portal() as portal, self._client:
            portal.call(runner.setup)
            portal.call(lambda: web.TCPSite(runner, "127.0.0.1", 0).start())
            self.url = f"http://127.0.0.1:{runner.addresses[0][1]}"
            try:
                yield self
            finally:
                portal.call(runner.cleanup)

    def throttle(self, address, method, seconds):
        """The next such call is told to wait, and a call that does not wait breaks a rule."""
        self._throttles[address, method] = seconds

    def push(self, url, **request):
        return self._client.post(url, **request)

    async def _handle(self, request):
        method = request.path.rpartition("/")[2]
        sent = await request.json() if request.content_type == "application/json" else dict(await request.post())
        sent |= request.query
        address = self.address_in(sent)
        held = address or method
        try:
            require(self.is_authorised(request), "invalid_auth")
            require(time.monotonic() >= self._not_before.get(held, 0), "did not wait")
            if seconds := self._throttles.pop((address, method), None):
                self._not_before[held] = time.monotonic() + seconds
                self.failures[held] += 1
                return self.too_many(seconds)
            if address in self.down:
                self.failures[held] += 1
                return web.Response(status=502, text=f"<p>No way to {request.path}</p>", content_type="text/html")
            if address in self.blocked:
                self.failures[held] += 1
                return self.closed()
            return await getattr(self, f"on_{method.replace('.', '_')}")(sent, request)
        except Refused as refusal:
            self.broken_rules.append(f"{method}: {refusal}")
            return self.bad_request(str(refusal))


class Person:
    def __init__(self, platform, only_text=ONLY_TEXT):
        """`only_text` is what the bot says to a photo, in the person's language."""
        self.platform, self.address, self._read = platform, platform.new_address(), 0
        self.only_text = only_text

    @property
    def shown(self):
        return self.platform.shown[self.address]

    @property
    def buttons(self):
        return next(message.buttons for message in reversed(self.shown) if message.buttons)

    def send(self, text):
        """Gives the event, to be delivered again."""
        return self.platform.deliver(self.platform.message(self.address, text))

    def say(self, text):
        self.send(text)
        return self.replies()

    def press(self, label, among=None):
        self.platform.deliver(self.platform.press(self.address, (among or self.buttons)[label]))
        return self.replies()

    def replies(self):
        """All that is new. A chat is answered in order, so nothing more is to come once a photo has had its answer."""
        self.platform.deliver(self.platform.photo(self.address))
        return Replies(self.waits_for(self.only_text)[:-1])

    def waits_for(self, words):
        """All that is new, up to the message with these words."""

        def end():
            return next((at + 1 for at, one in enumerate(self.shown) if at >= self._read and words in one.text), None)

        start, self._read = self._read, until(end, 120)
        return Replies(self.shown[start : self._read])


class Replies(list):
    @property
    def text(self):
        return "\n\n".join(message.text for message in self if not message.png)

    @property
    def images(self):
        return [message.png for message in self if message.png]
