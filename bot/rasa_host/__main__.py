"""Rasa's own commands on bot/rasa_project, for `make rasa-train`, `make rasa-test` and `make rasa-shell`.

All three use the model that `askwhy serve` uses, and train it first if the project's files have changed.
"""

import os
import shutil
import sys
from functools import partial
from pathlib import Path
from typing import NoReturn

import typer

from bot.rasa_host.errors import SetupError
from bot.rasa_host.setup import PROJECT, Prepared, fetched_encoder, link_encoder, prepare
from bot.settings import Settings

app = typer.Typer(help=__doc__, add_completion=False, pretty_exceptions_enable=False)


@app.command()
def train() -> None:
    """Run `rasa train`, unless the model is up to date."""
    print(f"The model is {_prepare_project().model / 'model.tar.gz'}")


@app.command()
def test(stories: Path = PROJECT / "tests") -> None:
    """Run `rasa test core`, and fail at a wrong prediction. The results go to `rasa-results` in the home."""
    results = Settings().home / "rasa-results"
    shutil.rmtree(results, ignore_errors=True)
    # Without --e2e, Rasa takes each step's intent on trust, and never reads its text.
    _run_rasa("test", "core", "--e2e", "--fail-on-prediction-errors", "--stories", stories.absolute(), "--out", results)


@app.command()
def shell() -> None:
    """Run `rasa shell nlu`. It shows the acts and spans of what you type."""
    _run_rasa("shell", "nlu")


@app.command()
def encoder() -> None:
    """Fetch the parser's encoder, and print its folder."""
    try:
        print(fetched_encoder(Settings().rasa_folder, partial(print, file=sys.stderr), Settings().encoder))
    except SetupError as error:
        sys.exit(str(error))


def _prepare_project() -> Prepared:
    try:
        prepared = prepare(Settings().rasa_folder, partial(print, flush=True), Settings().encoder, show_training=True)
    except SetupError as error:
        sys.exit(str(error))
    link_encoder(PROJECT, (prepared.model / "encoder").resolve())
    return prepared


def _run_rasa(*arguments: str | Path) -> NoReturn:
    """Replaces this process with Rasa's, which so has the terminal and gives the exit code."""
    prepared = _prepare_project()
    command = prepared.python("-m", "rasa", *arguments, "--model", prepared.model / "model.tar.gz")
    variables = {**os.environ, **prepared.variables(Settings().home / "scratch")}
    os.chdir(PROJECT)
    os.execve(command[0], tuple(command), variables)


if __name__ == "__main__":
    app()
