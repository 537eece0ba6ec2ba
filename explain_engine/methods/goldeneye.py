"""GoldenEye (Henelius and others, 2014): the groups of features that the model uses together.

Sampling    perturbation, random, iterative: real rows, with each group of features shuffled within its class
Generation  a permutation; the size of a group is the criterion, under a constraint on fidelity
Output      important features and their interactions
"""

from explain_engine.generation.generator import MANY_ROWS
from explain_engine.generation.groupings import GroupingSearch
from explain_engine.methods.method import Method
from explain_engine.sampling.selection import RealRows

GOLDENEYE = Method(
    name="goldeneye", scopes=MANY_ROWS, sampler=RealRows(), generator=GroupingSearch(max_rows=250_000, max_calls=40)
)
