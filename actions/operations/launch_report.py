"""What customers would otherwise be the first to find: the answers that a sample of them would get."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from actions.operations import offline_answers
from actions.systems.system import SEED, System
from actions.systems.terms import Term
from explain_engine.results.counterfactuals import Change, Counterfactuals
from explain_engine.results.importance import Importance

ROWS_TRIED = 2000
MOST_VALUES_TRIED = 12


@dataclass(frozen=True)
class LaunchReport:
    unfavourable: int
    """Among all cases."""
    asked: int
    """The unfavourable cases for which reasons and advice were worked out."""
    tried: int
    """The cases, of any outcome, on which each protected feature was changed alone."""
    as_reason: dict[str, int] = field(default_factory=dict)
    turned_alone: dict[str, int] = field(default_factory=dict)
    advice: list[tuple[str, int]] = field(default_factory=list)
    """The changes in the first advice that people would get, the most common first."""
    without_advice: int = 0


def launch_report(system: System, size: int) -> LaunchReport:
    refused = system.population.favoured.index[~system.population.favoured].to_series()
    asked = refused.sample(min(size, len(refused)), random_state=SEED).tolist()
    rows = system.cases.sample(min(ROWS_TRIED, len(system.cases)), random_state=SEED)
    protected = [term for term in system.terms.values() if term.described.protected]
    reasons = Counter(name for case in asked if protected for name in _principal_reasons(system, case))
    advised = [_first_advice(system, case) for case in asked]
    changes = Counter(_change_text(system, change) for advice in advised for change in advice)
    return LaunchReport(
        unfavourable=len(refused),
        asked=len(asked),
        tried=len(rows),
        as_reason={term.label: reasons[term.name] for term in protected},
        turned_alone={term.label: _count_turned_alone(system, term, rows) for term in protected},
        advice=changes.most_common(),
        without_advice=advised.count(()),
    )


def _principal_reasons(system: System, case: str) -> list[str]:
    found = offline_answers.reasons(system, case)
    return [one.feature for one in found.contributions if one.weight > 0] if isinstance(found, Importance) else []


def _first_advice(system: System, case: str) -> tuple[Change, ...]:
    if not (system.textual or any(term.advisable for term in system.terms.values())):
        return ()
    found = offline_answers.advice(system, case)
    return found.alternatives[0].changes if isinstance(found, Counterfactuals) and found.alternatives else ()


def _change_text(system: System, change: Change) -> str:
    if system.textual:
        return f"remove “{change.feature}”"
    term = system.terms[change.feature]
    if not term.numeric:
        return f"{term.label} to “{term.show(change.needed)}”"
    return f"{'give' if change.now is None else 'raise' if change.needed > change.now else 'lower'} {term.label}"


def _count_turned_alone(system: System, term: Term, rows: pd.DataFrame) -> int:
    """Count the rows that get another outcome with another value of this feature, and all else the same."""
    decided = system.population.decisions[rows.index].to_numpy()
    turned = pd.Series(False, rows.index)
    for value in _values_to_try(term, system.cases[term.name]):
        changed = rows.assign(**{term.name: pd.Series(value, rows.index, rows[term.name].dtype)})
        turned |= system.model.predict(changed) != decided
    return int(turned.sum())


def _values_to_try(term: Term, column: pd.Series) -> list[Any]:
    if term.numeric:
        return list(column.quantile([0.05, 0.25, 0.5, 0.75, 0.95], "nearest").unique())
    return list(column.value_counts().index[:MOST_VALUES_TRIED])
