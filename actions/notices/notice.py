"""What a notice says. Its reasons and its advice are those that the chat gives a lay person."""

from datetime import date

from pydantic import BaseModel

from actions.dialogue import needs
from actions.dialogue.state import Decided, State
from actions.replies.advice import change_text
from actions.replies.renderer import ReplyRenderer
from actions.systems.system import System
from explain_engine.results.counterfactuals import Counterfactuals
from explain_engine.results.importance import Contribution, Importance

MOST_REASONS = 4


class Section(BaseModel):
    heading: str
    items: list[str] = []
    note: str = ""


class Notice(BaseModel):
    """Stored, so fields may be added but not changed."""

    heading: str
    decision: str
    reasons: Section
    advice: Section | None
    contest: Section
    footer: str


def notice_of(system: System, case: str, decided: Decided, contact: str, today: date) -> Notice:
    """Word the notice of a decision that is the model's, or has the operator's own reasons."""
    renderer, by_rule = ReplyRenderer(system, case, record=decided.values, own_case_only=True), bool(decided.reasons)
    decision = decided.decision if by_rule else system.decide(decided.values).decision
    reasons, left_out = (decided.reasons, 0) if by_rule else _reasons(renderer, decided)
    return Notice(
        heading=renderer.text("notice.heading"),
        decision=renderer.text("notice.decision", outcome=system.outcome(decision), by_rule=by_rule),
        reasons=Section(
            heading=renderer.text("notice.reasons", count=len(reasons), by_rule=by_rule),
            items=reasons,
            note=renderer.text("notice.left_out", count=left_out),
        ),
        advice=None if by_rule or system.is_favourable(decision) else _advice(renderer, decided),
        contest=Section(heading=renderer.text("notice.contest"), note=renderer.text("notice.how", contact=contact)),
        footer=renderer.text("notice.footer", date=today, version=system.versions.model),
    )


def _reasons(renderer: ReplyRenderer, decided: Decided) -> tuple[list[str], int]:
    importance = needs.ask(renderer.system, *needs.for_reasons(renderer.system, State(), decided.values))
    assert isinstance(importance, Importance)
    ranked = [one for one in (*importance.contributions, *importance.left_out) if one.weight > 0]
    return [_reason(one, renderer) for one in ranked[:MOST_REASONS]], len(ranked[MOST_REASONS:])


def _reason(one: Contribution, renderer: ReplyRenderer) -> str:
    if renderer.system.textual:
        return renderer.text("notice.word", word=renderer.label(one.feature))
    protected = renderer.system.terms[one.feature].described.protected
    return renderer.text(
        "notice.reason",
        name=renderer.owned(one.feature),
        value=renderer.shown(one.feature, one.value),
        protected=protected,
    )


def _advice(renderer: ReplyRenderer, decided: Decided) -> Section:
    system = renderer.system
    advice = needs.ask(system, *needs.for_advice(system, State(), decided.values))
    assert isinstance(advice, Counterfactuals)
    turned = system.outcome(system.favourable)
    options = [
        renderer.text("notice.removal", turned=turned, words=[renderer.label(change.feature) for change in one.changes])
        if system.textual
        else renderer.text(
            "notice.option", turned=turned, changes=[change_text(change, renderer) for change in one.changes]
        )
        for one in advice.alternatives
    ]
    return Section(
        heading=renderer.text("notice.advice"), items=options, note=renderer.text("notice.checked", count=len(options))
    )
