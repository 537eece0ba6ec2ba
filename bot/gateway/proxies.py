"""Believes the proxies that the operator has named, and tells the operator of any other."""

import logging

from starlette.types import ASGIApp, Receive, Scope, Send
from uvicorn.middleware.proxy_headers import ProxyHeadersMiddleware

from bot.settings import Settings

FORWARDING = {b"x-forwarded-for", b"x-forwarded-proto", b"x-real-ip", b"forwarded"}
MOST_WARNINGS = 20
"""Anybody can send those headers, and must not be able to fill the log."""
UNNAMED = (
    "A request came through a proxy that ASKWHY_TRUSTED_PROXIES does not name, "
    "so everybody behind it shares one address's limits"
)

logger = logging.getLogger(__name__)


class BehindProxies:
    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app = ProxyHeadersMiddleware(app, settings.trusted_proxies)  # type: ignore[arg-type]
        self._settings = settings
        self._warned: set[tuple[str, str]] = set()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("client") and any(name in FORWARDING for name, _ in scope["headers"]):
            proxy = scope["client"][0]
            if proxy not in self._app.trusted_hosts:
                self._warn_once(UNNAMED, proxy)
            if self._settings.public_url is None:
                self._warn_once(f"A request came through a proxy, but {self._settings.without_public_url}", proxy)
        await self._app(scope, receive, send)  # type: ignore[arg-type]

    def _warn_once(self, warning: str, proxy: str) -> None:
        if (warning, proxy) not in self._warned and len(self._warned) < MOST_WARNINGS:
            self._warned.add((warning, proxy))
            logger.warning(warning, extra={"proxy": proxy})
