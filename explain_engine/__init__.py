"""Black-box explanations tailored to who asks, after Henin and Le Métayer.

The names in `__all__` are the public interface. The others here are for the rest of Askwhy, which imports the engine
only through this module, and they may change with any release.
"""

from explain_engine import generators, samplers
from explain_engine.errors import ExplainError
from explain_engine.explainer import Explainer
from explain_engine.limits.limit import Limit
from explain_engine.needs.context import Context
from explain_engine.needs.options import Options
from explain_engine.needs.requirements import Requirement, Requirements
from explain_engine.results.explanation import Explanation

# isort: split
from explain_engine.choice.claims import Claim as Claim
from explain_engine.features.conditions import Condition as Condition
from explain_engine.features.dummies import detect as detect
from explain_engine.features.kinds import obvious_codes as obvious_codes
from explain_engine.features.values import as_record as as_record
from explain_engine.features.values import native as native
from explain_engine.features.values import to_json as to_json
from explain_engine.generation.directions import Direction as Direction
from explain_engine.generation.reasons import NEGLIGIBLE as NEGLIGIBLE
from explain_engine.limits.expression import BadExpression as BadExpression
from explain_engine.limits.expression import Expression as Expression
from explain_engine.limits.limit import combined as combined
from explain_engine.model.lazy import cached_property as cached_property
from explain_engine.model.shared_calls import shared as shared
from explain_engine.model.shared_calls import side_by_side as side_by_side
from explain_engine.needs.requirements import ELEMENTS as ELEMENTS
from explain_engine.needs.requirements import FORMATS as FORMATS
from explain_engine.needs.translation import PAPERS_TABLE as PAPERS_TABLE
from explain_engine.needs.translation import Table as Table
from explain_engine.reading.kinds import classes_of as classes_of
from explain_engine.reading.kinds import is_regressor as is_regressor
from explain_engine.reading.models import behind as behind
from explain_engine.reading.models import read_model as read_model
from explain_engine.reading.structures import Linear as Linear
from explain_engine.reading.structures import Reading as Reading
from explain_engine.reading.structures import Trees as Trees
from explain_engine.reading.structures import Unreadable as Unreadable
from explain_engine.results.counterfactuals import Change as Change
from explain_engine.results.counterfactuals import Counterfactuals as Counterfactuals
from explain_engine.results.dependence import Curve as Curve
from explain_engine.results.dependence import Dependence as Dependence
from explain_engine.results.explanation import EDITION as EDITION
from explain_engine.results.gradient import Gradient as Gradient
from explain_engine.results.importance import Contribution as Contribution
from explain_engine.results.importance import Importance as Importance
from explain_engine.results.interactions import Interactions as Interactions
from explain_engine.results.local_model import LocalModel as LocalModel
from explain_engine.results.rule import Rule as Rule
from explain_engine.results.rule_set import RuleSet as RuleSet
from explain_engine.results.tree import Leaf as Leaf
from explain_engine.results.tree import Node as Node
from explain_engine.results.tree import Tree as Tree
from explain_engine.text.pieces import words as words

__all__ = [
    "Context",
    "ExplainError",
    "Explainer",
    "Explanation",
    "Limit",
    "Options",
    "Requirement",
    "Requirements",
    "generators",
    "samplers",
]
