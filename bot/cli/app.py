"""The commands. Each imports what it needs when it runs, so that `--help` is quick."""

import json
import logging
import signal
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Annotated, Any

import typer
from pydantic import ValidationError
from rich.console import Console

from bot.cli.terminal import plain, show
from bot.settings import Settings

app = typer.Typer(
    help="Lets a person ask a model why it decided as it did.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)

Home = Annotated[Path | None, typer.Option(help="The folder for all state. Or set ASKWHY_HOME.")]


@app.command()
def serve(
    host: Annotated[str | None, typer.Option(help="Or set ASKWHY_HOST. 127.0.0.1 by default.")] = None,
    port: Annotated[
        int | None, typer.Option(help="Or set ASKWHY_PORT. 8000 by default, and 0 for any free one.")
    ] = None,
    home: Home = None,
) -> None:
    """Start everything, and serve the widget and its demo page."""
    with _until_stopped(), _plain_errors():
        from bot.service import running

        with running(_settings(home=home, host=host, port=port), _progress) as service:
            print(f"Askwhy is ready at {service.url}", flush=True)
            service.wait()


@app.command()
def chat(
    system: Annotated[str | None, typer.Option(help="The system to ask about, such as german_credit.")] = None,
    case: Annotated[str | None, typer.Option(help="The case to ask about, such as 286.")] = None,
    url: Annotated[str | None, typer.Option(help="Of a running Askwhy. Without it, one is started.")] = None,
    home: Home = None,
) -> None:
    """Hold the conversation in a terminal."""
    with _until_stopped(), _plain_errors(), ExitStack() as stack:
        from bot.cli.chat import converse

        if url is None:
            from bot.service import running

            url = stack.enter_context(running(_settings(home=home, host="127.0.0.1", port=0), _progress)).url
        converse(Console(), url, system, case)


@app.command()
def explain(
    system: str,
    case: str,
    as_json: Annotated[bool, typer.Option("--json", help="Print the explanation's dictionary.")] = False,
    home: Home = None,
) -> None:
    """Give the reasons for one decision, with no server."""
    with _plain_errors():
        from actions.alone import reasons_for
        from actions.systems.catalogue import Catalogue

        explanation, message = reasons_for(Catalogue(_settings(home=home).home), system, case)
    if as_json:
        print(json.dumps(explanation.to_dict(), indent=2))
    else:
        show(Console(), [message.model_dump()])


@app.command()
def add(description: Annotated[Path, typer.Argument(help="A TOML file.")], home: Home = None) -> None:
    """Check a system and register it, or a new version of it. A running server offers it at once."""
    with _plain_errors():
        from actions.alone import reasons_for
        from actions.systems.catalogue import Catalogue

        catalogue = Catalogue(_settings(home=home).home)
        system = catalogue.add(description)
        case = system.example
        _, message = reasons_for(catalogue, system.name, case)
    console = Console()
    console.print(
        plain(f"Added {system.name}, with {len(system.cases):,} cases. A sample answer, for {case}:\n", "bold")
    )
    show(console, [message.model_dump()])


def _settings(**flags: Any) -> Settings:
    return Settings(**{name: value for name, value in flags.items() if value is not None})


def _progress(step: str) -> None:
    typer.echo(f"{step} …", err=True)


@contextmanager
def _until_stopped() -> Iterator[None]:
    """Ctrl-C and SIGTERM both end the block quietly."""
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        yield


@contextmanager
def _plain_errors() -> Iterator[None]:
    """A fault that the operator can mend is a sentence, and not a traceback."""
    import httpx

    from actions.systems.errors import DescriptionError, UnknownName
    from bot.client import Refused
    from bot.dialogue.errors import SetupError

    try:
        yield
    except ValidationError as error:
        fault = error.errors()[0]
        said = f"ASKWHY_{str(fault['loc'][0]).upper()}: {fault['msg']}."
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        said = f"No Askwhy answers at that address: {error}"
    except (DescriptionError, OSError, Refused, SetupError, UnknownName) as error:
        said = str(error)
    else:
        return
    Console(stderr=True, soft_wrap=True).print(plain(said, "red"))
    raise typer.Exit(1)
