"""Partial dependence (Friedman, 2001) and individual conditional expectation (Goldstein and others, 2015).

Sampling    perturbation, deterministic, one-shot: each row, with one feature set to each value of a grid
Generation  no proxy; the scores are averaged, or for ICE also kept row by row
Output      a dependence plot for each feature
"""

from explain_engine.generation.dependence import Sweep
from explain_engine.generation.generator import ANY_SCOPE, MANY_ROWS
from explain_engine.methods.method import Method
from explain_engine.sampling.selection import RealRows

PARTIAL_DEPENDENCE = Method(name="partial_dependence", scopes=MANY_ROWS, sampler=RealRows(), generator=Sweep())
ICE = Method(name="ice", scopes=ANY_SCOPE, sampler=RealRows(), generator=Sweep(individuals=30))
