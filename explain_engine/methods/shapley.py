"""Shapley values (Štrumbelj and Kononenko, 2010): a fair share of the score for each feature.

Sampling    perturbation, one-shot: each real row, with the values of a coalition taken from the point
Generation  no proxy; the scores are summed with Shapley’s weights
Output      importances that add up to the gap between the point’s score and the mean
"""

from explain_engine.generation.shapley import ShapleyValues
from explain_engine.methods.method import Method
from explain_engine.sampling.selection import RealRows
from explain_engine.sampling.text import RemoveWords

SHAPLEY = Method(
    name="shapley",
    scopes=("point",),
    sampler=RealRows(),
    generator=ShapleyValues(),
    on_text=Method(name="shapley", scopes=("point",), sampler=RemoveWords(), generator=ShapleyValues(samples=4200)),
)
