"""BETA (Lakkaraju, Kamar, Caruana and Leskovec, 2017): a small, unambiguous set of rules for the whole model.

Sampling    selection, deterministic: real rows
Generation  a two-level rule set; fidelity and unambiguity are the criteria, under constraints on its size
Output      the rules themselves
"""

from explain_engine.generation.generator import MANY_ROWS
from explain_engine.generation.rule_sets import RuleSetSearch
from explain_engine.methods.method import Method
from explain_engine.sampling.selection import RealRows

BETA = Method(name="beta", scopes=MANY_ROWS, sampler=RealRows(), generator=RuleSetSearch())
