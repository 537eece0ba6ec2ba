"""The review queue on the command line."""

import asyncio
import getpass
import json
from typing import TYPE_CHECKING, Annotated

import typer
from rich.console import Console

from actions.errors import UserFacingError
from bot.cli.command_setup import AsJson, Home, plain_errors, settings_with
from bot.cli.terminal import plain, print_table, show
from bot.settings import Settings

if TYPE_CHECKING:
    from actions.store.tables import ReviewRow
    from bot.gateway.review_service import ReviewService

commands = typer.Typer()
reviews = typer.Typer()
commands.add_typer(reviews, name="reviews")


@reviews.callback(invoke_without_command=True)
def list_reviews(context: typer.Context, as_json: AsJson = False, home: Home = None) -> None:
    """List the open requests for review, with what the person wrote; or show or answer one."""
    if context.invoked_subcommand:
        return
    with plain_errors():
        from bot.gateway.export import review_summary

        waiting = [review_summary(review) for review in settings_with(home=home).store().reviews.open()]
    if as_json:
        print(json.dumps(waiting, indent=2))
    elif waiting:
        rows = [
            [one[name] or "" for name in ("reference", "requested_at", "system", "case", "dispute")] for one in waiting
        ]
        print_table(("Reference", "Requested", "System", "Case", "What they wrote"), rows)
    else:
        print("Nobody is waiting.")


@reviews.command("show")
def show_review(reference: str, as_json: AsJson = False, home: Home = None) -> None:
    """Show one request, with its case and its conversations."""
    with plain_errors():
        review_service, review = _find_review(settings_with(home=home), reference)
        evidence = review_service.evidence(review)
    if as_json:
        print(json.dumps(evidence, indent=2))
        return
    console = Console()
    console.print(plain(f"Request {review.reference}", "bold"), plain(f"{evidence['dispute']}\n"), sep="\n")
    if record := evidence["record"]:
        print_table(
            ("Detail", "On record", "They say"),
            [(one["label"], one["value"], one["stated"] or "") for one in record["details"]],
        )
    for conversation in evidence["conversations"]:
        console.print(plain(f"\nConversation {conversation['id']}\n", "bold"))
        for turn in conversation["turns"]:
            console.print(plain(f"> {turn['text']}\n" if turn["text"] else ""))
            show(console, turn["messages"])


@reviews.command()
def answer(
    reference: str,
    text: str,
    by: Annotated[str | None, typer.Option(help="Who answers, for the record. Your user name by default.")] = None,
    home: Home = None,
) -> None:
    """Put the answer in the person's conversation, and close the request."""
    with plain_errors():
        review_service, review = _find_review(settings_with(home=home), reference)
        asyncio.run(review_service.answer(review, text, by or getpass.getuser()))
    print(f"Answered and closed {review.reference}.")


def _find_review(settings: Settings, reference: str) -> tuple["ReviewService", "ReviewRow"]:
    from bot.gateway.review_service import ReviewService
    from bot.gateway.turn_limiter import TurnLimiter

    store = settings.store()
    review = store.reviews.find(reference)
    if review is None:
        raise UserFacingError(f"There is no request “{reference}”. `askwhy reviews` lists the open ones.")
    return ReviewService(store, settings.catalogue(), TurnLimiter(store.locks)), review
