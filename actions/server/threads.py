"""Threads for work that calls a model, which may never return."""

import asyncio
from collections import Counter
from collections.abc import Callable
from concurrent.futures import Future
from threading import Lock, Thread
from typing import TypeVar

from actions.server.allocator import release_free_memory

MOST_THREADS_A_SYSTEM = 64

Result = TypeVar("Result")


class ModelHangs(Exception):
    """So many calls of a system's model have not returned that no more are made until some do."""


class ActionThreads:
    """A thread cannot be stopped. So one that overruns is left behind, and takes nobody's place in a pool."""

    def __init__(self, seconds: float) -> None:
        self._seconds, self._guard = seconds, Lock()
        self._running: Counter[str | None] = Counter()

    async def run(self, system: str | None, work: Callable[[], Result]) -> Result:
        with self._guard:
            if self._running[system] >= MOST_THREADS_A_SYSTEM:
                raise ModelHangs
            self._running[system] += 1
        outcome: Future[Result] = Future()
        outcome.set_running_or_notify_cancel()

        def in_thread() -> None:
            try:
                outcome.set_result(work())
            except Exception as error:
                outcome.set_exception(error)
            finally:
                with self._guard:
                    self._running[system] -= 1
                    is_last = self._running.total() == 0
                # While other actions run, they would take the pages straight back.
                if is_last:
                    release_free_memory()

        Thread(target=in_thread, daemon=True).start()  # a daemon does not keep the service from stopping
        return await asyncio.wait_for(asyncio.wrap_future(outcome), self._seconds)
