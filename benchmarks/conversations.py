"""Holds short conversations with the running service, and checks how each ends: python -m benchmarks.conversations"""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Annotated, Any

import typer
from pydantic import BaseModel

from actions.dialogue.state import State
from actions.store.repository import Store
from actions.systems.catalogue import Catalogue
from benchmarks.intents import wilson
from bot.client import Conversation
from bot.service import running
from bot.settings import Settings
from explain_engine import Limit


class Expected(BaseModel):
    """After the last message. What is None is not checked."""

    right: str
    """In a sentence, for whoever reads the replies."""
    intents: list[list[str]] | None = None
    """For each request, the acceptable ones."""
    queue: list[str] | None = None
    corrections: dict[str, Any] | None = None
    form: bool | None = None
    limits: dict[str, Any] | None = None
    """By feature or a rule's label: "fixed", "any", or the fields of a `Limit`."""
    scenario: dict[str, Any] | None = None
    unused: list[str] = []
    chart: bool | None = None
    case: str | None = None


class Script(BaseModel):
    kind: str
    system: str | None
    case: str | None
    says: list[str]
    expect: Expected


def read_scripts(path: Path) -> list[Script]:
    return [Script.model_validate_json(line) for line in path.read_text(encoding="utf-8").splitlines() if line.strip()]


def faults(expected: Expected, reply: dict[str, Any], talk: str, store: Store, catalogue: Catalogue) -> Iterator[str]:
    last = store.last_turn(talk)
    assert last is not None
    state, understood = State(**last.state), reply["understood"]
    waiting = [
        one for one in store.reviews.sent_by(talk, state.subject.system, state.subject.case) if one.closed_at is None
    ]
    found: dict[str, Any] = {
        "queue": [one.kind for one in waiting],
        "corrections": state.in_force.details | state.unsent.corrections | (waiting[0].corrections if waiting else {}),
        "form": state.awaited.form is not None,
        "scenario": state.in_force.scenario,
        "chart": any(message["chart"] for message in reply["messages"]),
        "case": state.subject.case,
    }
    for name, value in found.items():
        if getattr(expected, name) not in (None, value):
            yield f"{name}: {value}"
    intents = [request["intent"] for request in understood["requests"]]
    if expected.intents and not (
        len(intents) == len(expected.intents) and all(map(list.__contains__, expected.intents, intents))
    ):
        yield f"intents: {intents}"
    if any(words.lower() not in " ".join(understood["unused"]).lower() for words in expected.unused):
        yield f"unused: {understood['unused']}"
    if expected.limits is not None:
        terms = catalogue.get(state.subject.system or "").terms_and_rules
        limits = {
            terms[name].label if terms[name].made_of else name: one for name, one in state.in_force.limits.items()
        }
        if limits.keys() != expected.limits.keys() or not all(_is(limits[n], expected.limits[n]) for n in limits):
            yield f"limits: {limits}"


def _is(limit: Limit, wanted: Any) -> bool:
    return bool(wanted == "any" or limit == (Limit("never") if wanted == "fixed" else Limit(**wanted)))


def main(
    file: Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="Conversations, as JSON lines.")],
    replies: Annotated[bool, typer.Option(help="Print every last reply beside the right result, to be read.")] = False,
) -> None:
    """Report the share of conversations that end as they should."""
    scripts, settings, right = read_scripts(file), Settings(host="127.0.0.1", port=0, messages_per_minute=0), 0
    with running(settings, lambda step: typer.echo(f"{step} …", err=True), with_channels=False) as service:
        store, catalogue = settings.store(), settings.catalogue()
        for script in scripts:
            with closing(Conversation(service.url, script.system, script.case)) as talk:
                reply = [talk.say(text) for text in script.says][-1]
            wrong = list(faults(script.expect, reply, talk.id, store, catalogue))
            right += not wrong
            if wrong or replies:
                said = " ".join(" ".join(message["text"] for message in reply["messages"]).split())
                print(f"{' → '.join(script.says)}\n  right: {script.expect.right}\n  got: {said}", *wrong, sep="\n  ✗ ")
    low, high = wilson(right, len(scripts))
    print(f"{right} of {len(scripts)} ended as they should (95% interval {low:.0%} to {high:.0%}).")


if __name__ == "__main__":
    typer.run(main)
