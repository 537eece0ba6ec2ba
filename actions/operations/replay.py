"""Computes a stored explanation again on its system's version, or checks its claims there."""

import math
from collections.abc import Iterator
from typing import Any

from actions.store.repository import as_told
from actions.store.tables import ExplanationRow
from actions.systems.asking.answer_cache import CachingExplainer
from actions.systems.catalogue import Catalogue
from actions.systems.system import Versions
from explain_engine import EDITION, Claim

IGNORED_KEYS = ("cost", "id", "parent", "edition")
TOLERANCE = 1e-9
"""The last digits depend on the processor, and on how many threads add a sum up."""


def replayed(row: ExplanationRow, catalogue: Catalogue) -> list[tuple[str, Any, Any]]:
    """Replay an explanation, and list where it differs: the place, the stored value and today's."""
    stored = as_told(row)
    today = _explainer_of(row, catalogue).replay(stored).to_dict()
    return list(
        _differences("", *({key: told[key] for key in told if key not in IGNORED_KEYS} for told in (stored, today)))
    )


def is_of_an_earlier_edition(row: ExplanationRow) -> bool:
    """If so, today's methods need not give the same. The first edition was stored without its number."""
    return bool(row.result.get("edition", 1) < EDITION)


def checked(row: ExplanationRow, catalogue: Catalogue) -> list[Claim]:
    return _explainer_of(row, catalogue).check(as_told(row))


def _explainer_of(row: ExplanationRow, catalogue: Catalogue) -> CachingExplainer:
    versions = Versions(row.engine_version, row.model_version, row.population_version, row.description_version)
    system = catalogue.get(row.system, versions.key)
    return (system.masked if "masked" in row.result["notes"] else system).explainer


def _differences(place: str, stored: Any, today: Any) -> Iterator[tuple[str, Any, Any]]:
    if isinstance(stored, dict) and isinstance(today, dict):
        for key in stored | today:
            yield from _differences(f"{place}.{key}".lstrip("."), stored.get(key), today.get(key))
    elif isinstance(stored, list) and isinstance(today, list) and len(stored) == len(today):
        for at, pair in enumerate(zip(stored, today, strict=True)):
            yield from _differences(f"{place}[{at}]", *pair)
    elif isinstance(stored, float) and isinstance(today, float):
        if not math.isclose(stored, today, rel_tol=TOLERANCE, abs_tol=TOLERANCE**2):
            yield place, stored, today
    elif stored != today:
        yield place, stored, today
