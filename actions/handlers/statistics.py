"""Counts, averages and outcome rates, for everyone or a group. Small groups are not reported."""

import operator
from functools import reduce
from typing import Any

import pandas as pd

from actions.dialogue.mentions import matching_levels
from actions.dialogue.turn import Turn
from actions.replies.tables import table_chart
from actions.requests.reading import Mention
from actions.systems.population import SMALLEST_GROUP

COMPARISONS = {
    "is": operator.eq,
    "not": operator.ne,
    "above": operator.gt,
    "at_least": operator.ge,
    "below": operator.lt,
    "at_most": operator.le,
}
MOST_LEVELS = 20


def ask_data(turn: Turn) -> None:
    population, renderer, outcome = turn.system.population, turn.renderer, turn.reading.outcome
    mentions = [one for one in turn.reading.mentions if len(one.features) == 1]
    filters = [one for one in mentions if one.value is not None and one.relation in COMPARISONS]
    subjects = [one.features[0] for one in mentions if one not in filters]
    statistic = turn.reading.choices.get("statistic") or (
        turn.state.statistic if turn.state.topic == "ask_data" else None
    )
    turn.state.statistic = statistic

    everyone = pd.Series(True, population.cases.index)
    join = operator.or_ if turn.reading.joined_by == "or" else operator.and_
    group = reduce(join, (_meets(turn, one) for one in filters)) if filters else everyone
    conditions = [_filter_text(turn, one) for one in filters]
    # With a feature to summarise, the outcome narrows the group. Without one, it is what is being counted.
    narrowed = outcome is not None and bool(subjects) and statistic != "rate"
    if narrowed:
        group &= population.decisions.astype(str) == outcome
    named = renderer.text(
        "data.group",
        conditions=conditions,
        joined_by=turn.reading.joined_by,
        outcome=narrowed and turn.system.outcome(outcome),
    )
    if _too_small(group) or 0 < (~group).sum() < SMALLEST_GROUP:
        turn.say("data.too_few", least=SMALLEST_GROUP)
    elif subjects:
        for name in subjects[:2]:
            _summarise(turn, name, group, named, statistic)
    else:
        counted = outcome or str(turn.system.favourable)
        turn.say(
            "data.rate",
            group=named,
            filtered=bool(filters),
            size=int(group.sum()),
            total=len(group),
            got=int((population.decisions[group].astype(str) == counted).sum()),
            overall=float((population.decisions.astype(str) == counted).mean()),
            outcome=turn.system.outcome(counted),
        )
    turn.offer(*(["compare", "why"] if turn.has_case else ["how_it_works", "help"]))


def _summarise(turn: Turn, name: str, group: pd.Series, named: str, statistic: str | None) -> None:
    term, population, renderer = turn.system.terms[name], turn.system.population, turn.renderer
    column = population.cases.loc[group, name]
    own = renderer.quoted(name, turn.point[name]) if turn.has_case else None
    if term.numeric and statistic != "rate":
        if _too_small(column.notna()):
            turn.say("data.too_few", least=SMALLEST_GROUP)
            return
        figures = column.agg(["mean", "median", "min", "max"])
        shown: dict[str, Any] = {
            str(key): term.show(round(value, 0 if abs(value) >= 100 else 1 if term.whole else 4))
            for key, value in figures.items()
        }
        turn.say("data.numbers", group=named, size=len(column), label=term.label, statistic=statistic, own=own, **shown)
        return
    classes = _bands(column, turn, name) if term.numeric else column.map(term.show)
    table = population.favoured[group].groupby(classes, observed=True).agg(["size", "mean"])
    if not term.numeric:
        order = (
            [term.show(level) for level in (*term.levels, None)]
            if term.ordered
            else table["size"].nlargest(MOST_LEVELS).index
        )
        table = table.reindex(order).dropna()
    reported = table[table["size"] >= SMALLEST_GROUP]
    rows = [
        (str(level), f"{size:,.0f}", renderer.text("phrases.share", share=rate))
        for level, size, rate in reported.itertuples()
    ]
    if not rows:
        turn.say("data.too_few", least=SMALLEST_GROUP)
        return
    turn.say(
        "data.levels",
        chart=table_chart("data.table", rows, renderer, label=term.label),
        group=named,
        size=len(column),
        label=term.label,
        commonest=None if term.numeric else reported["size"].idxmax(),
        best=reported["mean"].idxmax() if reported["mean"].nunique() > 1 else None,
        worst=reported["mean"].idxmin(),
        hidden=reported["size"].sum() < len(column),
        own=own,
    )


def _bands(column: pd.Series, turn: Turn, name: str) -> pd.Series:
    """Quarters of the group, each named by the values in it."""
    term, quarters = turn.system.terms[name], pd.qcut(column, 4, labels=False, duplicates="drop")
    ends = column.groupby(quarters).agg(["min", "max"])
    names = [
        turn.renderer.text("phrases.from_to", first=term.show(low), last=term.show(high))
        for low, high in ends.to_numpy()
    ]
    return quarters.map(dict(zip(ends.index, names, strict=True))).astype(pd.CategoricalDtype(names))


def _meets(turn: Turn, mention: Mention) -> pd.Series:
    term = turn.system.terms[mention.features[0]]
    column = turn.system.cases[term.name]
    if term.numeric:
        return pd.Series(COMPARISONS[mention.relation or "is"](column, mention.value) & column.notna())
    return column.isin(matching_levels(term, mention.relation, mention.value))


def _filter_text(turn: Turn, mention: Mention) -> str:
    name = mention.features[0]
    value = turn.renderer.quoted(name, mention.value)
    return turn.renderer.text("data.condition", label=turn.renderer.label(name), relation=mention.relation, value=value)


def _too_small(group: pd.Series) -> bool:
    return bool(group.sum() < SMALLEST_GROUP)
