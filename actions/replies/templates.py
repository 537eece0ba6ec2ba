"""Loads the wording, and gives its templates their filters."""

import logging
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from jinja2 import DictLoader, Environment, StrictUndefined, TemplateSyntaxError, meta, nodes
from jinja2.sandbox import ImmutableSandboxedEnvironment

from actions.systems.errors import unknown

WORDING = Path(__file__).with_name("wording")
SMALL_NUMBERS = (
    "no",
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
)
ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
ALWAYS_GIVEN = ("lay", "numbers", "yours", "your", "own_case_only", "discreet", "textual", "graded")
GIVEN_WITH_A_SYSTEM = ("subject", "people", "title", "case", "named", "favoured")
REWORDINGS_IN_MEMORY = 32

Wording = Mapping[str, Mapping[str, str]]

logger = logging.getLogger(__name__)


def render(key: str, wording: Wording | None = None, /, **values: Any) -> str:
    """Render the template FILE.NAME as plain text, from the wording folder unless `wording` has its own."""
    if wording:
        try:
            return _reworded_environment(tuple(_flat(wording).items())).get_template(key).render(values).strip()
        except Exception as error:
            # A slip in a rare branch of an operator's template must not cost a person their answer.
            logger.warning("The rewording of %s failed with %s, so the standard one is used", key, type(error).__name__)
    return _environment().get_template(key).render(values).strip()


def wording_faults(wording: Wording) -> Iterator[str]:
    environment = _environment()
    for key, template in _flat(wording).items():
        if not has_template(key):
            yield from unknown("wording", [key], _templates(), "template")
            continue
        try:
            environment.compile(template)
        except TemplateSyntaxError as error:
            yield f"wording.{key}: line {error.lineno}: {error.message}"
            continue
        parsed = environment.parse(template)
        given = sorted({*_variables(key), *ALWAYS_GIVEN, *GIVEN_WITH_A_SYSTEM})
        yield from unknown(f"wording.{key}", sorted(meta.find_undeclared_variables(parsed)), given, "variable here")
        yield from unknown(f"wording.{key}", map(str, meta.find_referenced_templates(parsed)), _templates(), "template")
        if any(node.attr.startswith("_") for node in parsed.find_all(nodes.Getattr)):
            yield f"wording.{key}: an attribute that starts with an underscore is out of a template's reach."


def has_template(key: str) -> bool:
    return key in _templates()


def listed(items: Iterable[str], conjunction: str = "and") -> str:
    *most, last = list(items) or [""]
    return f"{', '.join(most)} {conjunction} {last}" if most else last


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def counted(number: int, noun: str = "") -> str:
    words = SMALL_NUMBERS[number] if number < len(SMALL_NUMBERS) else f"{number:,}"
    if not noun:
        return words
    return f"{words} {noun}" if number == 1 else f"{words} {noun}s"


def percent(share: float) -> str:
    """Word a share as a percentage, never rounded to all or nothing."""
    if 0 < share < 0.005 or 0.995 <= share < 1:
        return "under 1%" if share < 0.5 else "over 99%"
    return f"{share:.0%}"


def _flat(wording: Wording) -> dict[str, str]:
    return {f"{file}.{name}": template for file, templates in wording.items() for name, template in templates.items()}


def _variables(key: str) -> set[str]:
    return meta.find_undeclared_variables(_environment().parse(_templates()[key]))


@cache
def _templates() -> dict[str, str]:
    return _flat({file.stem: tomllib.loads(file.read_text(encoding="utf-8")) for file in WORDING.glob("*.toml")})


@cache
def _environment() -> Environment:
    return _build_environment(Environment, _templates())


@lru_cache(REWORDINGS_IN_MEMORY)
def _reworded_environment(own: tuple[tuple[str, str], ...]) -> Environment:
    return _build_environment(ImmutableSandboxedEnvironment, _templates() | dict(own))


def _build_environment(kind: type[Environment], templates: Mapping[str, str]) -> Environment:
    environment = kind(loader=DictLoader(templates), undefined=StrictUndefined, trim_blocks=True)
    environment.filters |= {
        "listed": listed,
        "capital": capital,
        "counted": counted,
        "percent": percent,
        "ordinal": lambda place: ORDINALS[place - 1],
        "thousands": "{:,}".format,
    }
    return environment
