"""What a notice says. Its reasons and its advice are those that the chat gives a lay person."""

from datetime import date

from pydantic import BaseModel

from actions.handlers import needs
from actions.replies.advice import change_text
from actions.replies.voice import Voice
from actions.state import Decided, State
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
    """Of a decision that is the model's, or has the operator's own reasons."""
    voice, by_rule = Voice(system, case, record=decided.values, discreet=True), bool(decided.reasons)
    decision = decided.decision if by_rule else system.decide(decided.values).decision
    reasons, left_out = (decided.reasons, 0) if by_rule else _reasons(voice, decided)
    return Notice(
        heading=voice.text("notice.heading"),
        decision=voice.text("notice.decision", outcome=system.outcome(decision), by_rule=by_rule),
        reasons=Section(
            heading=voice.text("notice.reasons", count=len(reasons), by_rule=by_rule),
            items=reasons,
            note=voice.text("notice.left_out", count=left_out),
        ),
        advice=None if by_rule or system.is_favourable(decision) else _advice(voice, decided),
        contest=Section(heading=voice.text("notice.contest"), note=voice.text("notice.how", contact=contact)),
        footer=voice.text("notice.footer", date=today, version=system.versions.model),
    )


def _reasons(voice: Voice, decided: Decided) -> tuple[list[str], int]:
    importance = needs.ask(voice.system, *needs.for_reasons(voice.system, State(), decided.values))
    assert isinstance(importance, Importance)
    ranked = [one for one in (*importance.contributions, *importance.left_out) if one.weight > 0]
    return [_reason(one, voice) for one in ranked[:MOST_REASONS]], len(ranked[MOST_REASONS:])


def _reason(one: Contribution, voice: Voice) -> str:
    if voice.system.textual:
        return voice.text("notice.word", word=voice.label(one.feature))
    protected = voice.system.terms[one.feature].described.protected
    return voice.text(
        "notice.reason", name=voice.owned(one.feature), value=voice.shown(one.feature, one.value), protected=protected
    )


def _advice(voice: Voice, decided: Decided) -> Section:
    system = voice.system
    advice = needs.ask(system, *needs.for_advice(system, State(), decided.values))
    assert isinstance(advice, Counterfactuals)
    turned = system.outcome(system.favourable)
    options = [
        voice.text("notice.removal", turned=turned, words=[voice.label(change.feature) for change in one.changes])
        if system.textual
        else voice.text("notice.option", turned=turned, changes=[change_text(change, voice) for change in one.changes])
        for one in advice.alternatives
    ]
    return Section(
        heading=voice.text("notice.advice"), items=options, note=voice.text("notice.checked", count=len(options))
    )
