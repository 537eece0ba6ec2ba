"""How groups of people fare. The figures are the audit's."""

from functools import partial

from actions.analysis.fairness import Fairness, compared_columns, fairness
from actions.dialogue.turn import Turn
from actions.replies.tables import table_chart

MOST_COLUMNS = 3
MOST_NAMED = 3


def compare_groups(turn: Turn) -> None:
    with turn.on_current_version():
        system = turn.system
        columns = [name for name in turn.request.features if name in system.terms] or compared_columns(system)
        for column in columns[:MOST_COLUMNS]:
            if found := fairness(system, column):
                _say(turn, found)
            else:
                turn.say("analysis.too_few_groups", column=column)
        turn.say(
            "analysis.no_verdict",
            measured=bool(columns),
            others=columns[MOST_COLUMNS:],
            changed=bool(turn.request.changes),
        )
    turn.offer("mistakes", "how_it_works")


def _say(turn: Turn, found: Fairness) -> None:
    renderer = turn.renderer
    number, percent = renderer.language.number, partial(renderer.language.percent, spec=".1f")
    rows = [
        (
            one.level,
            f"{number(one.favoured)}/{number(one.size)}",
            f"{percent(one.rate)} ({percent(one.low)} – {percent(one.high)})",
            *("–" if share is None else percent(share) for share in (one.wrongly_refused, one.wrongly_favoured)),
        )
        for one in found.groups
    ]
    turn.say(
        "analysis.fairness",
        chart=table_chart("analysis.fairness_table", rows, renderer, label=found.label),
        found=found,
        proxies=[renderer.label(name) for name in found.proxies][:MOST_NAMED],
        parts=[(renderer.label(name), 100 * part) for name, part in found.gap.items() if part >= 0.005][:MOST_NAMED],
    )
