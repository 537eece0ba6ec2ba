"""Which web sites may show the widget."""

import logging
from collections.abc import Sequence
from urllib.parse import urlsplit

from cachetools import TTLCache
from fastapi import Request

from bot.gateway.refusals import Worded

LONGEST_ORIGIN = 200
LOGGED_ORIGINS, LOG_AGAIN_SECONDS = 100, 600

logger = logging.getLogger(__name__)


class Sites:
    def __init__(self, origins: Sequence[str], own_url: str, contact: str) -> None:
        self._origins, self._own_host, self._contact = origins, urlsplit(own_url).netloc, contact
        self._logged: TTLCache[str, None] = TTLCache(LOGGED_ORIGINS, LOG_AGAIN_SECONDS)

    def objection(self, request: Request, *, to_a_link: bool = False) -> Worded | None:
        """Why the site that sent this request is refused, which is logged too. None if it is allowed.

        Until any site is listed, all may show a public system, and none a link.
        """
        origin = request.headers.get("Origin", "")
        is_own = origin.partition("://")[2] in (request.headers.get("Host"), self._own_host)
        if not origin or is_own or origin in self._origins or not (self._origins or to_a_link):
            return None
        origin = origin[:LONGEST_ORIGIN]
        if origin not in self._logged:
            self._logged[origin] = None
            logger.warning("A site that ASKWHY_ORIGINS does not list was refused", extra={"origin": origin})
        return Worded("site", origin=origin, helped_by=self._contact)
