"""python -m benchmarks.service [turns] [stored] [start] [memory] [languages]: the service's speed and memory."""

import os
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any

from benchmarks.service import turns
from benchmarks.service.bare import BareRasa
from benchmarks.service.calling import Caller, interleaved
from benchmarks.service.figures import Figure
from benchmarks.service.memory import over_many_turns, with_three_languages
from benchmarks.service.stored import with_a_full_database
from benchmarks.service.why import first_why
from bot.rasa_host.setup import prepare
from tests.running import Server, new_home


@contextmanager
def serving(home: Path) -> Iterator[Any]:
    if not home.exists():
        home.mkdir()
        new_home(home)
    server = Server(home).launch()
    try:
        yield server.wait()
    finally:
        server.stop()


def bare_rasa(folder: Path) -> BareRasa:
    return BareRasa(prepare(new_home(folder) / "rasa", print), folder / "bare")


def of_turns(folder: Path) -> Iterator[Figure]:
    bare = bare_rasa(folder)
    with serving(folder / "home") as server:
        with bare.running():
            yield from turns.beside_bare_rasa(server.url, bare)
            yield from turns.late_in_a_conversation(server.url, bare)
        yield from turns.in_a_crowd(server.url)
        yield from turns.beside_a_slow_turn(server.url)
        yield from first_why(server)


def of_stored(folder: Path) -> Iterator[Figure]:
    with serving(folder / "full") as full, serving(folder / "empty") as empty:
        yield from with_a_full_database(full, empty)


def of_start(folder: Path) -> Iterator[Figure]:
    """From the command to the first answered message."""

    @contextmanager
    def answering() -> Iterator[None]:
        with serving(folder / "home") as server:
            Caller(server.url, case=None).say()
            yield

    def seconds_until(started: AbstractContextManager[None]) -> float:
        began = time.perf_counter()
        with started:
            return time.perf_counter() - began

    bare = bare_rasa(folder)
    seconds_until(answering())  # a first start trains the built-in systems
    ours, theirs = interleaved(3, lambda: seconds_until(answering()), lambda: seconds_until(bare.running()))
    yield Figure("A warm start / bare Rasa's", ours, theirs, "s")


def of_memory(folder: Path) -> Iterator[Figure | str]:
    with serving(folder / "home") as server:
        yield from over_many_turns(server)


def of_languages(folder: Path) -> Iterator[str]:
    with serving(folder / "home") as server:
        yield with_three_languages(server)


def main(names: list[str]) -> None:
    parts = {"turns": of_turns, "stored": of_stored, "start": of_start, "memory": of_memory, "languages": of_languages}
    if not set(names) <= set(parts):
        sys.exit(__doc__)
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # with it, no start is warm
    for name in names or parts:
        with tempfile.TemporaryDirectory() as folder:
            for figure in parts[name](Path(folder)):
                print(figure, flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
