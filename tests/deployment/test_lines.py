"""The bounds on those who wait, which are too many to reach through a running service."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from threading import Event

import pandas as pd
import pytest
from anyio.from_thread import start_blocking_portal
from tenacity import AsyncRetrying, stop_after_delay, wait_fixed

from actions.server.threads import ActionThreads, ModelHangs
from actions.store.database import open_database
from actions.store.locks import Locks
from bot.gateway.turn_limiter import Overloaded, TurnLimiter
from explain_engine import Explainer


@pytest.fixture
def limiter(tmp_path):
    return TurnLimiter(Locks(open_database(f"sqlite:///{tmp_path}/askwhy.db")))


def run(coroutine):
    """In a thread, since Playwright keeps an event loop running in this one."""
    with start_blocking_portal() as portal:
        return portal.call(coroutine)


def test_a_system_has_eight_at_work_and_a_hundred_in_line_and_holds_up_no_other(limiter):
    async def crowd():
        at_work, go = [], asyncio.Event()

        async def turn(system):
            async with limiter.system_slot(system):
                at_work.append(system)
                await go.wait()

        turns = [asyncio.create_task(turn(system)) for system in ["busy"] * 101 + ["calm"]]
        await asyncio.wait(turns, return_when=asyncio.FIRST_COMPLETED)
        assert at_work == ["busy"] * 8 + ["calm"]
        go.set()
        return await asyncio.gather(*turns, return_exceptions=True)

    assert [type(one) for one in run(crowd) if one] == [Overloaded]


def test_five_hundred_requests_are_let_in_at_once(limiter):
    for _ in range(2):
        with ExitStack() as inside:
            for _ in range(500):
                inside.enter_context(limiter.admit_request())
            with pytest.raises(Overloaded):
                inside.enter_context(limiter.admit_request())


def test_calls_that_never_return_are_bounded_for_their_system_which_recovers_when_they_do():
    workers, go = ActionThreads(seconds=1), Event()

    async def hang():
        hung = await asyncio.gather(*(workers.run("hung", go.wait) for _ in range(65)), return_exceptions=True)
        assert [type(one) for one in hung] == [TimeoutError] * 64 + [ModelHangs]
        with pytest.raises(ModelHangs):
            await workers.run("hung", int)
        assert await workers.run("sound", lambda: 7) == 7
        go.set()
        async for attempt in AsyncRetrying(stop=stop_after_delay(30), wait=wait_fixed(0.05), reraise=True):
            with attempt:
                assert await workers.run("hung", lambda: 8) == 8

    run(hang)


def test_a_model_that_hangs_inside_the_engine_holds_up_no_other_model():
    incomes, called, go = pd.DataFrame({"income": range(100)}), Event(), Event()

    def sound(rows):
        return rows["income"] > 50

    def hanging(rows):
        called.set()
        go.wait()
        return sound(rows)

    def reasons(model):
        return Explainer(model, incomes, favourable=True).shapley({"income": 7}).features

    with ThreadPoolExecutor(2) as threads:
        try:
            threads.submit(reasons, hanging)
            assert called.wait(30)
            assert list(threads.submit(reasons, sound).result(10)) == ["income"]
        finally:
            go.set()
