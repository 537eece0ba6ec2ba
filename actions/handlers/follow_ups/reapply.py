"""Whether a case passes on the model in use, as it is or with a change, and the way to the operator's form."""

from actions.dialogue.turn import Turn
from actions.dialogue.values import changed_values
from actions.handlers import texts
from actions.handlers.follow_ups.ways import Way, advised, applying, named_among, supposed, way_to, worded
from actions.replies.message import Link
from actions.systems.asking.nearby import is_better, standing
from actions.systems.describing.apply_url import features_in, filled_url


def reapply(turn: Turn) -> None:
    system, renderer = turn.system, turn.renderer
    ways = [] if system.decide(turn.point).favourable else advised(turn)
    way = _meant(turn, ways)
    if asks_when := "when" in turn.request.choices:
        turn.say("reapply.when", contact=turn.contact)
    if turn.request.choices.get("options") and not way:
        turn.say("about_advice.no_such_option", count=len(ways))
    point = turn.point | (way.needed if way else {})
    verdict = system.decide(point)
    is_worth_it = verdict.favourable or is_better(system, point, turn.point) or system.price is not None
    turn.say(
        "reapply.today",
        number=way and way.number,
        changes=worded(turn, way) if way else [],
        outcome=system.outcome(verdict.decision),
        unchanged=system.outcome(system.decide(turn.point).decision),
        rule=verdict.policy and verdict.policy.reason,
        stated=bool(turn.state.in_force.details),
    )
    if is_worth_it:
        _say_how(turn, way)
    else:
        turn.add("reapply.not_yet", has_ways=bool(ways), contact=turn.contact, is_told=asks_when)
    if way and is_worth_it:
        turn.offer("what_to_change", "contest")
    else:
        buttons = [renderer.button(applying(one), "apply", number=one.number) for one in ways]
        turn.offer(*(buttons or [renderer.button("what_to_change")]), "contest")


def _meant(turn: Turn, ways: list[Way]) -> Way | None:
    """The values that they state, the what-if, the option that they name, or the one that has just come out best."""
    request, system = turn.request, turn.system
    stated = changed_values(request.changes, system.terms, turn.point)
    if stated := {name: one for name, one in stated.items() if one != turn.point[name]}:
        return next((one for one in ways if stated.items() <= one.needed.items()), way_to(turn, None, stated))
    if named := supposed(turn) or next(iter(named_among(turn, ways)), None):
        return named
    if turn.state.discussed.topic != "what_to_change" or not system.price or request.choices.get("options"):
        return None
    return max(ways, key=lambda one: standing(system, system.decide(turn.point | one.needed).decision), default=None)


def judge_again(turn: Turn) -> None:
    """A text is judged anew, without the words of a what-if."""
    if turn.state.in_force.scenario:
        texts.say_outcome(turn)
        return
    turn.say("reapply.text", outcome=turn.system.outcome(turn.system.decide(turn.point).decision))
    turn.offer("what_to_change", "give_case")


def _say_how(turn: Turn, way: Way | None) -> None:
    url, needed = turn.description.apply_url, way.needed if way else {}
    filled, owned = features_in(url), turn.renderer.owned
    turn.add(
        "reapply.how",
        has_form=bool(url),
        filled=[owned(name) for name in dict.fromkeys(filled)],
        unfilled=[owned(name) for name in needed if name not in filled],
        changed=bool(needed),
        contact=turn.contact,
    )
    if url:
        address = filled_url(url, turn.system.terms, turn.point | needed)
        turn.messages[-1].link = Link(label=turn.renderer.text("reapply.open"), url=address)
