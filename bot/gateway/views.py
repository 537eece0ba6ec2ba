"""Stored turns as a client sees them. A button is only a label and an id, so a client cannot make one up."""

from collections.abc import Sequence
from itertools import count
from typing import Any

from actions.replies.message import Button
from actions.requests.reading import Reading
from actions.store.tables import TurnRow

ANSWER = "answer"
"""The intent of a turn that a reviewer has added."""
OUTLINE = ("id", "parent", "format", "method", "seed", "size", "features", "requirements", "unmet", "cost")
OWN_QUALITIES = ("fidelity", "precision", "generality")


def reply(turn: TurnRow) -> dict[str, Any]:
    return {"messages": messages(turn), "under_review": turn.state.get("under_review", False)}


def messages(turn: TurnRow) -> list[dict[str, Any]]:
    places = count()
    return [
        {
            # A link is the last paragraph too, for a client that shows only text.
            "text": f"{message['text']}\n\n{link['url']}" if (link := message.get("link")) else message["text"],
            "buttons": [{"id": f"{turn.number}-{next(places)}", "label": one["label"]} for one in message["buttons"]],
            "chart": message["chart"],
            **({"link": link} if link else {}),
            **({"reviewer": True} if turn.intent == ANSWER else {}),
        }
        for message in turn.messages
    ]


def outline(explanation: dict[str, Any]) -> dict[str, Any]:
    """For a person who may learn of their own case only: without figures on the population, or the model's scores."""
    quality = {name: value for name, value in explanation["quality"].items() if name in OWN_QUALITIES}
    return {name: explanation[name] for name in OUTLINE} | {"quality": quality}


def buttons(turn: TurnRow) -> list[Button]:
    """In the order of their ids."""
    return [Button(**button) for message in turn.messages for button in message["buttons"]]


def understood(turn: TurnRow) -> dict[str, Any]:
    mentions = Reading(**turn.reading).mentions
    values: dict[str, Any] = {}
    for mention in mentions:
        if len(mention.features) == 1 and mention.value is not None:
            name = mention.features[0]
            # "Half" and "not married" stand for a value only in the light of the case.
            value = turn.state["scenario"].get(name) if mention.relation in ("plus", "times", "not") else mention.value
            values |= {} if value is None else {name: value}
    features = dict.fromkeys(name for mention in mentions for name in mention.features)
    return {"intent": turn.intent, "features": list(features), "values": values}


def history(turns: Sequence[TurnRow]) -> list[dict[str, Any]]:
    told: list[dict[str, Any]] = []
    for turn in turns:
        if turn.text is not None:
            told.append({"from": "person", "text": turn.text, "buttons": [], "chart": None})
        told += [{"from": "askwhy", **message} for message in messages(turn)]
    return told
