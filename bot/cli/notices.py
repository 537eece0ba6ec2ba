"""The command that writes a notice for every unfavourable row of a table."""

import typer

commands = typer.Typer()
