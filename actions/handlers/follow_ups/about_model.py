"""The model itself: its kind, what it learned from, what it sees and gives, and when it changed."""

from itertools import takewhile

from actions.dialogue.turn import Turn
from actions.handlers.features import MOST_LISTED
from actions.requests.request import Request, Variant
from actions.systems.models.families import family_of

OFFERED: tuple[Variant, ...] = ("kind", "data", "sees")


def about_model(turn: Turn) -> None:
    variant = turn.request.variant or ("sees" if turn.request.features else None)
    answers = {"kind": _kind, "data": _data, "sees": _sees, "changed": _changed, "output": _output, "beyond": _beyond}
    asked = [variant] if variant in answers else ["kind", "data"]
    for one in asked:
        answers[str(one)](turn)
    others = [Request(intent="about_model", variant=one) for one in OFFERED if one not in asked]
    buttons = [turn.renderer.button(one, None if one.variant == "kind" else f"model_{one.variant}") for one in others]
    turn.offer(*buttons[:2], "how_reliable", "contest")


def _kind(turn: Turn) -> None:
    system, estimator = turn.system, turn.system.model.estimator()
    family = family_of(estimator)
    name = estimator if family and not turn.state.lay else None
    turn.say("about_model.kind", family=family, name=name, rules=len(system.description.policies))
    _say_if_replaced(turn, "history.from_deciding")


def _data(turn: Turn) -> None:
    """Of the version in use, which the operator's words describe. Only of a recipe is it known what it trained on."""
    system = turn.in_use
    is_trained_here = system.description.model.endswith(".py")
    count = len(system.cases) - (len(system.truth) if is_trained_here else 0)
    turn.say(
        "about_model.data",
        trained_on=turn.description.trained_on,
        count=int(float(f"{count:.1g}" if turn.own_case_only else f"{count:.2g}")),
        is_trained_here=is_trained_here,
    )
    _say_if_replaced(turn, "about_model.of_in_use")


def _sees(turn: Turn) -> None:
    terms = turn.system.terms
    labels = [term.label for term in terms.values()]
    turn.say(
        "about_model.sees",
        asked=[terms[name].label for name in turn.request.features if name in terms],
        unknown=turn.request.choices.get("unknown", ()),
        labels=labels if len(labels) <= MOST_LISTED else [],
        count=len(labels),
    )
    _say_if_replaced(turn, "history.from_deciding")


def _changed(turn: Turn) -> None:
    """A version's key begins with its model's digest, so a new description is no new model."""
    in_use, subject = turn.in_use, turn.state.subject
    periods = turn.services.catalogue.periods(in_use.name)
    *_, first = takewhile(lambda one: one.version.startswith(in_use.versions.model), reversed(periods))
    turn.say(
        "about_model.changed",
        since=first.since.date(),
        others=len({one.version.partition("-")[0] for one in periods}) - 1,
        replaced=not turn.deciding.decides_like(in_use) if subject.case and not subject.other_outcomes else None,
    )


def _output(turn: Turn) -> None:
    system = turn.system
    turn.say(
        "about_model.output",
        outcomes=[] if system.price else [system.outcome(one) for one in system.grades or system.outcomes],
        figure=system.bands and system.bands.label,
        scored=system.model.scored,
        about=turn.description.about,
    )


def _beyond(turn: Turn) -> None:
    turn.say("about_model.beyond", contact=turn.contact)


def _say_if_replaced(turn: Turn, key: str) -> None:
    if not turn.deciding.decides_like(turn.in_use):
        turn.add(key)
