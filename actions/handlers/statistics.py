"""Counts, averages and outcome rates, for everyone or a group. Small groups are not reported."""

import operator
from functools import reduce
from typing import Any

import pandas as pd

from actions.dialogue.turn import Turn
from actions.dialogue.values import matching_levels
from actions.replies.tables import table_chart
from actions.requests.request import DECISION, Condition
from actions.systems.population import SMALLEST_GROUP

COMPARISONS = {
    "=": operator.eq,
    "!=": operator.ne,
    ">": operator.gt,
    ">=": operator.ge,
    "<": operator.lt,
    "<=": operator.le,
}
RELATIONS = {"=": "is", "!=": "not", ">": "above", ">=": "at_least", "<": "below", "<=": "at_most"}
"""As the templates name them."""
MOST_LEVELS = 20
MOST_FEATURES = 3


def ask_data(turn: Turn) -> None:
    with turn.on_current_version():
        _figures(turn)


def group_what_if(turn: Turn) -> None:
    with turn.on_current_version():
        _changed_figures(turn)


def _figures(turn: Turn) -> None:
    population, request = turn.system.population, turn.request
    statistic = turn.state.statistic = request.choices.get("statistic")
    group, named = _group(turn)
    if _singles_out(group):
        turn.say("data.too_few", least=SMALLEST_GROUP)
    elif request.features:
        for name in request.features[:MOST_FEATURES]:
            _summarise(turn, name, group, named, statistic)
        if rest := request.features[MOST_FEATURES:]:
            turn.add("features.not_all", names=[turn.renderer.label(name) for name in rest])
    else:
        counted = request.outcome or str(turn.system.favourable)
        turn.say(
            "data.rate",
            group=named,
            filtered=bool(request.group),
            size=int(group.sum()),
            total=len(group),
            got=int((population.decisions[group].astype(str) == counted).sum()),
            overall=float((population.decisions.astype(str) == counted).mean()),
            outcome=turn.system.outcome(counted),
        )
    _offer_next(turn)


def _changed_figures(turn: Turn) -> None:
    system, renderer = turn.system, turn.renderer
    group, named = _group(turn)
    if _singles_out(group):
        turn.say("data.too_few", least=SMALLEST_GROUP)
    else:
        rows, told = system.cases[group], []
        for change in turn.request.changes:
            term, column = system.terms[change.feature], rows[change.feature]
            changed = pd.Series(change.applied_to(term.on_line(column)), rows.index)
            if term.span and change.set is None:
                changed = changed.clip(*term.span).fillna(column)
            rows = rows.assign(**{term.name: (changed.round() if term.whole else changed).astype(column.dtype)})
            value = change.set if change.add is None else abs(change.add)
            shown = (
                None if value is None else term.show_amount(value) if change.add else renderer.quoted(term.name, value)
            )
            told.append(renderer.text("data.change", label=term.label, value=shown, add=change.add, times=change.times))
        turn.say(
            "data.what_if",
            group=named,
            size=len(rows),
            changes=told,
            before=int(system.population.favoured[group].sum()),
            after=int((system.model.predict(rows) == system.favourable).sum()),
            relative=any(change.set is None for change in turn.request.changes),
        )
    _offer_next(turn)


def _offer_next(turn: Turn) -> None:
    turn.offer(*(["compare", "why"] if turn.has_case else ["how_it_works", "help"]))


def _group(turn: Turn) -> tuple[pd.Series, str]:
    """Who is in the request's group, and its name. A condition on the outcome holds whatever joins the others."""
    system, request = turn.system, turn.request
    conditions = [one for one in request.group if one.feature != DECISION]
    outcome = next((one.value for one in request.group if one.feature == DECISION), None)
    group = pd.Series(True, system.cases.index)
    if conditions:
        group = reduce(operator.or_ if request.any else operator.and_, (_meets(turn, one) for one in conditions))
    if outcome is not None:
        group &= system.population.decisions.astype(str) == outcome
    named = turn.renderer.text(
        "data.group",
        conditions=[_condition_text(turn, one) for one in conditions],
        joined_by="or" if request.any else "and",
        outcome=outcome is not None and system.outcome(outcome),
    )
    return group, named


def _summarise(turn: Turn, name: str, group: pd.Series, named: str, statistic: str | None) -> None:
    term, population, renderer = turn.system.terms[name], turn.system.population, turn.renderer
    column = term.on_line(population.cases.loc[group, name])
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


def _meets(turn: Turn, condition: Condition) -> pd.Series:
    term = turn.system.terms[condition.feature]
    column = turn.system.cases[term.name]
    if term.numeric:
        column = term.on_line(column) if term.is_on_line(condition.value) else column
        return pd.Series(COMPARISONS[condition.operator](column, condition.value) & column.notna())
    return column.isin(matching_levels(term, condition.operator, condition.value))


def _condition_text(turn: Turn, condition: Condition) -> str:
    renderer, name = turn.renderer, condition.feature
    value = renderer.quoted(name, condition.value)
    return renderer.text(
        "data.condition", label=renderer.label(name), relation=RELATIONS[condition.operator], value=value
    )


def _singles_out(group: pd.Series) -> bool:
    """Whether so few are in the group, or outside it, that a figure could point at one of them."""
    return _too_small(group) or bool(0 < (~group).sum() < SMALLEST_GROUP)


def _too_small(group: pd.Series) -> bool:
    return bool(group.sum() < SMALLEST_GROUP)
