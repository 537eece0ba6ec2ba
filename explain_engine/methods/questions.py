"""Two questions of the framework's paper that no method of Table 2 answers.

"What would an increase do?" is about the model's shape, so it samples uniformly. The population's values would answer
"did this value influence the result?", which is QII's question.

"Why this point and not that one?" has the other point for its whole population.
"""

from explain_engine.generation.contrast import Difference
from explain_engine.generation.dependence import Sweep
from explain_engine.methods.method import Method
from explain_engine.sampling.perturbation import UniformValues
from explain_engine.sampling.selection import RealRows

INCREASE = Method(name="increase", scopes=("point",), sampler=UniformValues(), generator=Sweep())
CONTRAST = Method(
    name="contrast",
    scopes=("point",),
    sampler=RealRows(),
    generator=Difference(),
    on_text=Method(name="contrast", scopes=("point",), sampler=RealRows(), generator=Difference(samples=4200)),
)
