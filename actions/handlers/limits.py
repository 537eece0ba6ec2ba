"""What a person can and cannot change. Limits add up over a conversation, until they are lifted or undone."""

from collections.abc import Mapping
from dataclasses import replace

from actions.dialogue.turn import Turn
from actions.handlers import advice, aims, margins
from actions.handlers.follow_ups.staying import stay
from actions.replies.limits import limit_text
from actions.requests.request import Request
from explain_engine import Limit

FIXED = Limit("never")


def limit_changes(turn: Turn) -> None:
    request = turn.request
    aims.take_aim(turn)
    if request.variant == "lift_all":
        turn.state.in_force.limits = {}
        turn.say("advice.all_lifted")
    elif request.limits:
        _apply(turn, request.limits)
    elif "aim" not in request.choices:
        _ask_which(turn)
        return
    if any(later.intent not in ("small_talk", "unclear", "out_of_scope") for later in turn.agenda):
        return
    if name := request.choices.get("how_far"):  # the next value would be no better, so advice has to wait
        turn.add(
            "advice.how_far",
            name=turn.renderer.owned(name),
            is_a_floor=turn.state.in_force.limits[name].low is not None,
        )
        turn.state.discussed.topic, turn.state.discussed.features = "what_to_change", [name]
        turn.offer(
            turn.renderer.button(
                Request(intent="limit_changes", limits={name: FIXED}), "cannot_change", name=turn.renderer.label(name)
            ),
            "what_to_change",
        )
    else:
        advice.advise(turn, after_a_limit=True)


def what_to_change(turn: Turn) -> None:
    """The request may set limits as well: "what could I change, apart from my job?"."""
    if turn.request.variant == "stay":
        stay(turn)
        return
    if turn.request.limits:
        _apply(turn, turn.request.limits)
    aims.take_aim(turn)
    # A figure has no one point at which it turns, and with an aim the question is what reaches that.
    is_open = turn.system.price is None and "aim" not in turn.request.choices
    margins.turning_point(turn) if is_open and turn.request.variant == "turning_point" else advice.what_to_change(turn)


def keep_only(turn: Turn, names: list[str]) -> None:
    limits = turn.state.in_force.limits
    for name, term in turn.system.terms.items():
        if term.advisable and name not in names:
            limits[name] = FIXED
        elif limits.get(name) == FIXED:
            del limits[name]


def _apply(turn: Turn, stated: Mapping[str, Limit | None]) -> None:
    limits, terms, renderer = turn.state.in_force.limits, turn.system.terms_and_rules, turn.renderer
    kept = [name for name, limit in stated.items() if limit is not None]
    called_free = [name for name in stated if name not in kept]
    frozen = [name for name in called_free if not terms[name].advisable]
    lifted = [name for name in called_free if name in limits and name not in frozen]
    free = [name for name in called_free if name not in (*lifted, *frozen)]
    for name, limit in stated.items():
        if limit is None:
            limits.pop(name, None)
        else:
            limits[name] = _added(limits.pop(name, None), limit)  # last, as the one that "forget that" means
    # What cannot change is no longer supposed to.
    scenario = turn.state.in_force.scenario
    turn.state.in_force.scenario = {name: one for name, one in scenario.items() if stated.get(name) != FIXED}
    if turn.request.variant == "only" and (lifted or free):
        keep_only(turn, [*lifted, *free, *(name for name in kept if limits[name] != FIXED)])
        turn.say("advice.only", names=[renderer.owned(name) for name in [*lifted, *free]])
        lifted, free = [], []
    if kept or lifted or free:
        turn.say(
            "advice.noted",
            fixed=[renderer.owned(name) for name in kept if limits[name] == FIXED],
            kept=[limit_text(name, limits[name], renderer) for name in kept if limits[name] != FIXED],
            lifted=[renderer.owned(name) for name in lifted],
            free=[renderer.owned(name) for name in free],
        )
    if frozen:
        protected = any(terms[name].described.protected for name in frozen)
        turn.say("advice.not_advised", names=[renderer.owned(name) for name in frozen], protected=protected)


def _added(earlier: Limit | None, limit: Limit) -> Limit:
    """A new bound takes the place of the old one on its side, of one that it crosses, and of "not at all"."""
    if earlier is None or FIXED in (earlier, limit):
        return limit
    low, high = (earlier.low if limit.low is None else limit.low), (earlier.high if limit.high is None else limit.high)
    if low is not None and high is not None and low > high:
        low, high = limit.low, limit.high
    return replace(earlier & limit, low=low, high=high)


def _ask_which(turn: Turn) -> None:
    renderer, limits = turn.renderer, turn.state.in_force.limits
    free = [name for name, term in turn.system.terms.items() if term.advisable and limits.get(name) != FIXED]
    turn.state.awaited.offered = {
        name: Request(intent="limit_changes", features=[name], limits={name: FIXED}) for name in free
    }
    turn.say("advice.which")
    turn.offer(
        *(renderer.button(one, "choice", name=renderer.label(name)) for name, one in turn.state.awaited.offered.items())
    )
