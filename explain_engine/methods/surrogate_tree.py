"""The tree that IBEX gives: not in Table 2, but a one-shot relative of Trepan that is better at very few leaves.

Sampling    selection, deterministic, one-shot: real rows
Generation  a decision tree; fidelity is the criterion, under a constraint on leaves
Output      the tree itself
"""

from explain_engine.generation.generator import ANY_SCOPE
from explain_engine.generation.trees.pruning import SurrogateTree
from explain_engine.methods.method import Method
from explain_engine.sampling.selection import RealRows

SURROGATE_TREE = Method(name="surrogate_tree", scopes=ANY_SCOPE, sampler=RealRows(), generator=SurrogateTree())
