"""Post-hoc evaluation: generate candidates, measure them, and choose."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from explain_engine.choice.candidates import candidates, simplicity_of
from explain_engine.errors import Inapplicable
from explain_engine.needs.options import Options
from explain_engine.needs.requirements import ELEMENTS, Requirements
from explain_engine.results.explanation import Explanation
from explain_engine.scopes.population import Population

Generate = Callable[[Options], Explanation]
"""Runs one set of options, and measures the result's generality."""

Rank = tuple[int, ...]
LEVELS = ELEMENTS["simplicity"]


def choose(requirements: Requirements, generate: Generate, start: Options, population: Population) -> Explanation:
    """The candidate that meets the requirements best. If none is sound, a less simple one that is."""
    wanted = requirements["simplicity"].values or LEVELS
    best = _best(requirements, generate, list(candidates(requirements, wanted, start, population)))
    looser = [level for level in LEVELS if level < min(wanted)]
    if not best.sound and looser and start.max_size is None:
        fallback = _best(requirements, generate, list(candidates(requirements, looser, start, population)))
        best = fallback if fallback.sound else best
    return judged(best, requirements)


def judged(explanation: Explanation, requirements: Requirements) -> Explanation:
    unmet = _unmet(requirements, _measured(explanation))
    return replace(explanation, requirements=requirements, unmet=unmet)


def _best(requirements: Requirements, generate: Generate, options: Sequence[Options]) -> Explanation:
    """Candidates are tried in the order of the best that they could do, until none is left that could do better."""
    hopes = sorted((_rank(requirements, _hoped(one), 0), index) for index, one in enumerate(options))
    best: tuple[Rank, Explanation] | None = None
    refusal = Inapplicable("No explanation can have that size.")
    for hope, index in hopes:
        if best is not None and best[0] <= hope:
            break
        try:
            explanation = generate(options[index])
        except Inapplicable as error:
            refusal = error
            continue
        flaw = 0 if explanation.sound else 2 if explanation.empty else 1
        rank = _rank(requirements, _measured(explanation), flaw)
        if best is None or rank < best[0]:
            best = rank, explanation
    if best is None:
        raise refusal
    return best[1]


def _hoped(options: Options) -> dict[str, Any]:
    assert options.format is not None and options.max_size is not None
    return {
        "format": options.format,
        "simplicity": simplicity_of(options.format, options.max_size),
        "generality": None,
        "realism": options.realism,
        "nature": False,
    }


def _measured(explanation: Explanation) -> dict[str, Any]:
    return {
        "format": explanation.format,
        "simplicity": simplicity_of(explanation.format, explanation.items_needed),
        "generality": explanation.quality.get("generality"),
        "realism": explanation.options.realism,
        # Options keep every method to the actionable features, so only an empty result offers nothing to act on.
        "actionability": not explanation.empty,
        "nature": explanation.probabilistic,
    }


def _place(name: str, values: Sequence[Any], measured: Any) -> int:
    """The position of the first wanted value that the measured one satisfies, or one past the last."""
    if measured is None:
        return 0
    return next((at for at, value in enumerate(values) if _satisfies(name, measured, value)), len(values))


def _satisfies(name: str, measured: Any, wanted: Any) -> bool:
    if name in ("simplicity", "generality", "actionability"):
        return bool(measured >= wanted)
    if name == "nature":
        return bool(wanted or not measured)
    return bool(measured == wanted)


def _unmet(requirements: Requirements, measured: Mapping[str, Any]) -> tuple[str, ...]:
    hard = {name: requirements[name].values for name in ELEMENTS if requirements[name].hard}
    return tuple(name for name, values in hard.items() if _place(name, values, measured.get(name)) == len(values))


def _rank(requirements: Requirements, measured: Mapping[str, Any], flaw: int) -> Rank:
    """Lower is better: flaws first, then hard requirements missed, then each preference by its priority."""
    unmet = _unmet(requirements, measured)
    order = dict.fromkeys([*requirements.priorities, *ELEMENTS])
    places = (_place(name, requirements[name].values, measured.get(name)) for name in order)
    return (flaw, len(unmet), *places)
