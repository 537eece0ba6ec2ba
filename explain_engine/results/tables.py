"""The explanations of many rows at once."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, overload

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from explain_engine.errors import check_choice
from explain_engine.features.values import to_json
from explain_engine.model.black_box import Scale
from explain_engine.results.counterfactuals import Counterfactuals

if TYPE_CHECKING:
    from matplotlib.figure import Figure

VIEWS = ("bars", "beeswarm", "dependence", "waterfall")


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class ShapleyTable:
    weights: pd.DataFrame
    """By row and feature. A row's add up to its score less `base`."""
    base: float
    """The background's mean score."""
    exact: bool
    target: Any
    """The class that the weights are toward. None for a regressor, whose weights are toward a higher output."""
    scale: Scale
    values: pd.DataFrame
    """The rows' own, like `weights`."""
    errors: pd.DataFrame
    """The standard errors, like `weights`."""
    notes: Mapping[str, str] = field(default_factory=dict)

    def plot(self, kind: str = "bars", *, feature: Any = None, row: Any = None, most: int = 15) -> "Figure":
        """Draw one view as a matplotlib figure, which is not yet shown.

        `feature` is for "dependence", and `row`, a label of the index, for "waterfall". By default they are the
        weightiest feature and the first row. `most` is the number of features in the other views.
        """
        check_choice("kind of plot", kind, VIEWS)
        if feature is not None:
            check_choice("feature", feature, self.weights.columns)
        if row is not None:
            check_choice("row", row, self.weights.index)
        from explain_engine.drawing.table_figures import table_figure

        return table_figure(self, kind, feature, row, most)

    def to_shap(self) -> Any:
        """The table as a `shap.Explanation`, for shap's own plots. The `data` of a level or a date is its rank."""
        import shap

        coded = self.values.apply(lambda one: one if is_numeric_dtype(one) else one.astype("category").cat.codes)
        coded = coded.where(self.values.notna())
        return shap.Explanation(
            self.weights.to_numpy(),
            base_values=np.full(len(self.weights), self.base),
            data=coded.to_numpy(float, na_value=np.nan),
            display_data=self.values.to_numpy(object),
            feature_names=list(map(str, self.weights.columns)),
        )

    def to_dict(self) -> dict[str, Any]:
        told = {name: getattr(self, name) for name in ("weights", "base", "exact", "target", "scale", "notes")}
        return dict(to_json(told | {"index": list(self.weights.index)}))

    def __repr__(self) -> str:
        toward = "" if self.target is None else f" toward {self.target}"
        kind = "Exact" if self.exact else "Rescaled" if "rescaled" in self.notes else "Sampled"
        lead = f"{kind} Shapley values{toward}, from a base of {self.base:.4g}:"
        return "\n".join([lead, repr(self.weights), *self.notes.values()])


@dataclass(frozen=True, eq=False, repr=False)
class CounterfactualTable(Sequence[Counterfactuals]):
    """Each row's counterfactuals, in the rows' order."""

    results: tuple[Counterfactuals, ...]
    labels: pd.Index
    """The rows' index."""

    @overload
    def __getitem__(self, at: int) -> Counterfactuals: ...
    @overload
    def __getitem__(self, at: slice) -> Sequence[Counterfactuals]: ...
    def __getitem__(self, at: int | slice) -> Counterfactuals | Sequence[Counterfactuals]:
        return self.results[at]

    def __iter__(self) -> Iterator[Counterfactuals]:
        return iter(self.results)

    def __len__(self) -> int:
        return len(self.results)

    @property
    def changes(self) -> pd.DataFrame:
        """One line for each change: the `row`, the `option` from 1, the `feature`, and its value `now` and `needed`."""
        lines = [
            {"row": label, "option": number, **change.to_dict()}
            for label, result in zip(self.labels, self.results, strict=True)
            for number, alternative in enumerate(result.alternatives, 1)
            for change in alternative.changes
        ]
        return pd.DataFrame(lines, columns=["row", "option", "feature", "now", "needed"])

    def plot(self) -> "Figure":
        """Draw how often each feature is changed in a row's best option."""
        from explain_engine.drawing.table_figures import advice_figure

        return advice_figure(self.changes.query("option == 1")["feature"].value_counts() / max(1, len(self)))

    def to_dict(self) -> dict[str, Any]:
        return dict(to_json({"index": list(self.labels), "results": self.results}))

    def __repr__(self) -> str:
        return f"Counterfactuals for {sum(not one.empty for one in self)} of {len(self)} rows:\n{self.changes!r}"
