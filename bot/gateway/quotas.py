"""Rate limits. Each process counts for itself."""

from ipaddress import ip_address, ip_network

from limits import RateLimitItemPerMinute
from limits.storage import MemoryStorage
from limits.strategies import SlidingWindowCounterRateLimiter

from bot.gateway.refusals import TooMany, Worded

CONVERSATIONS_AN_ADDRESS = 5
"""An address may send as much as this many conversations may, since people share one."""
MOST_TURNS = 2000


class Quotas:
    def __init__(self, messages_per_minute: int) -> None:
        self._rate = messages_per_minute
        self._limiter = SlidingWindowCounterRateLimiter(MemoryStorage())

    def opening(self, address: str) -> None:
        self._count(max(1, self._rate // 2), "opening", _network(address))

    def request(self, address: str) -> None:
        self._count(self._rate * CONVERSATIONS_AN_ADDRESS, "address", _network(address))

    def message(self, conversation: str) -> None:
        self._count(self._rate, "conversation", conversation)

    def length(self, turns: int) -> None:
        if self._rate and turns >= MOST_TURNS:
            raise TooMany(Worded("grown"))

    def _count(self, most: int, what: str, whose: str) -> None:
        if self._rate and not self._limiter.hit(RateLimitItemPerMinute(most), what, whose):
            raise TooMany(Worded("too_many", what=what), retry_after=60)


def _network(address: str) -> str:
    """One household has a whole IPv6 /64."""
    try:
        parsed = ip_address(address)
    except ValueError:
        return address
    is_ipv6 = parsed.version == 6 and not getattr(parsed, "ipv4_mapped", None)
    return str(ip_network((parsed.packed, 64), strict=False)) if is_ipv6 else address
