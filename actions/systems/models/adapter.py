"""The one classifier that the chat and the engine see, whatever the operator's model is."""

from collections.abc import Callable
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pydantic import BaseModel

from actions.systems.describing.description import Description
from actions.systems.errors import ModelUnavailable, NoAnswer
from actions.systems.models.bands import Bands
from actions.systems.models.inputs import Input, Inputs
from actions.systems.models.policies import Policies
from actions.systems.models.portable.expectations import expectations_of
from actions.systems.models.process import ModelProcess
from explain_engine import Reading, Unreadable, behind, read_model

CELLS_A_CALL, FEW_ROWS = 2_000_000, 2000

Form = Literal["frame", "array", "texts"]
Gives = Literal["labels", "predict_proba", "decision_function", "probabilities", "quantity"]
"""The second and third are labels with that method beside them."""


class Layout(BaseModel, frozen=True):
    """What was found out about a model when it was added."""

    inputs: list[Input]
    form: Form = "frame"
    gives: Gives = "labels"
    classes: list[Any] = []

    @property
    def has_scoring_method(self) -> bool:
        return self.gives in ("predict_proba", "decision_function")


class Adapter:
    """Takes a person's features. It has `predict_proba` or `decision_function` only where the model has the like."""

    def __init__(self, model: Any, description: Description, layout: Layout) -> None:
        self._model, self._layout, self._inputs = model, layout, Inputs(layout.inputs, description)
        self._predict = getattr(model, "predict", model)
        self.classes_: NDArray[Any] = pd.Index(layout.classes).to_numpy()
        self.bands = Bands(description) if layout.gives == "quantity" else None
        self.before_call: Callable[[], None] = lambda: None
        self.on_call: Callable[[int], None] = lambda _rows: None
        outcomes = [description.outcomes[str(label)] for label in layout.classes]
        self.cutoff = next(((at, one.cutoff) for at, one in enumerate(outcomes) if one.cutoff is not None), None)
        """The position of the class that has one, and its value."""
        self.scored = layout.gives != "labels"
        self.policies = Policies(description, self._inputs)
        self._favoured = np.array([one.favourable for one in outcomes])
        self.takes_labels = self.cutoff is None and layout.gives not in ("probabilities", "quantity")
        """Whether the model's own answer is its decision."""
        if layout.gives in ("predict_proba", "probabilities"):
            self.predict_proba = self.scores
        elif self.scored:
            self.decision_function = self.scores

    def predict(self, features: pd.DataFrame) -> NDArray[Any]:
        """Give the decisions: that of the first policy that holds, or else the model's. Scores know of no policy."""
        return self.policies.applied(features, self.modelled(features), self.classes_)

    def askwhy_reading(self) -> Reading:
        """The model's reading, from a person's features. The engine looks for a method of this name."""
        self.before_call()
        reading = behind(self._counted_input, read_model(self._model), self._inputs.is_columnwise)
        has_cutoff_among_several = self.cutoff is not None and len(self.classes_) > 2
        reading = reading._replace(
            margins_decide=reading.margins_decide and not (self.policies or has_cutoff_among_several)
        )
        if self.bands is not None:
            if self.bands.rises is None:
                raise Unreadable("the favourable band lies between two others")
            return reading._replace(signs=np.where(self._favoured == self.bands.rises, 1, -1).tolist())
        is_of_the_first = self._layout.gives == "probabilities" and self.cutoff is not None and self.cutoff[0] == 0
        return reading._replace(signs=(1, -1)) if is_of_the_first else reading

    def estimator(self) -> str:
        """Name the class of the model, wherever it runs."""
        model = self._model
        return (model.expectations() if isinstance(model, ModelProcess) else expectations_of(model)).estimator

    def modelled(self, features: pd.DataFrame) -> NDArray[Any]:
        if self.bands is not None:
            return self.bands.outcomes(self.quantities(features))
        if self.takes_labels:
            labels = self.answers(features).iloc[:, 0]
            if labels.hasnans:
                raise NoAnswer("model: for some rows it gave no answer (NaN or None).")
            return labels.to_numpy()
        scores = self.scores(features)
        if self.cutoff is not None:
            at, least = self.cutoff
            scores[:, at] = np.where(scores[:, at] >= least, np.inf, -np.inf)
        return np.asarray(self.classes_[scores.argmax(axis=1)])

    def scores(self, features: pd.DataFrame) -> NDArray[np.float64]:
        """Compute the scores, one column a class."""
        if self.bands is not None:
            return self.bands.scores(self.quantities(features))
        gives = self._layout.gives
        scores = self._numbers(features, None if gives == "probabilities" else getattr(self._model, gives))
        if scores.shape[1] > 1:
            return scores
        if gives == "decision_function":
            return np.hstack([-scores, scores])
        # A lone probability is that of the outcome with the cut-off.
        pair = [scores, 1 - scores] if self.cutoff and self.cutoff[0] == 0 else [1 - scores, scores]
        return np.hstack(pair)

    def quantities(self, features: pd.DataFrame) -> NDArray[np.float64]:
        return self._numbers(features)[:, 0]

    def answers(self, features: pd.DataFrame, method: Callable[[Any], Any] | None = None) -> pd.DataFrame:
        """Call the model, in parts so that a large table takes bounded memory, and give its answers as they are."""
        self.before_call()
        # A model may make a column of each level.
        is_large = len(features) > FEW_ROWS and self._layout.form != "texts"
        levels = int(features.select_dtypes(exclude="number").nunique().sum()) if is_large else 0
        size, parts = max(1, CELLS_A_CALL // (len(self._layout.inputs) + levels)), []
        for at in range(0, len(features), size):
            rows = features.iloc[at : at + size]
            parts.append(pd.DataFrame((method or self._predict)(self._counted_input(rows))))
            if len(parts[-1]) != len(rows):
                raise ModelUnavailable(f"model: it gave {len(parts[-1])} answers for {len(rows)} rows.")
        return parts[0] if len(parts) == 1 else pd.concat(parts)

    def _numbers(self, features: pd.DataFrame, method: Callable[[Any], Any] | None = None) -> NDArray[np.float64]:
        numbers = self.answers(features, method).to_numpy(float, copy=True)
        if not np.isfinite(numbers).all():
            raise NoAnswer("model: for some rows it gave no finite number.")
        return numbers

    def _counted_input(self, features: pd.DataFrame) -> Any:
        self.on_call(len(features))
        rows = self._inputs(features)
        if self._layout.form == "texts":
            return rows.iloc[:, 0].tolist()
        return rows.to_numpy() if self._layout.form == "array" else rows
