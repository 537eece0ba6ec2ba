"""The memory of all the service's processes, over thousands of varied turns."""

import random
import string
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

import psutil

from benchmarks.intents import read_labelled
from benchmarks.service.calling import IDLE, Caller
from benchmarks.service.figures import Figure
from tests.running import ROOT

THOUSANDS = 5
TURNS_A_CONVERSATION = 25
FEATURES = {"german_credit": "amount", "adult": "capital gain", "sms_spam": None}


def over_many_turns(server: Any) -> Iterator[Figure | str]:
    """Growth is counted from the first thousand, by which everything that is loaded on first use is loaded."""
    resident: list[float] = []
    own: list[float] = []
    a_thousand = 1000 // TURNS_A_CONVERSATION
    with ThreadPoolExecutor(4) as threads:
        for first in range(0, THOUSANDS * a_thousand, a_thousand):
            list(threads.map(partial(_converse, server.url), range(first, first + a_thousand)))
            each = _of_each_process(server)
            # Pages of files come and go as the system sees fit, and could hide a leak.
            sizes = [(one.rss - one.shared) / 1e6 for one in each]
            resident.append(sum(one.rss for one in each) / 1e6)
            own.append(sum(sizes))
            print(f"  after {len(own)},000 turns: {' + '.join(f'{size:.0f}' for size in sizes)} MB", flush=True)
    yield f"The most memory, of all processes: {max(resident):.0f} MB"
    yield Figure(f"Own memory after {THOUSANDS},000 turns / after 1,000", own[-1], own[0], "MB")


def with_three_languages(server: Any) -> str:
    """The messages of `benchmarks/messages/`, in conversations on German credit."""
    for language, name in (("en", "german_credit"), ("de", "de_loan"), ("es", "es_loan")):
        for number, message in enumerate(read_labelled(ROOT / "benchmarks" / "messages" / f"{name}.jsonl")):
            Caller(server.url, case=str(number + 1), language=language).say(message.text)
    resident = sum(one.rss for one in _of_each_process(server)) / 1e6
    return f"Memory with three languages: {resident:.0f} MB"


def _of_each_process(server: Any) -> list[Any]:
    gateway = psutil.Process(server.process.pid)
    return [process.memory_info() for process in (gateway, *gateway.children(recursive=True))]


def _converse(url: str, number: int) -> None:
    """On a new case, with values and words that nobody has used before."""
    chance = random.Random(number)
    system, feature = list(FEATURES.items())[number % len(FEATURES)]
    caller = Caller(url, system, str(number + 1))
    for text in ("why?", "simpler", "more detail", "what could I change?"):
        caller.say(text)
    for _ in range((TURNS_A_CONVERSATION - 5) // 4):
        caller.say(f"what if my {feature} were {chance.randrange(500, 9000)}?" if feature else "why?")
        caller.say(f"what does {''.join(chance.choices(string.ascii_lowercase, k=9))} mean?")
        caller.say("what was the decision?")
        caller.say(IDLE)
