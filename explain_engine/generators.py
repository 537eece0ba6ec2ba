"""The generators that `Explainer.compose` takes."""

from explain_engine.generation.advice.removal import WordRemoval
from explain_engine.generation.advice.search import CounterfactualSearch
from explain_engine.generation.anova import InteractionLattice
from explain_engine.generation.dependence import Sweep
from explain_engine.generation.groupings import GroupingSearch
from explain_engine.generation.influence import Intervention, Occlusion, Permutation
from explain_engine.generation.linear.mixture import LinearMixture
from explain_engine.generation.linear.weighted import LinearModel
from explain_engine.generation.parzen import ParzenGradient
from explain_engine.generation.rule_sets import RuleSetSearch
from explain_engine.generation.rules import RuleSearch
from explain_engine.generation.shapley import ShapleyValues
from explain_engine.generation.trees.best_first import BestFirstTree
from explain_engine.generation.trees.pruning import SurrogateTree

__all__ = [
    "BestFirstTree",
    "CounterfactualSearch",
    "GroupingSearch",
    "InteractionLattice",
    "Intervention",
    "LinearMixture",
    "LinearModel",
    "Occlusion",
    "ParzenGradient",
    "Permutation",
    "RuleSearch",
    "RuleSetSearch",
    "ShapleyValues",
    "SurrogateTree",
    "Sweep",
    "WordRemoval",
]
