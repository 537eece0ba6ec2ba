"""LIME (Ribeiro, Singh and Guestrin, 2016): a linear model of the point's neighbourhood.

Sampling    perturbation, random, one-shot: the point with some of its values, or words, hidden
Generation  a linear model; fidelity near the point and few features are the criteria
Output      importances: its coefficients
"""

from explain_engine.generation.linear.weighted import LinearModel
from explain_engine.methods.method import Method
from explain_engine.sampling.perturbation import Masking
from explain_engine.sampling.text import RemoveWords

LIME = Method(
    name="lime",
    scopes=("point",),
    sampler=Masking(),
    generator=LinearModel(),
    # A text with most of its words removed is no neighbour, as a row with most values exchanged still is.
    on_text=Method(
        name="lime", scopes=("point",), sampler=RemoveWords(), generator=LinearModel(samples=4000, width=0.5)
    ),
)
