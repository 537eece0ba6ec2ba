"""Trepan (Craven and Shavlik, 1995): a tree that asks the model more where it knows least.

Sampling    perturbation, random, iterative: each feature from its own distribution, within a node's conditions
Generation  a decision tree; fidelity is the criterion, under a constraint on leaves
Output      the tree itself
"""

from explain_engine.generation.generator import MANY_ROWS
from explain_engine.generation.trees.best_first import BestFirstTree
from explain_engine.methods.method import Method
from explain_engine.sampling.perturbation import Marginals

TREPAN = Method(name="trepan", scopes=MANY_ROWS, sampler=Marginals(), generator=BestFirstTree())
