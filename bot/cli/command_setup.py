"""What the commands have in common: their settings, and how they fail and stop."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Annotated, Any

import typer
from pydantic import ValidationError
from rich.console import Console

from actions.errors import UserFacingError
from bot.cli.terminal import plain
from bot.settings import Settings

Home = Annotated[Path | None, typer.Option(help="The folder for all state. Or set ASKWHY_HOME.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def settings_with(**flags: Any) -> Settings:
    try:
        return Settings(**{name: value for name, value in flags.items() if value is not None})
    except ValidationError as error:
        raise UserFacingError(
            " ".join(f"ASKWHY_{str(one['loc'][0]).upper()}: {one['msg']}." for one in error.errors())
        ) from None


def progress(step: str) -> None:
    typer.echo(f"{step} …", err=True)


@contextmanager
def until_stopped() -> Iterator[None]:
    """Ctrl-C and SIGTERM both end the block quietly."""
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        yield


@contextmanager
def plain_errors() -> Iterator[None]:
    """A fault that the operator can mend is a sentence, and not a traceback."""
    try:
        yield
    except (UserFacingError, OSError) as error:
        Console(stderr=True, soft_wrap=True).print(plain(str(error), "red"))
        raise typer.Exit(1) from None
