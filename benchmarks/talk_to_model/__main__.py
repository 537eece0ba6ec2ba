"""TalkToModel's questions, put to a running Askwhy as staff, with each table added by its description alone.

python -m benchmarks.talk_to_model FOLDER [--half even|odd] [--failures]
"""

import json
from pathlib import Path
from typing import Annotated, Literal

import pandas as pd
import typer
from sklearn.ensemble import GradientBoostingClassifier

from benchmarks.talk_to_model.asking import register, report
from benchmarks.talk_to_model.scoring import Parse
from bot.settings import Settings

TABLES = ("diabetes", "compas")


def add(name: str, folder: Path, settings: Settings) -> pd.DataFrame:
    table = pd.read_csv(folder / f"{name}.csv")
    train = table[table["split"] == "train"]
    model = GradientBoostingClassifier(random_state=0).fit(train.drop(columns=["id", "y", "split"]), train["y"])
    register(name, table, model, Path(__file__).with_name(f"{name}.toml").read_text(encoding="utf-8"), settings)
    return table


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
        questions = [(one["text"], Parse.of(one["parse"], table)) for one in map(json.loads, lines)]
        print(name, *report(url, link, questions, table, failures), sep="\n")


if __name__ == "__main__":
    typer.run(main)
