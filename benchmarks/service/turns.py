"""How long a turn takes: beside bare Rasa, late in a conversation, in a crowd, and beside a slow one."""

import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import count, cycle
from statistics import median
from threading import Event

from benchmarks.service.bare import CANNED, BareRasa
from benchmarks.service.calling import IDLE, Caller, interleaved, timed
from benchmarks.service.figures import Figure, times

WINDOW = 8
"""Turns that are timed together. Rasa gets a new sender as often, so each place in that cycle counts once."""
CROWD = 20


def beside_bare_rasa(url: str, bare: BareRasa) -> Iterator[Figure]:
    caller = Caller(url)
    bare.reconnect()
    sides = (caller.say, bare.say, partial(bare.say, CANNED))
    ours, with_action, canned = interleaved(12 * WINDOW, *(partial(timed, side) for side in sides))
    yield times("A turn that computes nothing / bare Rasa's first turn", ours, with_action)
    yield times("The same / bare Rasa's first turn without an action", ours, canned)


def late_in_a_conversation(url: str, bare: BareRasa) -> Iterator[Figure]:
    late, early = [], []
    for _ in range(3):
        old, new = _after(url, 196), _after(url, 6)
        for text, _ in zip(cycle([IDLE, "why?"]), range(WINDOW)):
            late.append(timed(partial(old.say, text)))
            early.append(timed(partial(new.say, text)))
    yield times("Turn 200 / turn 10", sum(late) / len(late), sum(early) / len(early))

    bare.reconnect()
    for sender in ["old"] * 196 + ["new"] * 6:
        bare.say(sender=sender)
    stock = interleaved(WINDOW, *(partial(timed, partial(bare.say, sender=sender)) for sender in ("old", "new")))
    yield times("The same in bare Rasa", stock[0], stock[1])


def in_a_crowd(url: str) -> Iterator[Figure]:
    callers = [Caller(url) for _ in range(CROWD)]

    def turns_a_second(people: int, turns: int) -> float:
        with ThreadPoolExecutor(people) as threads:
            seconds = timed(lambda: list(threads.map(partial(_chat, turns=turns), callers[:people])))
        return people * turns / seconds

    many, one = interleaved(5, partial(turns_a_second, CROWD, WINDOW), partial(turns_a_second, 1, 8 * WINDOW))
    yield Figure(f"Throughput of {CROWD} people / of one", many, one, "turns a second")


def beside_a_slow_turn(url: str) -> Iterator[Figure]:
    caller, cases, slow_turns = Caller(url), count(500), []

    def explain_until(stop: Event) -> None:
        for _ in range(100):
            if not stop.is_set():
                slow = Caller(url, case=str(next(cases)))
                slow_turns.append(timed(partial(slow.say, "what could I change?")))

    def disturbed() -> float:
        with ThreadPoolExecutor(1) as thread:
            explaining = thread.submit(explain_until, stop := Event())
            time.sleep(0.05)
            seconds = quick()
            stop.set()
            explaining.result()
        return seconds

    def quick() -> float:
        return timed(partial(_chat, caller, 2 * WINDOW, [IDLE])) / (2 * WINDOW)

    beside, alone = interleaved(5, disturbed, quick)
    yield times("A quick turn beside another person's explanations / alone", beside, alone)
    yield times("The same / one of those explanations", beside, median(slow_turns))


def _after(url: str, turns: int) -> Caller:
    caller = Caller(url)
    _chat(caller, turns)
    return caller


def _chat(caller: Caller, turns: int, texts: list[str] | None = None) -> None:
    for text, _ in zip(cycle(texts or [IDLE, "why?"]), range(turns)):
        caller.say(text)
