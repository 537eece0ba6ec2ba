"""The commands that hold conversations."""

import asyncio
import logging
from contextlib import ExitStack
from typing import Annotated

import typer
from rich.console import Console

from actions.errors import UserFacingError
from bot.cli.access import LanguageCode
from bot.cli.command_setup import Home, plain_errors, progress, settings_with, until_stopped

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
            settings.note_public_url()
            print(f"Askwhy is ready at {service.url}", flush=True)
            service.wait()


@commands.command()
def prepare(
    languages: Annotated[
        bool, typer.Option("--languages", help="One model reads them all, so this is implied.")
    ] = False,
    home: Home = None,
) -> None:
    """Download, install and train what Rasa needs, so that no later start needs the network."""
    with plain_errors():
        from bot.rasa_host import setup

        settings = settings_with(home=home)
        folder = settings.rasa_folder
        if folder.is_relative_to(settings.home):  # an image is built with no home
            settings.private_home()
        setup.prepare(folder, progress, settings.encoder)
    print(f"Rasa is prepared in {folder}")


@commands.command()
def rasa(home: Home = None) -> None:
    """Run Rasa alone, for a gateway in another process or container. Both need ASKWHY_RASA_URL."""
    with until_stopped(), plain_errors():
        from bot.logs import start_logging
        from bot.rasa_host.server import RasaServer
        from bot.rasa_host.supervisor import supervisor_for

        settings = settings_with(home=home)
        if not (settings.actions_url and settings.rasa_secret):
            raise UserFacingError(
                "This needs ASKWHY_RASA_URL, ASKWHY_ACTIONS_URL and ASKWHY_RASA_SECRET, as the gateway has."
            )
        start_logging(logging.INFO)
        settings.private_home()
        secret = settings.rasa_secret.get_secret_value()
        asyncio.run(supervisor_for(settings, settings.actions_url, secret, progress).run(RasaServer(secret)))


@commands.command()
def chat(
    system: Annotated[str | None, typer.Option(help="The system to ask about, such as german_credit.")] = None,
    case: Annotated[str | None, typer.Option(help="The case to ask about, such as 286.")] = None,
    link: Annotated[str | None, typer.Option(help="A private link, in place of a system and a case.")] = None,
    url: Annotated[str | None, typer.Option(help="Of a running Askwhy. Without it, one is started.")] = None,
    language: LanguageCode = None,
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
            # A Rasa that runs apart calls the actions of its own gateway, so this one starts another.
            settings = settings.model_copy(update=dict.fromkeys(("rasa_url", "actions_url", "rasa_secret")))
            url = stack.enter_context(running(settings, progress, with_channels=False)).url
        converse(Console(), url, system, case, link, language)
