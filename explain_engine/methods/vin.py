"""Variable interaction networks (Hooker, 2004): where the model is not a sum of simpler parts.

Sampling    perturbation, iterative: each real row, with a set of its values taken from another
Generation  an ANOVA projection, searched over the lattice of sets of features
Output      important features and their interactions
"""

from explain_engine.generation.anova import InteractionLattice
from explain_engine.generation.generator import MANY_ROWS
from explain_engine.methods.method import Method
from explain_engine.sampling.selection import RealRows

VIN = Method(name="vin", scopes=MANY_ROWS, sampler=RealRows(), generator=InteractionLattice())
