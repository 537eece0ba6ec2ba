"""A new explanation from the last one and a wish."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

from explain_engine.choice.candidates import MOST_ITEMS, simplicity_of
from explain_engine.errors import Inapplicable, check_choice
from explain_engine.needs.options import LARGEST_SIZE, Options
from explain_engine.needs.requirements import FORMATS, Requirements
from explain_engine.results.explanation import Explanation

LOCAL_FORMATS = ("importance", "rule", "tree", "dependence", "counterfactual")
GLOBAL_FORMATS = ("tree", "dependence", "importance", "rule")


@dataclass(frozen=True)
class Attempt:
    requirements: Requirements
    start: Options
    grants: Callable[[Explanation], bool] = lambda _: True


def refine(
    last: Explanation,
    wish: str,
    choose: Callable[[Requirements, Options], Explanation],
    run: Callable[[Options], Explanation],
) -> Explanation:
    """The first attempt that grants the wish. If none does, the last explanation again, with a note."""
    check_choice("wish", wish, WISHES)
    if last.format in FORMATS or wish in ("other_format", "actionable"):
        for attempt in WISHES[wish](last, _requirements_of(last)):
            with suppress(Inapplicable):
                refined = choose(attempt.requirements, replace(attempt.start, group=last.options.group))
                if not refined.empty and attempt.grants(refined):
                    return refined
    elif size := {"simpler": last.size * 2 // 3, "more_detail": min(2 * last.size, LARGEST_SIZE)}.get(wish):
        # Requirements have no levels for the format of a single method, so its size is set directly.
        refined = run(replace(last.options, min_size=1, max_size=size))
        if not refined.empty and (refined.size - last.size) * (size - last.size) > 0:
            return refined
    note = f"The wish {wish!r} cannot be granted, so the explanation is unchanged. Try another format."
    return replace(last, notes={**last.notes, "unchanged": note})


def _requirements_of(last: Explanation) -> Requirements:
    """With the format now hard. An explanation that was asked for by options gets the requirements that they imply."""
    if last.requirements is not None:
        return replace(last.requirements, format=last.format)
    options = last.options
    return Requirements(
        format=last.format if last.format in FORMATS else None,
        realism=options.realism,
        point=options.point,
        actionable=options.features,
        limits=options.limits,
    )


def _same_method(last: Explanation, *, min_size: int = 1, max_size: int | None = None) -> Options:
    same = {name: getattr(last.options, name) for name in ("method", "sampler", "generator", "parameters")}
    return Options(**same, min_size=min_size, max_size=max_size)


def _same_samples(last: Explanation, requirements: Requirements) -> Requirements:
    """A change of size must not also change what the explanation is taken against."""
    realism = requirements["realism"]
    return requirements if len(realism.values) < 2 else replace(requirements, realism=last.options.realism)


def _simpler(last: Explanation, requirements: Requirements) -> Iterator[Attempt]:
    if last.size > 1:
        size = max((most for most in MOST_ITEMS[last.format].values() if most < last.size), default=last.size - 1)
        wanted = replace(_same_samples(last, requirements), simplicity=simplicity_of(last.format, size))
        yield Attempt(wanted, _same_method(last, max_size=size), lambda refined: refined.size < last.size)


def _more_detail(last: Explanation, requirements: Requirements) -> Iterator[Attempt]:
    # "Less simple" lowers the level, as in the paper, even where the last explanation left room within its own.
    for level in (2, 1):
        most = MOST_ITEMS[last.format][level]
        if most > last.size:
            wanted = replace(_same_samples(last, requirements), simplicity=level)
            start = _same_method(last, min_size=last.size + 1, max_size=most)
            yield Attempt(wanted, start, lambda refined: refined.size > last.size)


def _more_general(last: Explanation, requirements: Requirements) -> Iterator[Attempt]:
    reached = last.quality.get("generality", 1)
    if requirements.point is None or reached == 3:
        return
    # It may take more items to hold more widely, so simplicity becomes a preference.
    for level in range(3, reached, -1):
        wanted = replace(requirements, generality=level, simplicity=[3, 2, 1])
        yield Attempt(wanted, _same_method(last), lambda refined: "generality" not in refined.unmet)


def _more_realistic(last: Explanation, requirements: Requirements) -> Iterator[Attempt]:
    for level in range((last.options.realism or 3) + 1, 4):
        start = replace(_same_method(last), sampler=None)
        yield Attempt(replace(requirements, realism=level), start, lambda refined: "realism" not in refined.unmet)


def _other_format(last: Explanation, requirements: Requirements) -> Iterator[Attempt]:
    """The formats come round in a fixed order, so that asking again and again shows each of them."""
    formats = GLOBAL_FORMATS if requirements.point is None else LOCAL_FORMATS
    at = formats.index(last.format) + 1 if last.format in formats else 0
    for format in (one for one in formats[at:] + formats[:at] if one != last.format):
        yield Attempt(replace(requirements, format=format), Options())


def _actionable(last: Explanation, requirements: Requirements) -> Iterator[Attempt]:
    wanted = replace(requirements, actionability=True)
    if requirements.point is not None and last.format != "counterfactual":
        # What Table 1 asks for wherever the objective is action.
        wanted = replace(wanted, format="counterfactual", realism=2, generality=[1, 2, 3])
    yield Attempt(wanted, _same_method(last) if wanted["format"].values == (last.format,) else Options())


WISHES: dict[str, Callable[[Explanation, Requirements], Iterator[Attempt]]] = {
    "simpler": _simpler,
    "more_detail": _more_detail,
    "more_general": _more_general,
    "more_realistic": _more_realistic,
    "other_format": _other_format,
    "actionable": _actionable,
}
