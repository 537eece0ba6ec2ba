"""The samplers that `Explainer.compose` takes. A function of DataFrames is one too."""

from explain_engine.sampling.perturbation import Marginals, Masking, PopulationValues, UniformValues
from explain_engine.sampling.selection import RealRows
from explain_engine.sampling.text import RemoveParts, RemoveWords, ReplaceParts, ReplaceWords, SamePartOfSpeech

__all__ = [
    "Marginals",
    "Masking",
    "PopulationValues",
    "RealRows",
    "RemoveParts",
    "RemoveWords",
    "ReplaceParts",
    "ReplaceWords",
    "SamePartOfSpeech",
    "UniformValues",
]
