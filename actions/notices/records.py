"""Squares the rows of a table with what is on record for their ids, as for a posted case."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import islice

from actions.dialogue.cases import Case, find_cases
from actions.dialogue.records import reconciled
from actions.dialogue.state import Decided
from actions.languages.folders import ENGLISH
from actions.store.repository import Store
from actions.systems.catalogue import Catalogue
from actions.systems.rows import CaseLine
from actions.systems.system import System
from actions.systems.values import BadValues

LOOKED_UP_AT_ONCE = 400


@dataclass(frozen=True)
class DecidedRow:
    number: int
    id: str
    version: str
    """Of the system that decided it."""
    decided: Decided | None
    """None for a bad row."""
    fault: str | None = None
    warnings: list[str] = field(default_factory=list)
    language: str = ENGLISH


def decided_rows(
    store: Store,
    catalogue: Catalogue,
    system: System,
    lines: Iterable[CaseLine],
    *,
    is_chosen: bool,
    language: str = ENGLISH,
) -> Iterator[DecidedRow]:
    """`system` decides each row that is not on record. `is_chosen` says that the operator has named its version.

    `language` is for a row that names none, and was recorded with none.
    """
    remaining = iter(lines)
    while some := list(islice(remaining, LOOKED_UP_AT_ONCE)):
        # Without an id column, a row's number says nothing of which case it is.
        ids = {line.id for line in some if line.values and system.description.id}
        known = find_cases(store, catalogue, system.name, ids)
        for line in some:
            case = known.get(line.id)
            recorded = case.row.language if case and case.row else None
            yield replace(_decided_row(system, line, case, is_chosen), language=line.language or recorded or language)


def _decided_row(system: System, line: CaseLine, known: Case | None, is_chosen: bool) -> DecidedRow:
    row = DecidedRow(line.number, line.id, system.versions.key, None, line.fault, line.warnings)
    if line.values is None:
        return row
    sent = Decided(values=line.values, decision=line.decision, reasons=line.reasons)
    if known is None:
        return replace(row, decided=sent)
    if known.row is None and known.decided.decision is None:
        if not known.decided.has_values(line.values):
            warning = "The system's table has another case with this id, and a link would open that one."
            return replace(row, decided=sent, warnings=[*line.warnings, warning])
        if is_chosen:
            return replace(row, decided=sent)
    try:
        decided = reconciled(system, known, known.id, sent)
    except BadValues as error:
        hint = " Or name the version that decided with --version." if known.other_outcomes else ""
        return replace(row, fault=f"{error}{hint}")
    if known.row is None:  # the table's stored answer is the current version's
        return replace(row, decided=decided.model_copy(update={"modelled": None}) if is_chosen else decided)
    return replace(row, version=known.version, decided=decided)
