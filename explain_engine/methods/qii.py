"""Quantitative input influence (Datta, Sen and Zick, 2016): did this value influence the result?

Sampling    perturbation, one-shot: the point, or each member of a group, with one value taken from each real row
Generation  no proxy; the changes of the score are averaged
Output      importances
"""

from explain_engine.generation.influence import Intervention
from explain_engine.methods.method import Method
from explain_engine.sampling.selection import RealRows
from explain_engine.sampling.text import RemoveWords

QII = Method(
    name="qii",
    scopes=("point", "group"),
    sampler=RealRows(),
    generator=Intervention(),
    on_text=Method(name="qii", scopes=("point", "group"), sampler=RemoveWords(), generator=Intervention()),
)
