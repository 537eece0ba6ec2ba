"""How the model's outcomes compare with the true ones, on rows that it was not trained on."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from actions.analysis.groups import decided, some_of
from actions.requests.request import Change
from actions.systems.system import System

MOST_ROWS_CHANGED = 10_000


@dataclass(frozen=True)
class OutcomeScore:
    outcome: str
    said: int
    true: int
    both: int
    precision: float | None
    recall: float | None


@dataclass(frozen=True)
class Accuracy:
    rows: int
    right: int
    guessed: int
    """How many the commonest true outcome would get right."""
    outcomes: list[OutcomeScore]


def answers(system: System, group: pd.Series, changes: Sequence[Change] = ()) -> pd.DataFrame:
    """For the group's unseen rows: what the model `said`, and what was `true`, each by the outcome's name."""
    is_in = group.to_numpy()[system.unseen_places]
    truth = system.truth[is_in]
    if changes:
        truth = some_of(truth, MOST_ROWS_CHANGED)
        said = decided(system, system.cases.loc[truth.index], changes)
    else:
        said = system.population.decisions.iloc[system.unseen_places[is_in]]
    return pd.DataFrame({"said": said.astype(str).array, "true": truth.astype(str).array}, truth.index)


def accuracy_of(system: System, told: pd.DataFrame) -> Accuracy:
    scores = []
    for outcome in map(str, system.outcomes):
        is_said, is_true = told["said"] == outcome, told["true"] == outcome
        said, true, both = int(is_said.sum()), int(is_true.sum()), int((is_said & is_true).sum())
        scores.append(
            OutcomeScore(outcome, said, true, both, both / said if said else None, both / true if true else None)
        )
    return Accuracy(len(told), sum(one.both for one in scores), max(one.true for one in scores), scores)
