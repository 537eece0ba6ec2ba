"""Local gradients (Baehrens and others, 2010): the direction in which the outcome changes fastest.

Sampling    none: the population as it is
Generation  a Parzen window; fidelity is the criterion for its width
Output      its slopes at the point
"""

from explain_engine.generation.parzen import ParzenGradient
from explain_engine.methods.method import Method
from explain_engine.sampling.selection import RealRows

LOCAL_GRADIENT = Method(name="local_gradient", scopes=("point",), sampler=RealRows(), generator=ParzenGradient())
