"""Erases under each conversation's lock, so that a turn which is under way cannot write a person's words back."""

import asyncio
from collections.abc import Callable
from dataclasses import replace

from actions.store.erasure import ToErase
from actions.store.repository import Store
from bot.gateway.turn_limiter import TurnLimiter

AT_ONCE = 200


async def erase(store: Store, limiter: TurnLimiter, find: Callable[[], ToErase]) -> None:
    """Erase what `find` gives. It is asked again, for any conversation that was opened meanwhile."""
    done: set[str] = set()
    while True:
        found = await asyncio.to_thread(find)
        if not (waiting := [one for one in found.conversations if one not in done]):
            break
        for at in range(0, len(waiting), AT_ONCE):
            some = waiting[at : at + AT_ONCE]
            async with limiter.lock_conversations(some):
                await asyncio.to_thread(store.erasure.erase, replace(found, conversations=some, cases=()))
        done.update(waiting)
    for at in range(0, len(found.cases), AT_ONCE):
        cases = found.cases[at : at + AT_ONCE]
        await asyncio.to_thread(store.erasure.erase, replace(found, conversations=(), cases=cases))
    if done or found.cases:
        await asyncio.to_thread(store.erasure.purge_files)
