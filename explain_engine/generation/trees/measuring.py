"""From a fitted tree to an explanation: what ends in each leaf, and how far the tree can be trusted."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from explain_engine.features.conditions import satisfy
from explain_engine.features.feature import Floats, Mask
from explain_engine.generation.fidelity import agreement_of, caveats
from explain_engine.results.tree import Leaf, Node, Split, Tree, decide_rows
from explain_engine.scopes.scope import Scope


def measured(root: Node, rows: Floats, decisions: NDArray[Any], unseen: Mask, scope: Scope) -> Tree:
    root = _described(root, rows, decisions, np.ones(len(rows), bool), scope)
    mimicked = decide_rows(root, rows[unseen], scope)
    quality = agreement_of(mimicked, decisions[unseen], quantity=scope.box.classes is None)
    notes = caveats("tree", quality["fidelity"], quality["baseline"])
    if scope.local and scope.box.classes and decide_rows(root, scope.point[None], scope)[0] != scope.decision:
        notes["rough"] = notes["exception"] = "The tree does not decide this point as the model does."
    return Tree(root=root, quality=quality, notes=notes)


def _described(node: Node, rows: Floats, decisions: NDArray[Any], here: Mask, scope: Scope) -> Node:
    """The tree with each leaf's share and agreement, over all the samples."""
    if isinstance(node, Split):
        yes = satisfy([node.condition], rows, scope.schema)
        return Split(
            node.condition,
            _described(node.yes, rows, decisions, here & yes, scope),
            _described(node.no, rows, decisions, here & ~yes, scope),
        )
    agrees = float(np.mean(decisions[here] == node.decision)) if here.any() else 1.0
    return Leaf(node.decision, float(here.mean()), None if scope.box.classes is None else agrees)
