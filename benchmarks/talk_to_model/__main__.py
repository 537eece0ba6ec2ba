"""TalkToModel's questions, put to a running Askwhy as staff, with each table added by its description alone.

python -m benchmarks.talk_to_model FOLDER [--half even|odd] [--failures]
"""

import json
import shutil
import tempfile
from collections import Counter
from pathlib import Path
from typing import Annotated, Any, Literal

import httpx
import joblib
import pandas as pd
import typer
from sklearn.ensemble import GradientBoostingClassifier

from actions.operations.checking import check_system
from benchmarks.talk_to_model.scoring import Parse, is_right
from benchmarks.understanding import wilson
from bot.settings import Settings

TABLES = ("diabetes", "compas")
BEFORE = "How many people are older than 30?"


def add(name: str, folder: Path, settings: Settings) -> pd.DataFrame:
    table = pd.read_csv(folder / f"{name}.csv")
    train = table[table["split"] == "train"]
    model = GradientBoostingClassifier(random_state=0).fit(train.drop(columns=["id", "y", "split"]), train["y"])
    with tempfile.TemporaryDirectory() as own:
        table.to_csv(Path(own, f"{name}.csv"), index=False)
        joblib.dump(model, Path(own, f"{name}.joblib"))
        description = Path(shutil.copy(Path(__file__).with_name(f"{name}.toml"), own))
        settings.catalogue().register(check_system(description))
    return table


def understood(client: httpx.Client, link: str, *texts: str) -> Any:
    opened = client.post("/api/conversations", json={"link": link}).raise_for_status().json()
    path, headers = f"/api/conversations/{opened['id']}/messages", {"Authorization": f"Bearer {opened['token']}"}
    return [client.post(path, json={"text": one}, headers=headers).raise_for_status().json() for one in texts][-1][
        "understood"
    ]


def main(
    folder: Annotated[Path, typer.Argument(help="Has diabetes and compas, each as .csv and .jsonl.")],
    url: Annotated[
        str, typer.Option(help="Of an Askwhy on ASKWHY_HOME, with no rate limit.")
    ] = "http://127.0.0.1:8000",
    half: Annotated[Literal["even", "odd"], typer.Option(help="Of the lines, counted from 0.")] = "odd",
    failures: bool = False,
) -> None:
    settings = Settings()
    for name in TABLES:
        table, link = add(name, folder, settings), settings.store().links.issue(name, None, 1, staff=True)
        lines = (folder / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()[half == "odd" :: 2]
        counts: Counter[str] = Counter()
        with httpx.Client(base_url=url, timeout=130) as client:
            for question in map(json.loads, lines):
                goes_on = "previous" in question["parse"]
                told = understood(client, link, *([BEFORE] if goes_on else []), question["text"])
                is_open = told["unused"] or any(one["intent"] == "unclear" for one in told["requests"])
                verdict = (
                    "right"
                    if is_right(Parse.of(question["parse"], table), told, table)
                    else "open"
                    if is_open
                    else "wrong"
                )
                counts[verdict] += 1
                if failures and verdict != "right":
                    print(verdict, question["text"], question["parse"], told["requests"], told["unused"], sep=" | ")
        low, high = wilson(counts["right"], len(lines))
        print(
            f"{name}: {counts['right']} of {len(lines)} right, {counts['right'] / len(lines):.1%} "
            f"({low:.0%} to {high:.0%}); "
            f"{counts['open']} asked back or with unused words; {counts['wrong']} wrong without a sign"
        )


if __name__ == "__main__":
    typer.run(main)
