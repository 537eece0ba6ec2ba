"""What can be wrong with a system, or with a request for one. Each message says how to mend it."""

from collections.abc import Collection, Iterable
from difflib import get_close_matches

from actions.errors import UserFacingError

MOST_LISTED = 30


class DescriptionError(UserFacingError):
    """A description, or a file that it names, cannot be used."""


class TableError(DescriptionError):
    """A table cannot be read without guessing."""


class ModelUnavailable(DescriptionError):
    """A model does not answer, or no longer as it did. The message holds none of a case's values."""


class ModelChanged(ModelUnavailable):
    """A model no longer gives the answers that were stored with its version."""


class RowsRefused(ModelUnavailable):
    """A model's server is up, and will not take the rows that it was sent."""


class NoAnswer(RowsRefused):
    """A model gives NaN or None for a row."""


class UnknownName(UserFacingError):
    """There is no such system, or no such case."""


class UnknownCase(UnknownName):
    def __init__(self, subject: str, typed: str, title: str) -> None:
        super().__init__(f"There is no {subject} “{typed}” in {title}.")
        self.named = {"subject": subject, "id": typed, "title": title}


def suggestion(name: str, known: Collection[str]) -> str:
    lowered = {one.lower(): one for one in known}
    if close := get_close_matches(name.lower(), lowered, n=1):
        return f"Did you mean {lowered[close[0]]!r}?"
    more = ", …" if len(known) > MOST_LISTED else ""
    return f"There are: {', '.join(list(known)[:MOST_LISTED])}{more}." if known else "There are none."


def unknown(key: str, names: Iterable[str], known: Collection[str], what: str) -> list[str]:
    """Word a fault for each name that is not known."""
    return [f"{key}: {name!r} is no {what}. {suggestion(name, known)}" for name in names if name not in known]


def refuse(faults: Iterable[str]) -> None:
    """Raise all the faults as one error, so that they can be mended in one go. With none, do nothing."""
    if told := "\n".join(dict.fromkeys(faults)):
        raise DescriptionError(told)
