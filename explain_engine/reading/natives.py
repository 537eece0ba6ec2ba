"""A library's own kind of model, with the methods and attributes of a scikit-learn estimator."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

Method = Callable[[Any], Any]


class Native:
    """Has `predict_proba` only if the model gives probabilities, and `classes_` only if it is a classifier."""

    predict: Method
    predict_proba: Method
    decision_function: Method

    def __init__(
        self,
        native: Any,
        names: Sequence[str],
        count: int | None,
        levels: dict[int, list[Any]] | None = None,
        typed: Method | None = None,
    ) -> None:
        """`levels` has those of each categorical column, by its position. `typed` makes rows what the model takes."""
        self.native, self.levels = native, levels or {}
        self.typed = typed or _with_categories(list(self.levels))
        if len(names):
            self.feature_names_in_ = np.array(names, object)
        if count is not None:
            self.n_features_in_ = count

    def as_function(self, outputs: Method, *, is_regressor: bool) -> Native:
        """Its outputs are taken as they are."""
        self.predict = self._asking(outputs)
        self._estimator_type = "regressor" if is_regressor else None
        return self

    def as_classifier(
        self, classes: Any, scores: Method, *, are_probabilities: bool, labels: Method | None = None
    ) -> Native:
        """A lone score is that of the second class. Without `labels`, the class with the highest score is given."""
        self.classes_ = known = np.asarray(classes)
        asked = self._asking(scores)

        def by_class(rows: Any) -> Any:
            given = np.asarray(asked(rows), float)
            given = given.reshape(len(given), -1)
            return given if given.shape[1] > 1 else np.hstack([1 - given if are_probabilities else -given, given])

        if are_probabilities:
            self.predict_proba = by_class
        else:
            self.decision_function = by_class
        if labels is None:
            self.predict = lambda rows: known[by_class(rows).argmax(axis=1)]
        else:
            self.predict = self._asking(lambda rows: np.ravel(labels(rows)))
        return self

    def _asking(self, method: Method) -> Method:
        typed = self.typed
        return lambda rows: method(typed(rows))


def _with_categories(positions: list[int]) -> Method:
    """A booster takes levels only as pandas categories."""

    def typed(rows: Any) -> Any:
        if not (positions and hasattr(rows, "iloc")):
            return rows
        return rows.astype({rows.columns[at]: "category" for at in positions})

    return typed
