"""python -m benchmarks.groups: what an answer about a group costs on 100,000 rows, beside 10,000."""

import tempfile
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.service.calling import interleaved, timed
from benchmarks.service.figures import times
from tests.analysis import conftest

QUESTIONS = {
    "how many people over {} are approved": "ask_data",
    "if people over {} borrowed 500 less, how many would be approved": "what_if",
    "top features for people over {}": "why",
    "how accurate is it for people over {}": "how_reliable",
    "where is it wrong for people over {}": "mistakes",
    "is the model fair": "fairness",
}
ROUNDS = 9


def main() -> None:
    lenders: Any = conftest
    with tempfile.TemporaryDirectory() as large, tempfile.TemporaryDirectory() as small:
        talks = [
            lenders.Lender(Path(folder)).add(lenders.applicants(planted=True, rows=rows)).staff()
            for folder, rows in ((large, 100_000), (small, 10_000))
        ]
        figures = []
        for text, label in QUESTIONS.items():
            sides = [partial(_ask, talk, iter(text.format(age) for age in range(30, 60)), label) for talk in talks]
            more, fewer = interleaved(ROUNDS, *sides)
            figures.append(times(f"“{text.format('N')}”", more, fewer))
    print(*figures, sep="\n")


def _ask(talk: Any, texts: Any, label: str) -> float:
    return timed(partial(talk.say, next(texts), label))


if __name__ == "__main__":
    main()
