"""Which features weigh most for some rows."""

from dataclasses import dataclass

import pandas as pd

from actions.analysis.groups import some_of
from actions.systems.system import System
from explain_engine import Options
from explain_engine.results.importance import Importance

MOST_ROWS = 200


@dataclass(frozen=True)
class Influence:
    feature: str
    share: float
    """Of all the features' weight."""
    lean: float | None
    """From -1 if it counts against every row to 1 if it counts for every row. None where it was not measured."""


@dataclass(frozen=True)
class Influences:
    features: list[Influence]
    """The strongest first."""
    rows: int
    exact: bool
    """Whether they are mean sizes of exact Shapley values. Otherwise they are by permutation, in the group scope."""


def influences(system: System, rows: pd.DataFrame) -> Influences:
    rows = some_of(rows, MOST_ROWS)
    probe = system.explainer.explain(Options(method="shapley", point=system.record(system.cases.index[0])))
    assert isinstance(probe, Importance)
    is_exact, leans = "read" in probe.quality, None
    if is_exact:
        scale = "raw" if probe.scale == "score" else "probability"
        weights = system.explainer.shapley_table(rows, scale=scale, progress=False).weights
        sizes = weights.abs().mean()
        leans = (weights.mean() / sizes).fillna(0)
    else:
        found = system.explainer.explain(Options(method="permutation", group=rows))
        assert isinstance(found, Importance)
        sizes = found.weights.abs().reindex(list(system.terms), fill_value=0)
    shares = (sizes / (sizes.sum() or 1)).sort_values(ascending=False, kind="stable")
    ranked = [
        Influence(str(name), one, None if leans is None else float(leans[str(name)])) for name, one in shares.items()
    ]
    return Influences(ranked, len(rows), is_exact)
