"""Anchors (Ribeiro, Singh and Guestrin, 2018): the widest rule around the point that keeps its outcome.

Sampling    perturbation, random, iterative: real rows, with values that fail the candidate rule replaced
Generation  a rule; coverage is the criterion, under constraints on precision and length
Output      the rule itself
"""

from explain_engine.generation.generator import ANY_SCOPE
from explain_engine.generation.rules import RuleSearch
from explain_engine.methods.method import Method
from explain_engine.sampling.perturbation import PopulationValues
from explain_engine.sampling.text import RemoveWords

ANCHORS = Method(
    name="anchors",
    scopes=ANY_SCOPE,
    sampler=PopulationValues(),
    generator=RuleSearch(precision=0.95),
    on_text=Method(name="anchors", scopes=ANY_SCOPE, sampler=RemoveWords(), generator=RuleSearch(samples=1000)),
)
