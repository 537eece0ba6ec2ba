"""The commands that hold conversations."""

import logging
from contextlib import ExitStack
from typing import Annotated

import typer
from rich.console import Console

from bot.cli.basics import Home, plain_errors, progress, settings_with, until_stopped

commands = typer.Typer()


@commands.command()
def serve(
    host: Annotated[str | None, typer.Option(help="Or set ASKWHY_HOST. 127.0.0.1 by default.")] = None,
    port: Annotated[int | None, typer.Option(help="Or set ASKWHY_PORT. 8000 by default, 0 for any free one.")] = None,
    home: Home = None,
) -> None:
    """Start everything, and serve the widget and its demo page."""
    with until_stopped(), plain_errors():
        settings = settings_with(home=home, host=host, port=port)
        from bot.logs import start_logging
        from bot.service import running

        start_logging(logging.INFO)
        with running(settings, progress) as service:
            print(f"Askwhy is ready at {service.url}", flush=True)
            service.wait()


@commands.command()
def chat(
    system: Annotated[str | None, typer.Option(help="The system to ask about, such as german_credit.")] = None,
    case: Annotated[str | None, typer.Option(help="The case to ask about, such as 286.")] = None,
    link: Annotated[str | None, typer.Option(help="A private link, in place of a system and a case.")] = None,
    url: Annotated[str | None, typer.Option(help="Of a running Askwhy. Without it, one is started.")] = None,
    home: Home = None,
) -> None:
    """Hold the conversation in a terminal."""
    with until_stopped(), plain_errors(), ExitStack() as stack:
        from bot.cli.chat import converse

        if url is None:
            from bot.logs import start_logging
            from bot.service import running

            start_logging(logging.ERROR)
            settings = settings_with(home=home, host="127.0.0.1", port=0, messages_per_minute=0)
            url = stack.enter_context(running(settings, progress, with_channels=False)).url
        converse(Console(), url, system, case, link)
