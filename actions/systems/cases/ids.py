"""When two spellings are the same case id."""

import re
from collections.abc import Collection

from actions.systems.spelling import fold
from explain_engine import cached_property

PARTS = re.compile(r"\d+|[^\d\s._/\\:#@\-\u2010-\u2015\u2212]+")
LONGEST_ID = 300
ERASED = "(erased) "
"""The start of what stands in a stored table in place of an erased id. It opens nothing."""


def id_key(case: str) -> str:
    """Reduce an id to what tells it from others, so that "APP-7781" and "app7781" are one, but not "1-23" and "12-3".

    The database holds these keys, so a change here needs a migration.
    """
    return " ".join(PARTS.findall(fold(case)))


def id_fault(case: str) -> str | None:
    """Say why a text cannot be an id, in words that follow the text itself. None if it can."""
    if not id_key(case):
        return "is empty, and every row needs an id."
    return f"is too long for an id, which has at most {LONGEST_ID} characters." if len(case) > LONGEST_ID else None


class KnownIds:
    """Finds an id as it is spelt, or else the only one with the same key."""

    def __init__(self, ids: Collection[str]) -> None:
        self._ids = ids

    def __call__(self, typed: str) -> str | None:
        typed = typed.strip()
        found = typed if typed in self._ids else self._by_key.get(id_key(typed))
        return None if found is None or found.startswith(ERASED) else found

    @cached_property
    def _by_key(self) -> dict[str, str | None]:
        found: dict[str, str | None] = {}
        for case in self._ids:
            key = id_key(case)
            found[key] = None if key in found else case
        return found
