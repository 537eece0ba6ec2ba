"""A few questions that mimic the model."""

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from explain_engine.features.conditions import Condition
from explain_engine.features.feature import Floats, Mask
from explain_engine.results.explanation import Explanation
from explain_engine.scopes.scope import Scope


@dataclass(frozen=True)
class Leaf:
    decision: Any
    share: float
    """Of the samples, how many end here."""
    agreement: float | None
    """Of those, how many the model decides this way. None for a regressor."""

    def to_dict(self) -> dict[str, Any]:
        return dict(vars(self))


@dataclass(frozen=True)
class Split:
    condition: Condition
    yes: "Leaf | Split"
    no: "Leaf | Split"

    def to_dict(self) -> dict[str, Any]:
        return dict(vars(self))


Node = Leaf | Split


def nodes(root: Node) -> Iterator[Node]:
    """From the top down."""
    waiting = deque([root])
    while waiting:
        node = waiting.popleft()
        yield node
        if isinstance(node, Split):
            waiting += (node.yes, node.no)


def follow(node: Node, test: Callable[[Condition], Mask], count: int) -> NDArray[Any]:
    """The tree's decision for each of `count` rows, given which of them meet a condition."""
    if isinstance(node, Leaf):
        return np.full(count, node.decision, object if isinstance(node.decision, str) else None)
    return np.where(test(node.condition), follow(node.yes, test, count), follow(node.no, test, count))


def decide_rows(root: Node, rows: Floats, scope: Scope) -> NDArray[Any]:
    return follow(root, lambda asked: asked.holds(rows[:, scope.schema.position(asked.feature.name)]), len(rows))


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Tree(Explanation):
    format = "tree"

    root: Node

    @property
    def size(self) -> int:
        return sum(isinstance(node, Leaf) for node in nodes(self.root))

    @property
    def features(self) -> list[str]:
        return list(dict.fromkeys(node.condition.feature.name for node in nodes(self.root) if isinstance(node, Split)))

    @property
    def empty(self) -> bool:
        return isinstance(self.root, Leaf)

    @property
    def probabilistic(self) -> bool:
        return any(isinstance(node, Leaf) and node.agreement != 1 for node in nodes(self.root))

    def predict(self, frame: pd.DataFrame) -> NDArray[Any]:
        return follow(self.root, lambda condition: condition.covers(frame), len(frame))

    def holds(self, rows: Floats, scope: Scope) -> Mask:
        """The tree decides a row as the model does; for a regressor, on the same side of the favourable range."""
        mimicked, decided = decide_rows(self.root, rows, scope), scope.decide(rows)
        if scope.box.classes is None:
            return np.asarray(scope.outcome.met(mimicked) == scope.outcome.met(decided))
        return np.asarray(mimicked == decided)

    def _content(self) -> dict[str, Any]:
        return {"root": self.root}

    def _lines(self) -> list[str]:
        return [*_outline(self.root), f"(fidelity {self.quality['fidelity']:.2f})"]


def _outline(node: Node) -> list[str]:
    if isinstance(node, Leaf):
        return [str(node.decision)]
    yes, no = (["    " + line for line in _outline(child)] for child in (node.yes, node.no))
    return [f"if {node.condition}:", *yes, "else:", *no]
