"""A method is a sampler and a generator that go together."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from explain_engine.errors import Inapplicable
from explain_engine.generation.generator import Generator
from explain_engine.sampling.sampler import Sampler
from explain_engine.scopes.scope import Kind, Scope


@dataclass(frozen=True, kw_only=True)
class Method:
    name: str
    scopes: tuple[Kind, ...]
    sampler: Sampler
    generator: Generator
    on_text: "Method | None" = None
    """What takes its place for a text."""
    by_realism: Mapping[int, Sampler] = field(default_factory=dict)
    """Samplers that take the place of the usual one for a level of realism."""


def check_pair(sampler: Sampler, generator: Generator, scope: Scope) -> None:
    """Refuse a sampler and a generator that do not fit each other or the question, with the reason."""
    traits, design = sampler.traits, generator.design
    drawing, making = type(sampler).__name__, type(generator).__name__
    data = "text" if scope.schema.textual else "table"
    faults = {
        f"{making} does not work on a {data}": data not in design.data,
        f"{drawing} does not work on a {data}": data not in traits.data,
        f"{making} explains a {' or a '.join(design.scopes)}, not a {scope.kind}": scope.kind not in design.scopes,
        f"{drawing} perturbs one point, and none was given": traits.needs_point and not scope.local,
        f"{drawing} needs real rows, and the population is empty": traits.needs_population
        and not len(scope.population),
        f"{making} asks for rows that meet its conditions, and {drawing} is one-shot": design.steers
        and not traits.iterative,
    }
    if fault := next((fault for fault, found in faults.items() if found), None) or generator.objection(sampler):
        raise Inapplicable(f"{fault}.")
