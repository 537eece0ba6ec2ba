"""Runs the part of a route that calls a model, so that a slow model holds up only the requests that need it."""

import asyncio
from collections.abc import Callable
from typing import TypeVar
from weakref import WeakValueDictionary

from actions.server.threads import ActionThreads, ModelHangs
from bot.gateway.turn_limiter import Overloaded

AT_WORK_IN_A_SYSTEM = 16

Result = TypeVar("Result")


class ModelTooSlow(Overloaded):
    pass


class ModelWork:
    """Each system has its own threads and its own line. The threads that all routes share never wait for a model."""

    def __init__(self, seconds: float) -> None:
        self._seconds, self._threads = seconds, ActionThreads(seconds)
        self._places: WeakValueDictionary[str | None, asyncio.Semaphore] = WeakValueDictionary()

    async def run(self, system: str | None, work: Callable[[], Result]) -> Result:
        """The time limit includes the wait in line. Work that overruns it runs on, so it must store nothing."""
        place = self._places.setdefault(system, asyncio.Semaphore(AT_WORK_IN_A_SYSTEM))
        try:
            async with asyncio.timeout(self._seconds), place:
                return await self._threads.run(system, work)
        except (TimeoutError, ModelHangs):
            raise ModelTooSlow from None
