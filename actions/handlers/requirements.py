"""IBEX's two lower levels, shown and edited in words."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from actions.dialogue import needs
from actions.dialogue.turn import Turn
from actions.replies.tables import table_chart
from explain_engine import ELEMENTS, FORMATS, Context, Explanation, Options, Requirement, Requirements

GRADED = ("simplicity", "generality", "realism")
USUAL_SIZE = 6
"""Where a method is named with no size, as at simplicity 2."""
FEWEST_SAMPLES, MOST_SAMPLES = 100, 50_000


def show_requirements(turn: Turn) -> None:
    last, renderer = turn.last_explanation(), turn.renderer
    options = [] if last is None or renderer.lay or turn.own_case_only else _options(last)
    if last is not None and last.requirements is None:
        turn.say("explanation.only_options", options=[] if turn.own_case_only else _options(last))
    else:
        asked = _starting_point(turn, last)[1]
        rows = [
            (
                renderer.text("explanation.name", name=name),
                " > ".join(renderer.text("explanation.value", name=name, value=value) for value in asked[name].values),
                renderer.text("explanation.kind", hard=asked[name].hard),
            )
            for name in ELEMENTS
            if asked[name].values
        ]
        turn.say(
            "explanation.requirements",
            chart=table_chart("explanation.requirements_table", rows, renderer),
            shown=last is not None,
            priorities=[name for name in asked.priorities if asked[name].values and not asked[name].hard],
            unmet=last.unmet if last else (),
            options=options,
        )
    if turn.state.in_force.listed:
        turn.add("in_force.all", items=[one.text for one in turn.state.in_force.listed])
    turn.offer("more_detail", "more_general", "more_realistic", "other_format")


def set_requirements(turn: Turn) -> None:
    choices, last = turn.request.choices, turn.last_explanation()
    if turn.request.variant == "reset":
        turn.state.wishes.requirements, turn.state.wishes.numbers = {}, None
        turn.say("explanation.reset")
        turn.offer("why" if turn.has_case else "how_it_works", "show_requirements")
        return
    for name in GRADED:
        if choices.get(name, 1) not in (1, 2, 3):
            turn.say("explanation.out_of_scale", name=name, value=choices[name])
            return
    if not FEWEST_SAMPLES <= choices.get("samples", FEWEST_SAMPLES) <= MOST_SAMPLES:
        turn.say("explanation.too_many_samples", least=FEWEST_SAMPLES, most=MOST_SAMPLES)
        return
    if not choices.keys() & {*ELEMENTS, "method", "samples", "count"}:
        turn.say("explanation.which_requirement")
        turn.offer("show_requirements")
        return
    turn.state.wishes.numbers = choices.get("nature", turn.state.wishes.numbers)
    context, requirements = _starting_point(turn, last)
    if choices.keys() & {"method", "samples", "count"}:
        edited = replace(turn.system.explainer.explain(_edited_options(turn, last)), context=context)
    else:
        requirements = _edited(requirements, choices)
        turn.state.wishes.requirements |= {name: requirements[name] for name in GRADED if name in choices}
        edited = needs.ask(turn.system, context, requirements)
    turn.show(edited, refines=turn.state.discussed.explanations[-1] if last else None)


def _starting_point(turn: Turn, last: Explanation | None) -> tuple[Context, Requirements]:
    is_local = turn.has_case and (last is None or last.options.point is not None)
    context, requirements = (
        needs.for_reasons(turn.system, turn.state, turn.point)
        if is_local
        else needs.for_overview(turn.system, turn.state)
    )
    if last is None:
        return context, requirements
    return last.context or context, last.requirements or (
        replace(requirements, format=last.format) if last.format in FORMATS else requirements
    )


def _edited(requirements: Requirements, choices: Mapping[str, Any]) -> Requirements:
    named = [name for name in ELEMENTS if name in choices]
    edits: dict[str, Any] = {name: Requirement((choices[name],), choices.get("hard", True)) for name in named}
    if ranking := choices.get("preference"):
        edits |= {name: ranking for name in named[:1] if set(ranking) <= set(ELEMENTS[name])}
    if choices.get("format") == "counterfactual" and "realism" not in choices:
        edits["realism"] = 2
    return replace(requirements, **edits)


def _edited_options(turn: Turn, last: Explanation | None) -> Options:
    choices = turn.request.choices
    point = turn.point if turn.has_case else None
    if last is not None and not choices.keys() & {"method", "format"}:
        options = replace(last.options, min_size=1)
    else:
        limits = needs.limits_for(turn.system, turn.state, point) if point else {}
        method = choices.get("method")
        options = Options(
            method=method,
            format=None if method else choices.get("format"),
            point=point,
            limits=limits,
            max_size=USUAL_SIZE,
        )
    return replace(
        options,
        realism=choices.get("realism", options.realism),
        max_size=min(choices["count"], 12) if "count" in choices else options.max_size,
        parameters={**options.parameters, **{name: choices[name] for name in ("samples",) if name in choices}},
    )


def _options(last: Explanation) -> list[str]:
    options = last.options
    named = {
        "method": last.method,
        "realism": options.realism,
        "radius": options.radius,
        "size limit": options.max_size,
    }
    return [
        f"{name} {value}"
        for name, value in {**named, **options.parameters, "seed": last.seed}.items()
        if value is not None
    ]
