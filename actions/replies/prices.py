"""A price in words: what each detail adds or takes off, what a change does to it, and the changes that gain most."""

from collections.abc import Mapping, Sequence
from typing import Any

from actions.replies.advice import changes_chart, worded_options
from actions.replies.charts import Bar, BarsChart, Legend
from actions.replies.message import Message
from actions.replies.renderer import ReplyRenderer
from actions.replies.templates import capital
from explain_engine import Contribution, Counterfactuals, Importance

MOST_BARS = 12


def standing(point: Mapping[str, Any], renderer: ReplyRenderer) -> dict[str, Any]:
    """The values for the template `price.standing`: the figure, and where it lies beside the average."""
    price, figure = renderer.price, renderer.system.decide(point).decision
    return {"real": renderer.is_record(point), **shift(price.typical, figure, renderer)}


def shift(before: float, after: float, renderer: ReplyRenderer) -> dict[str, Any]:
    """Word two figures and their difference. `up` is None if they are the same."""
    price = renderer.price
    gap = price.rounded(price.rounded(after) - price.rounded(before))
    worded = {"before": price.show(before), "after": price.show(after), "gap": price.show_gap(gap)}
    return worded | {"up": gap > 0 if gap else None}


def amounts(importance: Importance, renderer: ReplyRenderer) -> list[Contribution]:
    """The weights that do not round to nothing, the largest first."""
    weights = (one for one in (*importance.contributions, *importance.left_out) if one.significant)
    return sorted((one for one in weights if renderer.price.rounded(one.weight)), key=lambda one: -abs(one.weight))


def amount_line(part: Contribution, renderer: ReplyRenderer) -> dict[str, Any]:
    """The values for the template `price.amount`. The operator's reason codes are for what counts against a case."""
    price, system = renderer.price, renderer.system
    is_adverse = (part.weight > 0) == price.lower_is_better
    codes = (one for one in system.description.reason_codes if is_adverse and part.feature in one.features)
    return {
        "name": renderer.owned(part.feature),
        "value": renderer.shown(part.feature, part.value),
        "gap": price.show_gap(part.weight),
        "up": part.weight > 0,
        "adverse": is_adverse,
        "approved": next(codes, None),
        "protected": system.terms[part.feature].described.protected,
    }


def remainder(importance: Importance, shown: int, renderer: ReplyRenderer) -> dict[str, Any]:
    """The values for the template `price.rest`: the details after the first `shown`, and what is left over."""
    price, parts = renderer.price, amounts(importance, renderer)
    rounded = [price.rounded(one.weight) for one in parts]
    count, rest = len(renderer.system.terms) - len(parts[:shown]), sum(rounded[shown:])
    left_over = price.rounded(importance.decision) - price.typical - sum(rounded) if _is_against_all(importance) else 0
    found = {"count": count if price.rounded(rest) else 0, **shift(0, rest, renderer)}
    return found | {"left_over": shift(0, left_over, renderer)}


def _is_against_all(importance: Importance) -> bool:
    return importance.method == "shapley" and importance.options.realism == 3 and importance.options.radius == 1


def amounts_message(importance: Importance, renderer: ReplyRenderer) -> Message:
    options, parts = importance.options, amounts(importance, renderer)
    assert isinstance(options.point, Mapping)
    lines = [amount_line(one, renderer) for one in parts[: importance.size]]
    text = renderer.text(
        "price.reasons",
        figure=standing(options.point, renderer),
        lines=lines,
        rest=remainder(importance, len(lines), renderer),
        against_all=_is_against_all(importance),
        protected=[one["name"] for one in lines if one["protected"] and one["adverse"]],
    )
    return Message(text=text, chart=amounts_chart(parts[: min(importance.size, MOST_BARS)], renderer))


def amounts_chart(parts: Sequence[Contribution], renderer: ReplyRenderer) -> BarsChart | None:
    if not parts:
        return None
    price, (right, left) = renderer.price, renderer.text("price.sides").splitlines()
    bars = [
        Bar(
            label=capital(renderer.label(one.feature)),
            value=renderer.shown(one.feature, one.value),
            length=round(one.weight / abs(parts[0].weight), 3),
            tone="bad" if (one.weight > 0) == price.lower_is_better else "good",
            note=f"{'+' if one.weight > 0 else '−'}{price.show_gap(one.weight)}",
            amount=price.rounded(one.weight),
        )
        for one in parts
    ]
    alt = "\n".join(f"{bar.label} ({bar.value}): {bar.note}." for bar in bars)
    return BarsChart(title=renderer.text("price.title"), legend=Legend(right=right, left=left), bars=bars, alt=alt)


def priced_options(advice: Counterfactuals, renderer: ReplyRenderer) -> list[dict[str, Any]]:
    """For each option, the values for the template `price.option`."""
    system, ways = renderer.system, [set(one.changes) for one in advice.alternatives]
    figures = [system.decide(point).decision for point in system.points(advice.points)]
    return [
        {"changes": option.changes, "joins": at > 1 and ways[at] == set().union(*ways[:at])}
        | shift(advice.decision, figures[at], renderer)
        for at, option in enumerate(worded_options(advice, renderer))
    ]


def aim_of(advice: Counterfactuals, renderer: ReplyRenderer) -> str | None:
    """Word the figure that the advice was asked to reach."""
    bounds = advice.options.parameters.get("target")
    return bounds and renderer.price.show(renderer.price.aim_in(bounds))


def savings_message(advice: Counterfactuals, renderer: ReplyRenderer) -> Message:
    if advice.empty:
        return Message(text=renderer.text("price.nothing"))
    options, aim = priced_options(advice, renderer), aim_of(advice, renderer)
    tried, limits = advice.options.features, advice.options.limits
    free = (name for name in renderer.system.terms if name not in limits or limits[name].change != "never")
    # Only a search of all that may change can say what gains most.
    told: dict[str, Any] = {"aim": aim, "most": tried is None or all(name in tried for name in free)}
    changed = (renderer.system.terms[one.feature] for way in advice.alternatives for one in way.changes)
    told["is_moderate"] = not aim and any(one.described.reach for one in changed)
    text = renderer.text("price.advice", options=options, real=renderer.is_record(advice.options.point), **told)
    chart = changes_chart(
        [one.changes for one in advice.alternatives],
        renderer.text("price.advice_title", **told),
        renderer,
        needed=[one.needed for one in worded_options(advice, renderer)],
        notes=[one["after"] for one in options],
    )
    return Message(text=text, chart=chart)
