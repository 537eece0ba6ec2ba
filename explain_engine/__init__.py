"""Black-box explanations tailored to who asks, after Henin and Le Métayer.

The names below are the public interface. The other modules are not.
"""

from explain_engine import generators, samplers
from explain_engine.errors import ExplainError
from explain_engine.explainer import Explainer
from explain_engine.limits.limit import Limit
from explain_engine.needs.context import Context
from explain_engine.needs.options import Options
from explain_engine.needs.requirements import Requirement, Requirements
from explain_engine.results.explanation import Explanation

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
