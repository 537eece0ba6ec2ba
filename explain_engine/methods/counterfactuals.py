"""Counterfactuals (Wachter, Mittelstadt and Russell, 2017): the nearest point with another outcome.

Sampling    perturbation, iterative: every single change, then every pair, and so on
Generation  a small deviation; distance is the criterion, under the constraint that the target is reached
Output      examples
"""

from explain_engine.generation.advice.removal import WordRemoval
from explain_engine.generation.advice.search import CounterfactualSearch
from explain_engine.methods.method import Method
from explain_engine.sampling.perturbation import PopulationValues
from explain_engine.sampling.text import RemoveWords

COUNTERFACTUALS = Method(
    name="counterfactuals",
    scopes=("point",),
    sampler=PopulationValues(),
    generator=CounterfactualSearch(),
    on_text=Method(
        name="counterfactuals",
        scopes=("point",),
        sampler=RemoveWords(),
        generator=WordRemoval(),
        # A shortened text is as realistic as advice on a text gets.
        by_realism={2: RemoveWords()},
    ),
)
