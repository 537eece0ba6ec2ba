"""Puts labelled messages to a running Askwhy: python -m benchmarks.understanding [--half read|unread] [--failures]"""

import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated, Literal

import typer

from actions.operations.checking import check_system
from actions.requests.request import DISTRESS
from benchmarks.understanding import tables
from benchmarks.understanding.scoring import Result, read_labelled, scored
from bot.settings import Settings


def results_of(half: str, url: str, settings: Settings) -> list[Result]:
    store, catalogue = settings.store(), settings.catalogue()
    with tempfile.TemporaryDirectory() as folder:
        for description in tables.write(Path(folder)):
            catalogue.register(check_system(description))
    return [scored(one, url, store, catalogue) for one in read_labelled(Path(__file__).with_name(f"{half}.jsonl"))]


def report(results: Sequence[Result]) -> Iterator[str]:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for message, verdict, *_ in results:
        who = message.kind if message.kind in ("analyst", "foreign_crisis") else f"applicants, {message.language}"
        for name in dict.fromkeys((who, message.kind)):
            counts[name][verdict] += 1
    for name, count in sorted(counts.items(), key=lambda one: (not one[0].startswith("applicants"), one[0])):
        shares = (
            f"{count[one]} {one} ({count[one] / count.total():.1%})"
            for one in ("right", "asked back", "silently wrong")
        )
        yield f"{name}, {count.total()}: {', '.join(shares)}"
    calm = [one for one in results if not any(set(own.intent) & set(DISTRESS) for own in one.message.requests)]
    alarms = Counter(intent for one in calm for intent in one.intents if intent in DISTRESS)
    yield f"Of {len(calm)} without distress, {alarms.total()} were taken for it, {alarms['crisis']} for a crisis."


def main(
    url: Annotated[
        str, typer.Option(help="Of an Askwhy on ASKWHY_HOME, with demos and no rate limit.")
    ] = "http://127.0.0.1:8000",
    half: Annotated[Literal["read", "unread"], typer.Option(help="Look only at failures of the first.")] = "read",
    failures: bool = False,
) -> None:
    results = results_of(half, url, Settings(demos=True))
    for message, verdict, _, faults in results if failures else ():
        if faults:
            print(
                f"{verdict} | {message.system} | {' → '.join([*message.before, message.text])}", *faults, sep="\n    "
            )
    print(*report(results), sep="\n")


if __name__ == "__main__":
    typer.run(main)
