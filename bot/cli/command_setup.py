"""What the commands have in common: their settings, and how they fail and stop."""

import atexit
import gc
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Annotated, Any, NoReturn

import typer
from pydantic import ValidationError
from rich.console import Console
from typer.core import TyperGroup

from actions.errors import NO_ROOM, UserFacingError, writing
from bot.cli.terminal import plain
from bot.settings import Settings

OBJECTS_BETWEEN_COLLECTIONS = 50_000

Home = Annotated[Path | None, typer.Option(help="The folder for all state. Or set ASKWHY_HOME.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]


class Commands(TyperGroup):
    """Reports a full disk that is met outside the files that the commands name themselves."""

    def invoke(self, ctx: Any) -> Any:
        # Importing makes many objects and no garbage, and looking for some would take a third of a short command.
        gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
        atexit.register(gc.freeze)
        try:
            with writing(f"The output, or a temporary file in {os.environ.get('TMPDIR', '/tmp')},"):
                result = super().invoke(ctx)
                sys.stdout.flush()
        except UserFacingError as error:
            with suppress(OSError):  # or Python would try again as it exits
                sys.stdout.close()
            _fail(str(error))
        return result


def settings_with(**flags: Any) -> Settings:
    try:
        return Settings(**{name: value for name, value in flags.items() if value is not None})
    except ValidationError as error:
        raise UserFacingError(
            " ".join(f"ASKWHY_{str(one['loc'][0]).upper()}: {one['msg']}." for one in error.errors())
        ) from None


def progress(step: str) -> None:
    typer.echo(f"{step} …", err=True)


def with_count(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


@contextmanager
def until_stopped() -> Iterator[None]:
    """Ends the block quietly at Ctrl-C or SIGTERM."""
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        yield


@contextmanager
def plain_errors() -> Iterator[None]:
    """Shows a fault that the operator can mend as a sentence, and not as a traceback."""
    try:
        yield
    except UserFacingError as error:
        _fail(str(error))
    except OSError as error:
        if error.errno in NO_ROOM and not error.filename:
            raise  # for `Commands`
        _fail(f"{error.filename}: {error.strerror}." if error.filename else str(error))
    except Exception as error:
        from actions.store.database import OUTAGES, failure_cause  # SQLAlchemy would slow `--help` down

        if not isinstance(error, OUTAGES):
            raise
        _fail(f"The database failed: {failure_cause(error)}. Check that it is up and its disk has room, and try again.")


def _fail(message: str) -> NoReturn:
    Console(stderr=True, soft_wrap=True).print(plain(message, "red"))
    raise typer.Exit(1) from None
