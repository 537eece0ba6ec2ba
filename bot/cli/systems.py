"""The commands that work on a system, with no server."""

import json
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console

from bot.cli.basics import AsJson, Home, plain_errors, settings_with
from bot.cli.terminal import plain, show

commands = typer.Typer()


@commands.command()
def add(description: Annotated[Path, typer.Argument(help="A TOML file.")], home: Home = None) -> None:
    """Check a system and register it, or a new version of it. A running server offers it at once."""
    with plain_errors():
        from actions.alone import reasons_for

        catalogue = settings_with(home=home).catalogue()
        system = catalogue.add(description)
        _, message = reasons_for(catalogue, system.name, system.example)
    console = Console()
    console.print(
        plain(
            f"Added {system.name}, with {len(system.cases):,} cases. A sample answer, for {system.example}:\n", "bold"
        )
    )
    show(console, [message.model_dump()])


@commands.command()
def explain(system: str, case: str, as_json: AsJson = False, home: Home = None) -> None:
    """Give the reasons for one decision, with no server."""
    with plain_errors():
        from actions.alone import reasons_for

        explanation, message = reasons_for(settings_with(home=home).catalogue(), system, case)
    if as_json:
        print(json.dumps(explanation.to_dict(), indent=2))
    else:
        show(Console(), [message.model_dump()])
