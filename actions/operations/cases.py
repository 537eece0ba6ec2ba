"""Records a decided case under the version that decided it, and issues its link."""

from collections.abc import Mapping, Sequence
from typing import Any

from actions.dialogue.state import Decided
from actions.store.repository import Store
from actions.store.tables import CaseRow
from actions.store.tokens import new_reference
from actions.systems.system import System
from actions.systems.values import BadValues, read_decision, read_values


def post_case(
    store: Store, system: System, sent: Mapping[str, Any], case: str | None, decision: Any, reasons: Sequence[str]
) -> CaseRow:
    """Record a case that the operator sends. Sending it again is harmless, and a recorded case never changes."""
    values = read_values(system, sent)
    unfavourable = [outcome for outcome in system.outcomes if not system.is_favourable(outcome)]
    if decision is None and reasons and len(unfavourable) != 1:
        raise BadValues("decision: it must be given with `reasons`, since this system has several outcomes.")
    recorded = read_decision(system, decision) if decision is not None else unfavourable[0] if reasons else None
    system.decide(values)  # so that the operator learns of values that the model cannot take, and not the person
    named = case or sent.get(system.description.id or "")
    decided = Decided(values=values, decision=recorded, reasons=list(reasons))
    stored = _record(store, system, new_reference() if named is None else str(named).strip(), decided)
    if Decided(**stored.decided) != decided:
        raise BadValues(
            f"case: “{stored.case_id}” is already recorded, with other contents. Use a new id, or erase it first."
        )
    return stored


def case_of_table(store: Store, system: System, typed: str) -> CaseRow:
    """Record a case of the system's table. One that is recorded already keeps its own values and version."""
    if recorded := store.links.case(system.name, typed.strip()):
        return recorded
    case = system.case(typed)
    return _record(store, system, case, Decided(values=system.record(case)))


def link_url(base: str, token: str) -> str:
    """Build a link's address. The token is the fragment, which a browser sends to no server and no proxy."""
    return f"{base}/case#{token}"


def _record(store: Store, system: System, case: str, decided: Decided) -> CaseRow:
    return store.links.record(
        CaseRow(system=system.name, case_id=case, version=system.versions.key, decided=decided.model_dump(mode="json"))
    )
