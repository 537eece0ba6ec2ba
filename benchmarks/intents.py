"""The share of labelled messages that a running Askwhy understands, with the confusions.

python -m benchmarks.intents benchmarks/messages/german_credit.jsonl --system german_credit
"""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Annotated, Any

import httpx
import typer
from pydantic import BaseModel, Field, ValidationError

from actions.errors import UserFacingError
from bot.client import Conversation, Refused
from bot.rasa_host.server import TURN_SECONDS
from bot.service import running
from bot.settings import Settings

ABOUT_AN_EXPLANATION = {"simpler", "more_detail", "more_general", "more_realistic", "other_format", "go_back"}


class Understood(BaseModel):
    intent: str
    features: list[str] = []
    values: dict[str, Any] = {}


class Labelled(BaseModel):
    text: str = Field(min_length=1)
    intents: list[str] = Field(min_length=1)
    """Any one of them is right."""
    features: list[str] = []
    """All must be found, with at most one more."""
    values: dict[str, Any] | None = None
    """If given, exactly these must be found."""

    @property
    def needs_an_explanation(self) -> bool:
        return set(self.intents) <= ABOUT_AN_EXPLANATION

    def confusion(self, got: Understood) -> str | None:
        """None if the message was understood."""
        if got.intent not in self.intents:
            return f"{self.intents[0]} → {got.intent}"
        if set(self.features) - set(got.features):
            return "a feature was missed"
        if self.features and len(set(got.features) - set(self.features)) > 1:
            return "too many features were found"
        return "the values differ" if self.values not in (None, got.values) else None


def read_labelled(path: Path) -> list[Labelled]:
    messages = []
    for number, line in enumerate(path.read_text(encoding="utf-8-sig").split("\n"), start=1):
        try:
            messages += [Labelled.model_validate_json(line)] if line.strip() else []
        except ValidationError as error:
            fault = error.errors()[0]
            raise typer.BadParameter(" ".join(map(str, [f"line {number}:", *fault["loc"], fault["msg"]]))) from None
    if not messages:
        raise typer.BadParameter(f"{path} holds no messages.")
    return messages


def first_case(url: str, system: str) -> str:
    """The description's example, if it has one."""
    response = httpx.get(f"{url.rstrip('/')}/api/systems/{system}/cases", timeout=TURN_SECONDS)
    if response.is_error:
        raise Refused(response)
    return str(response.json()["cases"][0]["id"])


def ask(url: str, system: str, case: str, message: Labelled, after_why: bool, language: str | None) -> Understood:
    with closing(Conversation(url, system, case, language=language)) as conversation:
        if after_why or message.needs_an_explanation:
            conversation.press(conversation.greeting[-1]["buttons"][0]["id"])  # "why", in any language
        return Understood(**conversation.say(message.text)["understood"])


def report(results: Sequence[tuple[Labelled, Understood]], failures: bool) -> Iterator[str]:
    missed = [(message, got, fault) for message, got in results if (fault := message.confusion(got))]
    total, right = len(results), len(results) - len(missed)
    low, high = wilson(right, total)
    unclear = sum(got.intent == "unclear" for _, got, _ in missed)
    yield f"Understood {right} of {total}: {right / total:.1%} (95% interval {low:.0%} to {high:.0%})"
    yield f"Of the {len(missed)} others, {unclear} were asked back and {len(missed) - unclear} were misread."
    for fault, count in Counter(fault for *_, fault in missed).most_common():
        yield f"{count:4}  {fault}"
        if failures:
            yield from (f"        {message.text!r}: {got}" for message, got, own in missed if own == fault)


def wilson(right: int, total: int, z: float = 1.96) -> tuple[float, float]:
    centre, margin = right + z**2 / 2, z * math.sqrt(right * (total - right) / total + z**2 / 4)
    return (centre - margin) / (total + z**2), (centre + margin) / (total + z**2)


def main(
    file: Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="Labelled messages, as JSON lines.")],
    system: Annotated[str, typer.Option(help="The public system that the messages are about.")],
    case: Annotated[str | None, typer.Option(help="The case to open. By default, the system's example.")] = None,
    url: Annotated[str | None, typer.Option(help="Of an Askwhy with no rate limit. Or one is started.")] = None,
    language: Annotated[str | None, typer.Option(help="That of the conversations, if it is not English.")] = None,
    after_why: Annotated[bool, typer.Option(help="Ask “why” before every message, not only refinements.")] = False,
    failures: Annotated[bool, typer.Option(help="Print each message that was not understood.")] = False,
) -> None:
    """Send each message in a conversation of its own, and report the share understood."""
    messages = read_labelled(file)
    with ExitStack() as stack:
        try:
            if url is None:
                settings = Settings(host="127.0.0.1", port=0, messages_per_minute=0)
                url = stack.enter_context(running(settings, lambda step: typer.echo(f"{step} …", err=True))).url
            case = case or first_case(url, system)
            results = [(message, ask(url, system, case, message, after_why, language)) for message in messages]
        except (UserFacingError, httpx.HTTPError) as error:
            raise SystemExit(f"Nothing was measured: {error}") from None
    print(*report(results, failures), sep="\n")


if __name__ == "__main__":
    typer.run(main)
