"""Keeps a conversation's turns in order, and the line of those who wait short."""

import asyncio
import time
from collections import Counter, defaultdict
from collections.abc import AsyncIterator, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
from weakref import WeakValueDictionary

from actions.store.locks import Locks

MOST_IN_A_CONVERSATION = 8
MOST_IN_A_SYSTEM = 100
MOST_IN_ALL = 500
AT_WORK_IN_A_SYSTEM = 8
PATIENCE_SECONDS = 50
POLL_SECONDS = 0.02


class Overloaded(Exception):
    pass


class TurnLimiter:
    def __init__(self, locks: Locks) -> None:
        self._shared = locks
        self._own: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._places: defaultdict[str, asyncio.Semaphore] = defaultdict(lambda: asyncio.Semaphore(AT_WORK_IN_A_SYSTEM))
        self._lines: Counter[tuple[str, str]] = Counter()

    @contextmanager
    def admit_request(self) -> Iterator[None]:
        """Counts or refuses a request before any work is done, which also bounds those who wait for the database."""
        with self._counted(("all", ""), MOST_IN_ALL):
            yield

    @asynccontextmanager
    async def lock_conversation(self, conversation: str) -> AsyncIterator[None]:
        """Holds the conversation's lock, so that no other turn of it runs in this process or any replica."""
        own = self._own.setdefault(conversation, asyncio.Lock())
        async with self._line(("conversation", conversation), MOST_IN_A_CONVERSATION, own):
            # No time-out around the thread, which would go on to take a lock that nobody releases.
            deadline = time.monotonic() + PATIENCE_SECONDS
            while not await asyncio.to_thread(self._shared.take, conversation):
                if time.monotonic() > deadline:
                    raise Overloaded
                await asyncio.sleep(POLL_SECONDS)
            try:
                yield
            finally:
                await asyncio.to_thread(self._shared.release, conversation)

    @asynccontextmanager
    async def lock_conversations(self, conversations: list[str]) -> AsyncIterator[None]:
        async with AsyncExitStack() as held:
            for conversation in sorted(conversations):
                await held.enter_async_context(self.lock_conversation(conversation))
            yield

    @asynccontextmanager
    async def system_slot(self, system: str) -> AsyncIterator[None]:
        """Waits for one of a system's places. Each has its own, so a model that hangs holds up only its people."""
        async with self._line(("system", system), MOST_IN_A_SYSTEM, self._places[system]):
            yield

    @asynccontextmanager
    async def _line(
        self, name: tuple[str, str], most: int, gate: asyncio.Lock | asyncio.Semaphore
    ) -> AsyncIterator[None]:
        with self._counted(name, most):
            try:
                async with asyncio.timeout(PATIENCE_SECONDS):
                    await gate.acquire()
            except TimeoutError:
                raise Overloaded from None
            try:
                yield
            finally:
                gate.release()

    @contextmanager
    def _counted(self, name: tuple[str, str], most: int) -> Iterator[None]:
        if self._lines[name] >= most:
            raise Overloaded
        self._lines[name] += 1
        try:
            yield
        finally:
            self._lines[name] -= 1
            if not self._lines[name]:
                del self._lines[name]
