"""From requirements to the sets of technical options that might meet them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from explain_engine.errors import ExplainError
from explain_engine.needs.options import Options
from explain_engine.needs.requirements import FORMATS, Requirements
from explain_engine.needs.translation import GLOBAL_FORMATS

MOST_ITEMS = {
    "rule": {3: 3, 2: 5, 1: 10},
    "importance": {3: 3, 2: 6, 1: 12},
    "tree": {3: 3, 2: 6, 1: 12},
    "counterfactual": {3: 2, 2: 3, 1: 5},
    "dependence": {3: 1, 2: 3, 1: 8},
}
RADIUS = {3: 1.0, 2: 0.7, 1: 0.4}


def simplicity_of(format: str, items: int) -> int:
    """The highest level whose limit the items stay within, or 0."""
    return max((level for level, most in MOST_ITEMS[format].items() if items <= most), default=0)


def candidates(requirements: Requirements, levels: Sequence[int], start: Options) -> Iterator[Options]:
    """One set of options for each format, level of simplicity and realism. `start` has what a refinement fixes."""
    generality = requirements["generality"].values
    radius = RADIUS[generality[0]] if generality and requirements.point is not None else 1.0
    for format in _formats(requirements):
        # Advice made of real rows is far from the point, so unless it is asked for, advice is perturbed.
        for realism in requirements["realism"].values or ((2,) if format == "counterfactual" else (3,)):
            most = (MOST_ITEMS[format][level] for level in levels)
            for max_size in dict.fromkeys(min(items, start.max_size or items) for items in most):
                if max_size >= start.min_size:
                    yield replace(
                        start,
                        format=format,
                        point=requirements.point,
                        realism=realism,
                        radius=1.0 if format == "counterfactual" else radius,
                        max_size=max_size,
                        features=requirements.actionable if requirements.wants_actionable else None,
                        limits=requirements.limits,
                    )


def _formats(requirements: Requirements) -> tuple[str, ...]:
    wanted = requirements["format"].values
    if requirements.point is not None:
        return wanted or FORMATS
    if wanted == ("counterfactual",):
        raise ExplainError("A counterfactual is about one point, and none was given.")
    return tuple(format for format in wanted if format != "counterfactual") or GLOBAL_FORMATS
