"""Records a decided case under the version that decided it, and issues its link."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from actions.dialogue.cases import Case, find_case, require_case
from actions.dialogue.deciding_versions import deciding_version
from actions.dialogue.records import in_version, reconciled, versions_differ
from actions.dialogue.state import Decided
from actions.errors import UserFacingError
from actions.languages.folders import ENGLISH, code_of
from actions.operations.revising import Corrected, revised, with_outcome
from actions.store.repository import Store
from actions.store.tables import CaseRow
from actions.store.tokens import new_reference
from actions.systems.cases.decisions import DecisionReader
from actions.systems.cases.ids import id_fault, id_key
from actions.systems.cases.origins import Origin
from actions.systems.cases.values import BadValues, ValueReader, model_outcome
from actions.systems.catalogue import Catalogue
from actions.systems.system import System


@dataclass(frozen=True)
class SentCase:
    values: Mapping[str, Any]
    case: str | None = None
    decision: Any = None
    reasons: Sequence[str] = ()
    language: str | None = None
    origin: Origin = field(default_factory=Origin)


@dataclass(frozen=True)
class CheckedCase:
    """A sent case that has been read, and put to the model of the version that decided it."""

    system: System
    id: str
    decided: Decided
    modelled: Any
    row: CaseRow | None
    """The one that is recorded under its id already."""
    language: str | None
    warnings: list[str]
    origin: Origin
    overrules: bool
    """Whether it is a person's decision, which is to follow those on record."""


def check_case(store: Store, catalogue: Catalogue, name: str, sent: SentCase) -> CheckedCase:
    """The first half of posting a case, which calls the model and stores nothing."""
    system = catalogue.get(name)
    named = sent.case if sent.case is not None else ValueReader(system).id_among(sent.values)
    case = new_reference() if named is None else named.strip()
    if fault := id_fault(case):
        raise BadValues(f"case: {named!r} {fault}")
    known = find_case(store, catalogue, name, case)
    origin, row = sent.origin, known.row if known else None
    version = deciding_version(catalogue, name, origin, known, partial(_read, sent))
    system = catalogue.get(name, version)
    decided = _read(sent, system)
    modelled, warnings = decided.modelled, [f"values.{one}" for one in ValueReader(system).warnings(decided.values)]
    if row and origin.person and row.person not in (None, origin.person):
        raise _anothers(case)
    if known and row is None:  # the table's own answer is the current version's
        merged = reconciled(system, replace(known, other_outcomes=()) if version else known, case, decided)
        decided = merged.model_copy(update={"modelled": modelled}) if version else merged
    overruling = _overruling(system, known, case, decided, origin) if known and row and decided.by_person else None
    if not (row or origin.version) and origin.span and origin.span[1] < catalogue.periods(name)[0].since:
        warnings.append("decided_at: no version had been added by then, so the first one is taken to have decided.")
    return CheckedCase(
        system, case, overruling or decided, modelled, row, sent.language, warnings, origin, overruling is not None
    )


def _read(sent: SentCase, system: System) -> Decided:
    reader = ValueReader(system)
    values = reader.read(sent.values)
    decision, reasons = DecisionReader.of(system).read(*reader.decision_among(sent.values, sent.decision, sent.reasons))
    by_person = sent.origin.is_by_person(decision)
    return Decided(
        values=values, decision=decision, reasons=reasons, modelled=model_outcome(system, values), by_person=by_person
    )


def _overruling(system: System, known: Case, case: str, sent: Decided, origin: Origin) -> Decided | None:
    """A person's decision on a recorded case, as its next one. None if it repeats one, with no later date."""
    reconciled(system, known, case, Decided(values=sent.values))
    history = known.history
    is_later = origin.decided_at and history[-1].at and origin.decided_at > history[-1].at
    for one in (entry.decided for entry in history[-1 if is_later else 0 :]):
        if one.by_person and system.are_same(one.outcome, sent.decision) and sent.reasons in ([], one.reasons):
            return None
    before = with_outcome(system, known.decided)
    decided = revised(system, before, sent.decision, Corrected(before.values, {}, before.modelled, []))
    return decided.model_copy(update={"reasons": sent.reasons or decided.reasons})


def _anothers(case: str) -> BadValues:
    return BadValues(f"person: “{case}” is recorded as another person's. Use a new id, or erase it first.")


def post_case(store: Store, catalogue: Catalogue, checked: CheckedCase) -> tuple[CaseRow, list[str]]:
    """Record a checked case, and list what the operator might not expect. Sending it again is harmless."""
    system, case, decided, language = checked.system, checked.id, checked.decided, checked.language
    row = checked.row or record(store, Case(system.name, case, system.versions.key, decided), checked.origin)
    recorded = Case.recorded(row)
    decided = recorded.decided if checked.overrules else decided
    # The row may be another request's, which came first, and so may the decision.
    if (merged := reconciled(system, recorded, case, decided)) != recorded.decided:
        row = store.links.add_decision(row, merged.model_dump(mode="json"))
        reconciled(system, Case.recorded(row), case, decided)
    if (person := checked.origin.person) and row.person != person and not store.histories.set_person(row, person):
        raise _anothers(case)
    warnings, modelled = [*checked.warnings], checked.modelled
    if language:
        store.links.set_language(row, language)
    if language and (code := code_of(language)) not in (ENGLISH, *catalogue.description(system.name).languages):
        warnings.append(f"language: the description has no [languages.{code}], so its labels stay as they are.")
    differs = merged.outcome is not None and not system.are_same(merged.outcome, modelled)
    if differs and not (merged.reasons or merged.by_person or checked.overrules):
        warnings.append(
            f"decision: the model answers “{system.outcome(modelled)}”, so the person is told the recorded decision "
            "with no reasons, and is offered a person."
        )
    return row, warnings


def record_case(store: Store, catalogue: Catalogue, name: str, typed: str, version: str | None = None) -> CaseRow:
    """Record a case of the system's table. One that is recorded already keeps its own values and version."""
    case = case_in_version(store, catalogue, name, typed, version)
    if case.id != typed.strip() and catalogue.get(name).find(typed) == typed.strip():
        raise UserFacingError(f"“{typed}” cannot be recorded, as it is another spelling of the case “{case.id}”.")
    if case.other_outcomes:
        raise UserFacingError(
            f"{versions_differ(catalogue.get(name), case)}\n"
            "Which version decided it? Name it with --version, or give the table a column `decision`."
        )
    return case.row or record(store, case)


def case_in_version(store: Store, catalogue: Catalogue, name: str, typed: str, version: str | None) -> Case:
    """Find a case, in the table of the version that the operator names, if they name one."""
    if version is None:
        return require_case(store, catalogue, name, typed)
    system, found = named_version(catalogue, name, version), find_case(store, catalogue, name, typed)
    if found and found.row:
        if found.version != system.versions.key:
            raise UserFacingError(f"“{found.id}” is recorded as decided by version {found.version}.")
        return found
    return in_version(system, typed, found)


def named_version(catalogue: Catalogue, name: str, typed: str) -> System:
    catalogue.get(name)  # a built-in system has no version before its first use
    return catalogue.get(name, catalogue.version_named(name, typed))


def record(store: Store, case: Case, origin: Origin | None = None) -> CaseRow:
    decided = case.decided.model_dump(mode="json")
    row = CaseRow(system=case.system, case_id=case.id, version=case.version, decided=decided)
    if origin:
        row.person, row.decided_at = origin.person, origin.decided_at
    return store.links.record(row, id_key(case.id))
