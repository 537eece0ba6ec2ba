"""A case as a page shows it beside the chat: its decision and its details."""

from typing import Any

from actions.dialogue.cases import Case
from actions.dialogue.state import Decided, State
from actions.replies.templates import capital
from actions.systems.catalogue import Catalogue
from actions.systems.describing.description import Description
from actions.systems.system import System


def system_view(description: Description) -> dict[str, Any]:
    return description.model_dump(include={"name", "title", "about", "credit", "subject"})


def decision_view(system: System, case: str, decided: Decided) -> dict[str, Any]:
    """The recorded decision. Only a case that was stored without one takes that of `system`."""
    decision = system.decide(decided.values).decision if decided.outcome is None else decided.outcome
    return {"id": case, "outcome": system.outcome(decision), "favourable": system.is_favourable(decision)}


def case_view(system: System, case: str, decided: Decided, *, versions_differ: bool) -> dict[str, Any]:
    """`system` must be the version that decided, or with `versions_differ` the current one."""
    values = decided.values
    details = [{"label": capital(term.label), "value": term.show(values[name])} for name, term in system.terms.items()]
    if system.textual:
        details = [{"label": capital(system.description.subject), "value": system.text_of(values)}]
    by_model = "some_version" if versions_differ else "model"
    is_the_models = decided.is_the_models(system)
    policy = system.decide(values).policy if is_the_models else None
    reasons = [policy.reason] if policy else list(map(system.sentence, decided.reasons))
    return decision_view(system, case, decided) | {
        "decided_by": "rule" if reasons else by_model if is_the_models else "unknown",
        "reasons": reasons,
        "version": system.versions.model,
        "details": details,
    }


def subject_view(catalogue: Catalogue, state: State) -> dict[str, Any]:
    """What a conversation is about, as it is on record: without what-ifs, or what the person has corrected."""
    if state.subject.system is None:
        return {"system": None, "case": None}
    if state.person.access == "public":
        catalogue.check_still_public(state.subject.system)
    system, case = (
        catalogue.translated(catalogue.get(state.subject.system, state.subject.version), state.person.tag),
        None,
    )
    if state.subject.case is not None:
        decided = state.subject.decided or Case.in_table(system, state.subject.case).decided
        case = case_view(system, state.subject.case, decided, versions_differ=bool(state.subject.other_outcomes))
    return {"system": system_view(system.description), "case": case}
