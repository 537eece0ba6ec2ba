"""How groups of people fare, in the words that the chat and the audit's page share."""

from actions.analysis.fairness import Fairness
from actions.analysis.rates import CHANCE, Comparison
from actions.replies.message import Message
from actions.replies.renderer import ReplyRenderer
from actions.replies.tables import MOST_GROUPS, at_both_ends, table_chart

MOST_NAMED = 3
MOST_BEHIND = 10
LEAST_PART = 0.005
"""Of a gap, in the rate's own unit."""
LEAST_P = 0.001


def fairness_messages(found: Fairness, renderer: ReplyRenderer) -> list[Message]:
    """The rates on all cases, and then those on unseen cases if there are enough."""
    groups, text = found.overall.groups, overall_text(found, renderer)
    if len(groups) > MOST_GROUPS:
        text += f"\n\n{renderer.text('data.both_ends', shown=MOST_GROUPS // 2, count=len(groups))}"
    rows = [
        (one.level, one.size, one.favoured, one.rate, one.low, one.high)
        for one in at_both_ends(groups, [one.rate for one in groups])
    ]
    first = Message(text=text, chart=table_chart("analysis.fairness_table", rows, renderer, label=found.label))
    if found.unseen is None:
        return [first]
    groups = found.unseen.groups
    unseen_rows = [
        (
            one.level,
            one.size,
            one.rate,
            found.errors[one.level].wrongly_refused,
            found.errors[one.level].wrongly_favoured,
        )
        for one in at_both_ends(groups, [one.rate for one in groups])
    ]
    chart = table_chart("analysis.unseen_table", unseen_rows, renderer, label=found.label)
    return [first, Message(text=unseen_text(found, renderer), chart=chart)]


def overall_text(found: Fairness, renderer: ReplyRenderer) -> str:
    system = renderer.system
    note = system.description.audit.notes.get(found.column)
    return renderer.text(
        "analysis.fairness",
        found=found,
        note=note and system.sentence(note),
        rates=_rates_text(found.overall, renderer),
        proxies=[renderer.label(name) for name in found.proxies][:MOST_NAMED],
        parts=[(renderer.label(name), 100 * one) for name, one in found.gap.items() if one >= LEAST_PART][:MOST_NAMED],
    )


def unseen_text(found: Fairness, renderer: ReplyRenderer) -> str:
    assert found.unseen is not None
    rates = _rates_text(found.unseen, renderer) if found.unseen_cases < found.cases else None
    return renderer.text("analysis.unseen", rates=rates, fewer=len(found.unseen.groups) < len(found.overall.groups))


def _rates_text(compared: Comparison, renderer: ReplyRenderer) -> str:
    def p_value(p: float) -> str:
        """It is never rounded up to the level that it is below."""
        number = renderer.language.number
        bound = LEAST_P if p < LEAST_P else CHANCE if p < CHANCE <= float(f"{p:.2g}") else None
        return f"p < {number(bound)}" if bound else f"p = {number(p, '.2g')}"

    return renderer.text(
        "analysis.rates",
        compared=compared,
        behind=compared.behind[:MOST_BEHIND],
        p_of_ends=p_value(compared.p_of_ends),
        p_adjusted=p_value(compared.p_of_ends_adjusted),
        p_of_all=p_value(compared.p_of_all),
    )
