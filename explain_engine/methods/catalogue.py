"""The methods and samplers by name, and the pair that a set of options stands for."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass, replace
from functools import cache
from typing import Any, TypeVar

import pandas as pd
from pydantic import TypeAdapter, ValidationError

from explain_engine.errors import ExplainError, Inapplicable, check_choice
from explain_engine.features.values import as_frame
from explain_engine.generation.generator import Generator
from explain_engine.methods.anchors import ANCHORS
from explain_engine.methods.beta import BETA
from explain_engine.methods.counterfactuals import COUNTERFACTUALS
from explain_engine.methods.dependence import ICE, PARTIAL_DEPENDENCE
from explain_engine.methods.goldeneye import GOLDENEYE
from explain_engine.methods.lemna import LEMNA
from explain_engine.methods.lime import LIME
from explain_engine.methods.local_gradient import LOCAL_GRADIENT
from explain_engine.methods.method import Method
from explain_engine.methods.permutation import PERMUTATION
from explain_engine.methods.qii import QII
from explain_engine.methods.questions import CONTRAST, INCREASE
from explain_engine.methods.shapley import SHAPLEY
from explain_engine.methods.surrogate_tree import SURROGATE_TREE
from explain_engine.methods.trepan import TREPAN
from explain_engine.methods.vin import VIN
from explain_engine.needs.options import Options
from explain_engine.sampling.custom import Custom
from explain_engine.sampling.perturbation import Marginals, Masking, PopulationValues, UniformValues
from explain_engine.sampling.sampler import Sampler
from explain_engine.sampling.selection import GivenRows, RealRows
from explain_engine.sampling.text import RemoveParts, RemoveWords, ReplaceParts, ReplaceWords, SamePartOfSpeech
from explain_engine.scopes.population import Population

Part = TypeVar("Part", Sampler, Generator)

METHODS = {
    method.name: method
    for method in (
        *(TREPAN, BETA, GOLDENEYE, VIN, PARTIAL_DEPENDENCE, ICE, QII),
        *(ANCHORS, LIME, SHAPLEY, LEMNA, LOCAL_GRADIENT, COUNTERFACTUALS),
        *(SURROGATE_TREE, PERMUTATION, INCREASE, CONTRAST),
    )
}
SAMPLERS: dict[str, Sampler] = {
    "real_rows": RealRows(),
    "population_values": PopulationValues(),
    "uniform_values": UniformValues(),
    "marginals": Marginals(),
    "masking": Masking(),
    "remove_words": RemoveWords(),
    "remove_parts": RemoveParts(),
    "replace_words": ReplaceWords(),
    "replace_parts": ReplaceParts(),
    "same_part_of_speech": SamePartOfSpeech(),
}
TABLE_SAMPLERS = {1: UniformValues(), 2: PopulationValues(), 3: RealRows()}
TEXT_SAMPLERS = {1: RemoveWords(), 2: ReplaceWords(), 3: RealRows()}
# What serves a format when no method is named: for a point, and for many rows.
USUAL = {
    "rule": ("anchors", "anchors"),
    "tree": ("surrogate_tree", "surrogate_tree"),
    "importance": ("shapley", "permutation"),
    "dependence": ("ice", "partial_dependence"),
    "counterfactual": ("counterfactuals", "counterfactuals"),
    "rule_set": ("beta", "beta"),
    "interactions": ("vin", "vin"),
    "gradient": ("local_gradient", "local_gradient"),
}
COMPOSED = "composed"
"""The name of any method that a caller has put together."""
BRINGS_ROWS = {"shapley": "background", "qii": "background", "contrast": "other"}


def resolved(options: Options, population: Population) -> tuple[Options, Sampler, Generator]:
    """The options with method, format and realism filled in, and the pair that they stand for."""
    method = _method(options, population)
    format = method.generator.design.format
    if options.format not in (None, format):
        raise ExplainError(f"The method {method.name!r} gives the format {format!r}, not {options.format!r}.")
    if options.point is None and "population" not in method.scopes and options.group is None:
        about = " or a group" * ("group" in method.scopes)
        raise ExplainError(f"The method {method.name!r} is about one point{about}, and none was given.")
    point = options.point if "point" in method.scopes else None
    options = replace(options, method=method.name, format=format, point=point)
    sampler = _sampler(options, method, population)
    realism = sampler.traits.realism if options.sampler else options.realism or sampler.traits.realism
    return replace(options, realism=realism), sampler, _generator(options, method)


def brought_rows(options: Options) -> pd.DataFrame | None:
    """Rows that the caller wants the point compared with."""
    given = options.parameters.get(BRINGS_ROWS.get(options.method or "", ""))
    return None if given is None else as_frame(given)


def _method(options: Options, population: Population) -> Method:
    if isinstance(options.generator, Generator):
        scopes = options.generator.design.scopes
        usual = (TEXT_SAMPLERS if population.textual else TABLE_SAMPLERS)[3]
        return Method(name=COMPOSED, scopes=scopes, sampler=usual, generator=options.generator)
    if options.generator is not None:
        raise ExplainError(f"A generator is an object from `generators`, not {options.generator!r}.")
    local = options.point is not None
    format = options.format or ("importance" if local or population.textual else "tree")
    name = options.method or USUAL[format][not local]
    check_choice("method", name, METHODS)
    method = METHODS[name]
    if not population.textual:
        return method
    if method.on_text is None:
        raise Inapplicable(
            f"A text has no {method.generator.design.format} by {name!r}: ask for its words' importance."
        )
    return method.on_text


def _sampler(options: Options, method: Method, population: Population) -> Sampler:
    if isinstance(options.sampler, Sampler):
        return _checked(options.sampler, {})
    if isinstance(options.sampler, type):
        raise ExplainError(f"A sampler is an object, not a class: write {options.sampler.__name__}().")
    if callable(options.sampler):
        return Custom(options.sampler)
    if (rows := brought_rows(options)) is not None:
        return GivenRows(rows)
    usual = TEXT_SAMPLERS if population.textual else TABLE_SAMPLERS
    if options.sampler is not None:
        check_choice("sampler", options.sampler, SAMPLERS)
        sampler = SAMPLERS[options.sampler]
    elif options.realism is not None:
        sampler = {**usual, method.sampler.traits.realism: method.sampler, **method.by_realism}[options.realism]
    elif population.empty and method.sampler.traits.needs_population:
        sampler = usual[1]
    elif options.point is None and method.sampler.traits.needs_point:
        sampler = usual[3]
    else:
        sampler = method.sampler
    return replace(sampler, radius=options.radius) if is_dataclass(sampler) and hasattr(sampler, "radius") else sampler


def _generator(options: Options, method: Method) -> Generator:
    parameters = {key: value for key, value in options.parameters.items() if key != BRINGS_ROWS.get(method.name)}
    is_ours = method.name != COMPOSED
    return method.generator if is_ours and not parameters else _checked(method.generator, parameters, method.name)


def _checked(part: Part, changes: Mapping[str, Any], owner: str = "") -> Part:
    """A sampler or generator with these fields changed, and all its fields within their bounds."""
    if isinstance(part, GivenRows) or not is_dataclass(part):
        return part
    current = {field.name: getattr(part, field.name) for field in fields(part)}
    for name in changes:
        check_choice(f"parameter of {owner}", name, current)
    try:
        checked: Part = _validator(type(part)).validate_python({**current, **changes})
    except ValidationError as error:
        first = error.errors()[0]
        raise ExplainError(f"{first['loc'][0]} = {first['input']!r}: {first['msg']}.") from None
    return checked


@cache
def _validator(kind: type) -> TypeAdapter[Any]:
    return TypeAdapter(kind)
