"""What `askwhy add` tells the operator before launch."""

from collections.abc import Iterator

from actions.operations.launch_report import LaunchReport
from actions.replies.templates import percent
from actions.systems.system import System

ADVICE_LISTED = 5


def report(system: System, found: LaunchReport, notes: list[str]) -> dict[str, list[str]]:
    """Lines under their headings."""
    sections = {
        "How the table was read": notes,
        "Decisions": list(_decisions(system, found)),
        "Protected features": list(_protected(system, found)),
        "Advice": list(_advice(system, found)),
    }
    return {heading: lines for heading, lines in sections.items() if lines}


def _decisions(system: System, found: LaunchReport) -> Iterator[str]:
    total = len(system.cases)
    favoured = system.outcome(system.favourable)
    yield f"{_share(total - found.unfavourable, total)} are {favoured}, the favourable outcome."
    if len(system.truth):
        right = (system.population.decisions[system.truth.index].astype(str) == system.truth.astype(str)).sum()
        yield f"The model is right on {_share(right, len(system.truth))} that it did not see in training."


def _protected(system: System, found: LaunchReport) -> Iterator[str]:
    if system.terms and not found.turned_alone:
        yield "No feature is marked as protected."
    for label, turned in found.turned_alone.items():
        told = f"changed alone, it turns {_share(turned, found.tried)}"
        if found.asked:
            among = _share(found.as_reason[label], found.asked)
            told = f"a principal reason for {among} with an unfavourable outcome; {told}"
        yield f"{label}: {told}."


def _advice(system: System, found: LaunchReport) -> Iterator[str]:
    if system.terms and not any(term.advisable for term in system.terms.values()):
        yield 'Nobody gets any, since no feature may change. Set `change` to "any", "up" or "down" for some.'
    elif found.asked:
        for change, count in found.advice[:ADVICE_LISTED]:
            yield f"{change}: {_share(count, found.asked)}."
        yield f"No advice: {_share(found.without_advice, found.asked)}."
        if found.asked < found.unfavourable:
            yield f"These are a sample of the {found.unfavourable:,} unfavourable cases. Use --sample for more."


def _share(count: int, total: int) -> str:
    return f"{count:,} of {total:,} cases ({percent(count / total)})"
