"""The global importance that IBEX gives. It is not in Table 2.

Sampling    perturbation, one-shot: each real row, with one value taken from another row, or one word removed
Generation  no proxy; the changes of the score are averaged
Output      importances
"""

from explain_engine.generation.generator import MANY_ROWS
from explain_engine.generation.influence import Occlusion, Permutation
from explain_engine.methods.method import Method
from explain_engine.sampling.selection import RealRows

PERMUTATION = Method(
    name="permutation",
    scopes=MANY_ROWS,
    sampler=RealRows(),
    generator=Permutation(),
    on_text=Method(name="permutation", scopes=MANY_ROWS, sampler=RealRows(), generator=Occlusion()),
)
