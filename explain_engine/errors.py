"""The engine's errors, and the check behind most of them."""

from collections.abc import Collection
from difflib import get_close_matches
from typing import Any


class ExplainError(ValueError):
    """The question cannot be answered as it was asked. The message says why."""


class Inapplicable(ExplainError):
    """This method, sampler or format does not suit the question. Where there is a choice, another is tried."""


def check_choice(what: str, value: Any, known: Collection[Any]) -> None:
    if any(value == one for one in known):
        return
    names = [str(name) for name in known]
    close = [name for name in get_close_matches(str(value), names, n=1) if name != str(value)]
    hint = f"Did you mean {close[0]!r}?" if close else f"Choose from: {', '.join(map(repr, list(known)[:30]))}."
    raise ExplainError(f"Unknown {what} {value!r}. {hint}")
