"""Puts analysts' questions to a running Askwhy, and counts how they were understood."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import httpx
import pandas as pd

from benchmarks.talk_to_model.scoring import Parse, is_right
from benchmarks.understanding import wilson

BEFORE = "How many people are older than 30?"


def understood(client: httpx.Client, link: str, *texts: str) -> Any:
    opened = client.post("/api/conversations", json={"link": link}).raise_for_status().json()
    path, headers = f"/api/conversations/{opened['id']}/messages", {"Authorization": f"Bearer {opened['token']}"}
    return [client.post(path, json={"text": one}, headers=headers).raise_for_status().json() for one in texts][-1][
        "understood"
    ]


def report(
    url: str, link: str, questions: Sequence[tuple[str, Parse]], table: pd.DataFrame, failures: bool
) -> Iterator[str]:
    counts: Counter[str] = Counter()
    with httpx.Client(base_url=url, timeout=130) as client:
        for text, parse in questions:
            told = understood(client, link, *([BEFORE] if parse.goes_on else []), text)
            is_open = told["unused"] or any(one["intent"] == "unclear" for one in told["requests"])
            verdict = "right" if is_right(parse, told, table) else "open" if is_open else "wrong"
            counts[verdict] += 1
            if failures and verdict != "right":
                yield f"{verdict} | {text} | {told['requests']} | {told['unused']}"
    low, high = wilson(counts["right"], len(questions))
    yield (
        f"{counts['right']} of {len(questions)} right, {counts['right'] / len(questions):.1%} "
        f"({low:.0%} to {high:.0%}); "
        f"{counts['open']} asked back or with unused words; {counts['wrong']} wrong without a sign"
    )
