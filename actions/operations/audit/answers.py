"""What a sample of people would be told. This is the slow part of an audit, so it is done by workers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from actions.dialogue import needs
from actions.notices.notice import MOST_REASONS
from actions.notices.workers import Workers
from actions.operations import offline_answers
from actions.operations.launch_report import change_text
from actions.replies.principal import principal_reasons
from actions.replies.renderer import ReplyRenderer
from actions.systems.system import System
from explain_engine import Importance, side_by_side

CASES_A_BATCH = 20


@dataclass(frozen=True)
class Told:
    reasons: list[str]
    """Those of the case's notice: each a feature's label, or the operator's sentence."""
    advice: list[str]
    """The changes of its first option."""


def answers_of(
    system: System, cases: Sequence[str], workers: Workers, advance: Callable[[int], None]
) -> dict[str, Told]:
    batches = [cases[at : at + CASES_A_BATCH] for at in range(0, len(cases), CASES_A_BATCH)]
    under_way = [workers.submit(system.versions.key, partial(_answer_batch, cases=batch)) for batch in batches]
    told: dict[str, Told] = {}
    for batch, result in zip(batches, under_way, strict=True):
        told |= zip(batch, result.result(), strict=True)
        advance(len(batch))
    return told


def _answer_batch(system: System, cases: Sequence[str]) -> list[Told]:
    return side_by_side([partial(_answer, system, case) for case in cases])


def _answer(system: System, case: str) -> Told:
    point = system.record(case)
    advice = [change_text(system, one) for one in needs.first_advice(system.for_its_people, point)]
    if policy := system.decide(point).policy:
        return Told([policy.reason], advice)
    importance, renderer = offline_answers.reasons(system, case), ReplyRenderer(system, case)
    assert isinstance(importance, Importance)
    reasons = principal_reasons(importance, renderer)[:MOST_REASONS]
    return Told(
        [one.approved.sentence if one.approved else renderer.label(one.parts[0].feature) for one in reasons], advice
    )
