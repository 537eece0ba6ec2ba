"""The methods by name, and the sampler and generator that a set of options stands for."""

from dataclasses import dataclass, fields, replace
from typing import Any

import pandas as pd
from pydantic import TypeAdapter, ValidationError

from explain_engine.errors import ExplainError, check_choice
from explain_engine.generation.advice.search import CounterfactualSearch
from explain_engine.generation.dependence import Sweep
from explain_engine.generation.generator import Generator
from explain_engine.generation.influence import Permutation
from explain_engine.generation.rules import RuleSearch
from explain_engine.generation.shapley import ShapleyValues
from explain_engine.generation.trees import SurrogateTree
from explain_engine.needs.options import Options
from explain_engine.sampling.perturbation import PopulationValues, UniformValues
from explain_engine.sampling.sampler import Sampler
from explain_engine.sampling.selection import GivenRows, RealRows


@dataclass(frozen=True)
class Method:
    format: str
    generator: type[Any]
    realism: int
    """Its sampler, unless the options choose another."""
    local: bool | None = None
    """Whether it is about one point. None if it can be either."""


METHODS = {
    "anchors": Method("rule", RuleSearch, realism=2),
    "surrogate_tree": Method("tree", SurrogateTree, realism=3),
    "shapley": Method("importance", ShapleyValues, realism=3, local=True),
    "permutation": Method("importance", Permutation, realism=3, local=False),
    "ice": Method("dependence", Sweep, realism=3, local=True),
    "partial_dependence": Method("dependence", Sweep, realism=3, local=False),
    "counterfactuals": Method("counterfactual", CounterfactualSearch, realism=2, local=True),
}


def completed(options: Options) -> Options:
    """With the method, the format and the realism filled in."""
    local = options.point is not None
    name = options.method
    if name is None:
        format = options.format or ("importance" if local else "tree")
        fitting = [name for name, method in METHODS.items() if method.format == format]
        name = next((name for name in fitting if METHODS[name].local in (None, local)), fitting[0])
    check_choice("method", name, METHODS)
    method = METHODS[name]
    if options.format not in (None, method.format):
        raise ExplainError(f"The method {name!r} gives the format {method.format!r}, not {options.format!r}.")
    if method.local and not local:
        raise ExplainError(f"The method {name!r} is about one point, and none was given.")
    point = None if method.local is False else options.point
    return replace(options, method=name, format=method.format, realism=options.realism or method.realism, point=point)


def composed(options: Options) -> tuple[Sampler, Generator]:
    """For completed options."""
    assert options.method is not None
    parameters = dict(options.parameters)
    sampler: Sampler = (UniformValues, PopulationValues, RealRows)[(options.realism or 3) - 1](options.radius)
    if options.method == "shapley" and (background := parameters.pop("background", None)) is not None:
        sampler = GivenRows(pd.DataFrame(background))
        parameters.setdefault("background_rows", len(background))
    kind = METHODS[options.method].generator
    for name in parameters:
        check_choice(f"parameter of {options.method}", name, [field.name for field in fields(kind)])
    try:
        return sampler, TypeAdapter(kind).validate_python(parameters)
    except ValidationError as error:
        first = error.errors()[0]
        raise ExplainError(f"{first['loc'][0]} = {first['input']!r}: {first['msg']}.") from None
