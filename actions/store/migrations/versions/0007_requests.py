"""Every stored turn holds requests: for what was asked, in each button, and as what waits or is proposed.

Schema 0002 stored a reading of the words in their place, and schema 0006 left those as they were. Both stored the
state as flat fields, which are grouped. The shapes are spelt out here as dictionaries, so that the types in the code
are free to change.
"""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"

Json = dict[str, Any]

ROWS_AT_ONCE = 500
TURNS = sa.table(
    "turns",
    sa.column("id", sa.String()),
    sa.column("intent", sa.Text()),
    *(sa.column(name, sa.JSON()) for name in ("reading", "messages", "state")),
)
EXPLANATIONS = sa.table("explanations", sa.column("id", sa.String()), sa.column("result", sa.JSON()))
STATE_DEFAULTS: Json = {"language": "en", "languages": ["en"], "in_force": []}
STATE_GROUPS = {
    "person": "access language languages given_language opening_tag groups_told distress distress_words under_review",
    "wishes": "focus profile objective numbers requirements",
    "subject": "system version contact case own_case decided other_outcomes",
    "in_force": "details limits scenario steps listed",
    "discussed": "explanations showing advice topic features asked_of_many has_just_sent",
    "awaited": "form asking settled gathered waiting proposal offered",
    "unsent": "complaint dispute corrections asides",
}
ABOUT_FEATURES = ("feature_effect", "what_if", "what_to_change", "limit_changes", "ask_data", "give_case")
OPERATORS = {"is": "=", "not": "!=", "above": ">", "at_least": ">=", "below": "<", "at_most": "<="}
CHANGES = {"is": "set", "at_least": "set", "at_most": "set", "plus": "add", "times": "times"}
DIRECTIONS = {None: "any", "more": "up", "less": "down"}
BOUNDS = {"at_least": "low", "above": "low", "at_most": "high", "below": "high"}


class NeedsTheSystem(Exception):
    """What a reading asks depends on the system's description or the case's values, which the database lacks."""


def upgrade() -> None:
    connection, last = op.get_bind(), ""
    while turns := connection.execute(
        TURNS.select().where(TURNS.c.id > last).order_by(TURNS.c.id).limit(ROWS_AT_ONCE)
    ).all():
        shown = {one for turn in turns for one in turn.state.get("explanations", [])[-1:]}
        results = {
            one.id: one.result for one in connection.execute(EXPLANATIONS.select().where(EXPLANATIONS.c.id.in_(shown)))
        }
        changed = [
            {
                "turn": turn.id,
                "reading": turn.reading
                if "resolution" in turn.reading
                else _progress(turn.intent, turn.reading, turn.state),
                "messages": [
                    one | {"buttons": [_button(own, turn.state) for own in one["buttons"]]} for one in turn.messages
                ],
                "state": _state(turn.state, results),
            }
            for turn in turns
        ]
        connection.execute(TURNS.update().where(TURNS.c.id == sa.bindparam("turn")), changed)
        last = turns[-1].id
    # Forms were Rasa's loops. One that is left open in a tracker would run an action that the model no longer has.
    op.execute("DELETE FROM events WHERE type_name = 'active_loop'")


def _progress(intent: str | None, reading: Json, state: Json) -> Json:
    """What a turn understood. A reviewer's turn has an empty reading."""
    mentions = reading.get("mentions", [])
    values: Json = {}
    for mention in mentions:
        if len(mention["features"]) == 1 and mention["value"] is not None:
            name = mention["features"][0]
            # "Half" and "not married" stand for a value only in the light of the case.
            value = state["scenario"].get(name) if mention["relation"] in ("plus", "times", "not") else mention["value"]
            values |= {} if value is None else {name: value}
    features = _features(mentions)
    request = {"intent": intent or "", "features": features, "cases": reading.get("cases", [])}
    return {"resolution": {"requests": [request], "features": features, "values": values}, "agenda": [], "done": 1}


def _state(state: Json, results: dict[str, Json]) -> Json:
    state = STATE_DEFAULTS | state
    held = {name: _button(state[name], state)["request"] for name in ("waiting", "proposal") if state.get(name)}
    latest = next((results[one] for one in state.get("explanations", [])[-1:] if one in results), {})
    advised = [{one["feature"]: one["needed"] for one in way["changes"]} for way in latest.get("alternatives", [])]
    flat = state | held
    flat["listed"] = [_button(one, state) for one in state["in_force"]]
    flat["advice"] = advised if state.get("advice") is None else state["advice"]
    return {group: {one: flat[one] for one in names.split() if one in flat} for group, names in STATE_GROUPS.items()}


def _button(button: Json, state: Json) -> Json:
    request = button.get("request") or {"intent": button["intent"]}
    if button.get("reading"):
        try:
            request = _request(button["intent"], button["reading"], state)
        except NeedsTheSystem:  # such as "not married": the person is asked to say it again
            request = {"intent": "unclear"}
    return {key: button[key] for key in button if key not in ("intent", "reading")} | {"request": request}


def _request(intent: str, reading: Json, state: Json) -> Json:
    mentions, masked, choices = reading["mentions"], reading["masked"], dict(reading["choices"])
    if intent in ABOUT_FEATURES and any(len(one["features"]) != 1 for one in mentions):
        raise NeedsTheSystem
    if intent != "set_context":
        choices.pop("profile", None)  # "can an auditor look at this?" is not said by one
    request = {"intent": intent, "cases": reading["cases"], "outcome": reading["outcome"], "choices": choices}
    if intent in (*ABOUT_FEATURES, "show_case", "define", "set_context"):
        request["features"] = _features([one for one in mentions if len(one["features"]) == 1])
    match intent:
        case "why" if masked == "why" and state["scenario"]:
            return request | {"variant": "scenario"}
        case "set_context" if mentions and not masked:
            return request | {"variant": "only"}
        case "give_case" if choices.pop("record", False):
            return request | {"variant": "record"}
        case "give_case":
            return request | {"changes": [_change(one) for one in mentions]}
        case "what_if" if not masked:  # only a choice among the words of a text has none
            return request | {"changes": [{"feature": word, "set": False} for word in request["features"]]}
        case "what_if":
            vague = [one for one in mentions if one["relation"] in DIRECTIONS]
            return request | {
                "variant": "alone" if {"alone", "only", "instead"} & set(masked.split()) else None,
                "changes": [_change(one) for one in mentions if one not in vague],
                "directions": {one["features"][0]: {"change": DIRECTIONS[one["relation"]]} for one in vague},
            }
        case "limit_changes" if not mentions and reading["stance"] == "free" and masked in ("", "all"):
            return request | {"variant": "lift_all"}
        case "limit_changes":
            limits = _limits(mentions, reading["only"])
            return request | {
                "limits": limits,
                "variant": "only" if reading["only"] and None in limits.values() else None,
            }
        case "what_to_change":
            limits = _limits([one for one in mentions if one["stance"] == "fixed"], only=False)
            return request | {
                "limits": limits,
                "features": [name for name in request["features"] if name not in limits],
            }
        case "ask_data":
            return request | _group(reading)
    return request


def _features(mentions: list[Json]) -> list[str]:
    return list(dict.fromkeys(name for mention in mentions for name in mention["features"]))


def _change(mention: Json) -> Json:
    if mention["relation"] not in CHANGES:
        raise NeedsTheSystem
    return {"feature": mention["features"][0], CHANGES[mention["relation"]]: mention["value"]}


def _limits(mentions: list[Json], only: bool) -> dict[str, Json | None]:
    limits: dict[str, Json | None] = {}
    for mention in mentions:
        name, relation, stance = mention["features"][0], mention["relation"], mention["stance"]
        if relation is None:
            limits[name] = None if stance == "free" or (only and stance is None) else {"change": "never"}
        elif relation in BOUNDS and isinstance(mention["value"], int | float):
            limits[name] = (limits.get(name) or {}) | {BOUNDS[relation]: mention["value"]}
        else:
            raise NeedsTheSystem
    return limits


def _group(reading: Json) -> Json:
    picked = [one for one in reading["mentions"] if one["relation"] is not None]
    if any(one["relation"] not in OPERATORS for one in picked):
        raise NeedsTheSystem
    group = [{"feature": one["features"][0], "is": OPERATORS[one["relation"]], "value": one["value"]} for one in picked]
    subjects = _features([one for one in reading["mentions"] if one not in picked])
    is_any = reading["joined_by"] == "or" and len(group) > 1
    # With a feature to summarise, the outcome narrows the group. Without one, it is what is being counted.
    if subjects and reading["outcome"] is not None and reading["choices"].get("statistic") != "rate":
        if is_any:
            raise NeedsTheSystem
        group.append({"feature": "@decision", "is": "=", "value": reading["outcome"]})
    return {"group": group, "any": is_any, "features": subjects}
