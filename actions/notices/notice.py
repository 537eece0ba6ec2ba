"""What a notice says. Its reasons and its advice are those that the chat gives a lay person."""

from dataclasses import dataclass
from datetime import date

from pydantic import BaseModel

from actions.dialogue import needs
from actions.dialogue.state import Decided, State
from actions.languages.folders import ENGLISH
from actions.replies.advice import worded_options
from actions.replies.principal import Reason, detail_of, directions_in_words, is_order_sure, principal_reasons
from actions.replies.renderer import ReplyRenderer
from actions.replies.templates import capital
from actions.systems.describing.description import NoticeDescription
from actions.systems.system import System
from explain_engine import Counterfactuals, Importance, Options

MOST_REASONS = 4
FAVOURED_COMPARED = 100


class Section(BaseModel):
    heading: str
    items: list[str] = []
    note: str = ""


class Details(BaseModel):
    heading: str
    rows: list[tuple[str, str]]
    note: str


class Notice(BaseModel):
    """Stored, so fields may be added but not changed."""

    heading: str
    decision: str
    reasons: Section
    advice: Section | None
    contest: Section
    footer: str
    sender: list[str] = []
    """The operator's name and address, by line."""
    codes: list[str] = []
    """The operator's, for each of the reasons."""
    details: Details | None = None
    paragraphs: list[str] = []
    language: str = ENGLISH


@dataclass(frozen=True)
class Sender:
    """From the current description, since a letter goes out today whichever version decided."""

    contact: str
    letter: NoticeDescription
    today: date


def notice_of(system: System, case: str, decided: Decided, sender: Sender) -> Notice:
    """Word the notice of a decision that is the system's, or has the operator's own reasons."""
    renderer, letter = ReplyRenderer(system, case, record=decided.values, own_case_only=True), sender.letter
    verdict = None if decided.reasons else system.decide(decided.values)
    decision, policy = (verdict.decision, verdict.policy) if verdict else (decided.decision, None)
    ruled = [policy.reason] if policy else list(map(system.sentence, decided.reasons))
    reasons, codes = (_listed(renderer, ruled), []) if ruled else _reasons(renderer, decided)
    told = {
        "outcome": system.outcome(decision),
        "by_rule": bool(ruled),
        "signed_off": system.description.notice.signed_off,
    }
    return Notice(
        sender=[line.strip() for line in (letter.name, *letter.address.splitlines()) if line.strip()],
        language=system.language.tag,
        heading=renderer.text("notice.heading"),
        decision=renderer.text("notice.decision", **told),
        reasons=reasons,
        codes=codes,
        advice=None if verdict is None or verdict.favourable else _advice(renderer, decided),
        contest=Section(
            heading=renderer.text("notice.contest"),
            note=renderer.text("notice.how", contact=system.sentence(sender.contact)),
        ),
        details=None if system.textual else _details(renderer, decided),
        paragraphs=[system.sentence(one).strip() for one in letter.paragraphs],
        footer=renderer.text("notice.footer", date=sender.today, version=system.versions.model),
    )


def _listed(renderer: ReplyRenderer, items: list[str], *, ordered: bool = False, left_out: int = 0) -> Section:
    heading = renderer.text("notice.reasons", count=len(items), by_rule=not ordered)
    return Section(heading=heading, items=items, note=renderer.text("notice.left_out", count=left_out))


def _reasons(renderer: ReplyRenderer, decided: Decided) -> tuple[Section, list[str]]:
    system = renderer.system
    importance = needs.ask(system, *needs.for_reasons(system, State(), decided.values))
    assert isinstance(importance, Importance)
    if not principal_reasons(importance, renderer):
        importance = _against_the_favoured(system, decided) or importance
    reasons = principal_reasons(importance, renderer)
    if not reasons:
        return _listed(
            renderer, [renderer.text("notice.all_together", outcome=system.outcome(importance.decision))]
        ), []
    shown, directions = reasons[:MOST_REASONS], directions_in_words(reasons, importance, renderer)
    items = [_reason(one, directions, renderer) for one in shown]
    ordered = is_order_sure(reasons[: MOST_REASONS + 1])
    section = _listed(renderer, items, ordered=ordered, left_out=len(reasons) - len(shown))
    return section, [one.approved.code if one.approved else "" for one in shown]


def _against_the_favoured(system: System, decided: Decided) -> Importance | None:
    """A case that is no worse than most has no reason against everyone, but still lacks what the favoured have."""
    favoured = system.cases[system.population.favoured.to_numpy()]
    if favoured.empty or system.textual:
        return None
    background = favoured.iloc[:: 1 + len(favoured) // FAVOURED_COMPARED]
    options = Options(
        method="shapley", point=decided.values, max_size=MOST_REASONS, parameters={"background": background}
    )
    importance = system.explainer.explain(options)
    assert isinstance(importance, Importance)
    return importance


def _reason(reason: Reason, directions: dict[str, str], renderer: ReplyRenderer) -> str:
    if renderer.system.textual:
        return renderer.text("notice.word", word=renderer.label(reason.parts[0].feature))
    details = [detail_of(part, directions, renderer) for part in reason.against]
    protected = any(one["protected"] for one in details)
    return renderer.text(
        "notice.reason", **details[0] | {"protected": protected}, approved=reason.approved, details=details
    )


def _advice(renderer: ReplyRenderer, decided: Decided) -> Section:
    system = renderer.system
    advice = needs.ask(system, *needs.for_advice(system, State(), decided.values))
    assert isinstance(advice, Counterfactuals)
    if system.textual:
        turned = system.outcome(system.favourable)
        removed = [[renderer.label(change.feature) for change in one.changes] for one in advice.alternatives]
        options = [renderer.text("notice.removal", turned=turned, words=words) for words in removed]
    else:
        options = [
            renderer.text("notice.option", turned=one.outcome, changes=one.changes, missing=one.missing)
            for one in worded_options(advice, renderer)
        ]
    return Section(
        heading=renderer.text("notice.advice"), items=options, note=renderer.text("notice.checked", count=len(options))
    )


def _details(renderer: ReplyRenderer, decided: Decided) -> Details:
    rows = [(capital(term.label), term.show(decided.values[name])) for name, term in renderer.system.terms.items()]
    return Details(heading=renderer.text("notice.details"), rows=rows, note=renderer.text("notice.check_details"))
