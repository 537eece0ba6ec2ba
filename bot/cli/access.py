"""The commands for private links and the operator's keys."""

from typing import Annotated

import typer

from actions.errors import UserFacingError
from actions.languages.folders import CODES, known_tag
from bot.cli.command_setup import Home, plain_errors, settings_with, with_count
from bot.cli.terminal import print_table

Version = Annotated[
    str | None, typer.Option(help='The version that decided: the start of its key, as `add` prints it, or "current".')
]

LanguageCode = Annotated[
    str | None,
    typer.Option(parser=known_tag, metavar="|".join(CODES), help="What the person reads, such as de or de-CH."),
]

commands = typer.Typer()
keys = typer.Typer(help="Create, list and revoke the operator's keys.", no_args_is_help=True)
commands.add_typer(keys, name="keys")


@commands.command()
def link(
    system: str,
    case: Annotated[str | None, typer.Argument(help="A recorded case, or one of the system's table.")] = None,
    staff: Annotated[bool, typer.Option("--staff", help="Reach every case, the figures and the options.")] = False,
    days: Annotated[int | None, typer.Option(help="Until it expires. Or set ASKWHY_LINK_DAYS; 90 by default.")] = None,
    version: Version = None,
    language: LanguageCode = None,
    home: Home = None,
) -> None:
    """Print the private link for one case."""
    with plain_errors():
        if case is None and not staff:
            raise UserFacingError("Name the case. Only a link made with --staff goes without one.")
        settings = settings_with(home=home, link_days=days).with_noted_public_url()
        from actions.operations.cases import record_case
        from actions.store.tokens import link_url

        catalogue, store = settings.catalogue(with_models=False), settings.store()
        catalogue.check_name(system)
        row = None if case is None else record_case(store, catalogue, system, case, version)
        token = store.links.issue(system, row, settings.link_days, staff=staff, language=language)
        print(link_url(settings.url, token))
        if settings.lacks_public_url:
            typer.echo(settings.without_public_url, err=True)


@commands.command()
def revoke(
    link: Annotated[str | None, typer.Argument(help="One link.")] = None,
    system: Annotated[str | None, typer.Option(help="With --case, all links to it. Alone, its staff links.")] = None,
    case: Annotated[str | None, typer.Option()] = None,
    home: Home = None,
) -> None:
    """Withdraw links. The conversations that they opened close too."""
    with plain_errors():
        if bool(link) == bool(system) or (case and not system):
            raise UserFacingError("Give either a link, or --system and perhaps --case.")
        settings = settings_with(home=home)
        store = settings.store()
        if system and case is not None:
            from actions.dialogue.cases import require_case

            case = require_case(store, settings.catalogue(), system, case).id
        count = store.links.revoke_all(system, case) if system else store.links.revoke(link or "")
        if system and not count:
            settings.catalogue().check_name(system)
        if not count:
            raise UserFacingError("There is no such link in force.")
    print(f"Revoked {with_count(count, 'link')}.")


@keys.command("create")
def create_key(
    name: str,
    scope: Annotated[
        list[str] | None, typer.Option(help="cases, staff, reviews or metrics. Repeat for several.")
    ] = None,
    system: Annotated[list[str] | None, typer.Option(help="Only for this system. Repeat for several.")] = None,
    home: Home = None,
) -> None:
    """Print a new key. It cannot be shown again."""
    with plain_errors():
        settings = settings_with(home=home)
        for one in system or []:
            settings.catalogue().check_name(one)
        print(settings.store().keys.create(name, scope or [], system or []))


@keys.command("list")
def list_keys(home: Home = None) -> None:
    """Show each key's name and what it is for."""
    with plain_errors():
        rows = [
            (
                key.name,
                ", ".join(key.scopes),
                ", ".join(key.systems) or "all",
                "revoked" if key.revoked_at else "in force",
            )
            for key in settings_with(home=home).store().keys.all()
        ]
    print_table(("Name", "Scopes", "Systems", "State"), rows)


@keys.command("revoke")
def revoke_key(name: str, home: Home = None) -> None:
    """Withdraw a key. The links that it issued stay in force."""
    with plain_errors():
        settings_with(home=home).store().keys.revoke(name)
    print("Revoked.")
