"""Loads the wording, and gives its templates their filters."""

import tomllib
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import DictLoader, Environment, StrictUndefined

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


def render(key: str, /, **values: Any) -> str:
    """The template `key` is FILE.NAME in the wording folder. The result is plain text."""
    return _environment().get_template(key).render(values).strip()


def has_template(key: str) -> bool:
    return key in _templates()


def listed(items: Iterable[str], conjunction: str = "and") -> str:
    *most, last = list(items) or [""]
    return f"{', '.join(most)} {conjunction} {last}" if most else last


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def counted(number: int, noun: str = "") -> str:
    words = SMALL_NUMBERS[number] if number < len(SMALL_NUMBERS) else f"{number:,}"
    return f"{words} {noun}{'s' * (number != 1)}" if noun else words


def percent(share: float) -> str:
    """Never rounded to all or nothing."""
    if 0 < share < 0.005 or 0.995 <= share < 1:
        return "under 1%" if share < 0.5 else "over 99%"
    return f"{share:.0%}"


@cache
def _templates() -> dict[str, str]:
    files = {file.stem: tomllib.loads(file.read_text(encoding="utf-8")) for file in WORDING.glob("*.toml")}
    return {f"{file}.{name}": template for file, templates in files.items() for name, template in templates.items()}


@cache
def _environment() -> Environment:
    environment = Environment(loader=DictLoader(_templates()), undefined=StrictUndefined, trim_blocks=True)
    environment.filters |= {
        "listed": listed,
        "capital": capital,
        "counted": counted,
        "percent": percent,
        "ordinal": lambda place: ORDINALS[place - 1],
        "thousands": "{:,}".format,
    }
    return environment
