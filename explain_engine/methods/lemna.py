"""LEMNA (Guo and others, 2018): several linear models, of which the point's is the explanation.

Sampling    perturbation, random, one-shot: the point with some of its values, or words, hidden
Generation  a mixture of linear models; fidelity and a fused lasso are the criteria
Output      importances: the coefficients of the point's component
"""

from explain_engine.generation.linear.mixture import LinearMixture
from explain_engine.methods.method import Method
from explain_engine.sampling.perturbation import Masking
from explain_engine.sampling.text import RemoveWords

LEMNA = Method(
    name="lemna",
    scopes=("point",),
    sampler=Masking(),
    generator=LinearMixture(),
    # Neighbouring words belong together, which neighbouring columns seldom do.
    on_text=Method(name="lemna", scopes=("point",), sampler=RemoveWords(), generator=LinearMixture(fusion=0.005)),
)
