"""What the model goes by for a group, and what would help its people."""

from collections import Counter

import pandas as pd

from actions.analysis.groups import changed, some_of
from actions.analysis.influence import Influences, group_influences, overall_influences
from actions.dialogue import needs
from actions.dialogue.turn import Turn
from actions.handlers.groups.subject import Group, about_a_group
from actions.replies.charts import Bar, BarsChart, Legend
from actions.replies.curves import curve_text, curves_chart
from actions.replies.tables import table_chart
from actions.replies.templates import capital
from explain_engine import Dependence, Interactions, Options

USUAL_COUNT, MOST_COUNTED = 5, 12
MOST_FEATURES = 3
MOST_ROWS = 1000
MOST_ADVISED = 20
CLEAR_LEAN = 0.5


@about_a_group
def top_features(turn: Turn, group: Group) -> None:
    found, renderer = _influences(turn, group), turn.renderer
    count = min(max(turn.request.choices.get("count") or USUAL_COUNT, 1), MOST_COUNTED)
    top = [one for one in found.features[:count] if one.share > 0]
    bars = [
        Bar(
            label=capital(renderer.label(one.feature)),
            value="",
            length=round(one.share / top[0].share, 3),
            tone="neutral",
            note=renderer.language.percent(one.share),
            amount=round(one.share, 6),
        )
        for one in top
    ]
    legend = Legend(right=renderer.text("reasons.influence"), left="")
    alt = renderer.text("reasons.alt", bars=[bar.model_dump() for bar in bars], legend=legend.model_dump())
    chart = BarsChart(title=renderer.text("analysis.top_title", group=group.name), legend=legend, bars=bars, alt=alt)
    lines = [(renderer.label(one.feature), one.share, _side(one.lean)) for one in top]
    turn.say("analysis.top", chart=chart if bars else None, lines=lines, **_measured(group, found))


@about_a_group
def feature_effect(turn: Turn, group: Group) -> None:
    system, renderer, rows = turn.system, turn.renderer, _rows(turn, group)
    if not turn.request.features:
        turn.say("features.which", labels=[], count=len(system.terms))
        return
    found, names = _influences(turn, group), turn.request.features[:MOST_FEATURES]
    plot = system.explainer.explain(Options(format="dependence", group=rows, features=names))
    assert isinstance(plot, Dependence)
    curves = {curve.feature: curve_text(curve, plot, renderer) for curve in plot.curves}
    lines = [
        (renderer.label(one.feature), place, one.share, curves.get(one.feature))
        for place, one in enumerate(found.features, 1)
        if one.feature in names
    ]
    told = _measured(group, found)
    turn.say("analysis.effect", chart=curves_chart(plot, renderer), lines=lines, count=len(system.terms), **told)
    if rest := turn.request.features[MOST_FEATURES:]:
        turn.add("features.not_all", names=[renderer.label(name) for name in rest])


@about_a_group
def interactions(turn: Turn, group: Group) -> None:
    rows, renderer = _rows(turn, group), turn.renderer
    found = turn.system.explainer.explain(Options(method="vin", group=rows))
    assert isinstance(found, Interactions)
    together = sorted((one for one in found.groups if len(one.features) > 1), key=lambda one: -one.strength)
    lines = [
        (renderer.language.listed(map(renderer.label, one.features)), float(one.strength))
        for one in together[:USUAL_COUNT]
    ]
    turn.say(
        "analysis.interactions",
        chart=table_chart("analysis.interactions_table", lines, renderer) if lines else None,
        first=lines[0][0] if lines else None,
        group=group.name,
        size=group.size,
        changes=group.changes,
    )


@about_a_group
def common_advice(turn: Turn, group: Group) -> None:
    system, renderer = turn.system, turn.renderer
    refused = system.cases[group.members & ~system.population.favoured]
    rows = changed(system, some_of(refused, MOST_ADVISED), turn.request.changes)
    advised = [
        needs.first_advice(system, point) for point in system.points(rows) if not system.decide(point).favourable
    ]
    counts = Counter(change.feature for advice in advised for change in advice)
    lines = [(renderer.label(name), count) for name, count in counts.most_common()]
    turn.say(
        "analysis.advice",
        chart=table_chart("analysis.advice_table", lines, renderer) if lines else None,
        first=lines[0] if lines else None,
        group=group.name,
        size=group.size,
        changes=group.changes,
        refused=len(refused),
        asked=len(advised),
        without=advised.count(()),
    )


def _rows(turn: Turn, group: Group) -> pd.DataFrame:
    return changed(turn.system, some_of(turn.system.cases[group.members], MOST_ROWS), turn.request.changes)


def _influences(turn: Turn, group: Group) -> Influences:
    if group.members.all() and not group.changes:
        return overall_influences(turn.system)
    return group_influences(turn.system, _rows(turn, group))


def _side(lean: float | None) -> str | None:
    return None if lean is None or abs(lean) < CLEAR_LEAN else "for" if lean > 0 else "against"


def _measured(group: Group, found: Influences) -> dict[str, object]:
    return {"group": group.name, "size": group.size, "changes": group.changes, "rows": found.rows, "exact": found.exact}
