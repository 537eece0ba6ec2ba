"""Puts analysts' questions to a running Askwhy, and counts how they were understood."""

import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

import joblib
import pandas as pd

from actions.operations.checking import check_system
from benchmarks.intents import wilson
from benchmarks.talk_to_model.scoring import Parse, is_right
from bot.client import Conversation
from bot.settings import Settings

BEFORE = "How many people are older than 30?"


def register(name: str, table: pd.DataFrame, model: Any, description: str, settings: Settings) -> None:
    """The description names the files NAME.csv and NAME.joblib."""
    with tempfile.TemporaryDirectory() as folder:
        table.to_csv(Path(folder, f"{name}.csv"), index=False)
        joblib.dump(model, Path(folder, f"{name}.joblib"))
        Path(folder, f"{name}.toml").write_text(description, encoding="utf-8")
        settings.catalogue().register(check_system(Path(folder, f"{name}.toml")))


def report(
    url: str, link: str, questions: Sequence[tuple[str, Parse]], table: pd.DataFrame, failures: bool
) -> Iterator[str]:
    counts: Counter[str] = Counter()
    for text, parse in questions:
        with closing(Conversation(url, link=link)) as talk:
            if parse.goes_on:
                talk.say(BEFORE)
            told = talk.say(text)["understood"]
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
