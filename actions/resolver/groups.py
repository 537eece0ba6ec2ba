"""Questions about a group or everyone: who is meant, and under which changes."""

from dataclasses import replace
from itertools import pairwise

from actions.dialogue.situation import Situation
from actions.requests.reading import Act, Mention
from actions.requests.request import ABOUT_THE_TABLE, DECISION, TRUTH, Condition, Operator, Request
from actions.resolver.changes import with_changes

OPERATORS: dict[str, Operator] = {"eq": "=", "ne": "!=", "gt": ">", "ge": ">=", "lt": "<", "le": "<="}
CHANGING = ("set", "unset", "plus", "minus")
FOR_MANY = {
    **dict.fromkeys(("ask_data", "decision", "what_if", "show_case", "how_close"), "ask_data"),
    **dict.fromkeys(("why", "how_it_works"), "why"),
    **dict.fromkeys(("what_to_change", "how_much"), "what_to_change"),
    **{one: one for one in ("feature_effect", "how_reliable", "mistakes", "interactions", "fairness")},
}
"""What each label asks once its subject is a group."""
STATISTICS = {"least": "min", "most": "max", "spread": "std"}
STATISTICS |= {one: one for one in ("mean", "median", "sum", "rate", "count", "rows")}
UNANSWERED = Request(intent="out_of_scope", variant="process")


def is_about_many(act: Act, situation: Situation) -> bool:
    if act.label not in FOR_MANY or act.cases or situation.text is not None:
        return act.label == "ask_data" and not act.cases
    if situation.state.person.access == "case":
        return act.label == "ask_data"
    has_a_group = any(one.role in OPERATORS for one in act.mentions)
    is_one_as_well = situation.point and not (
        has_a_group or situation.state.discussed.asked_of_many or act.label == "what_if"
    )
    is_tagged = bool(act.tags & {"many", "them"}) and not is_one_as_well
    is_of_nobody = act.label == "why" and situation.state.person.access == "staff" and not act.outcome
    return act.label in ABOUT_THE_TABLE or is_tagged or ((has_a_group or is_of_nobody) and not situation.point)


def with_shared_subject(acts: list[Act], situation: Situation) -> list[Act]:
    """In "how many over 50 are approved, and why?" both questions are about the same people, or the same cases."""

    def subject(act: Act) -> tuple[Mention, ...]:
        return tuple(one for one in act.mentions if one.role in (*OPERATORS, *CHANGING) or one.role == "or")

    named = [
        act for act in acts if act.label in FOR_MANY and (act.cases or (is_about_many(act, situation) and subject(act)))
    ]
    shared = []
    for at, act in enumerate(acts):
        source = next(iter([*(one for one in reversed(acts[:at]) if one in named), *named]), act)
        has_its_own = act.cases or (any(one.role in OPERATORS for one in act.mentions) and "them" not in act.tags)
        if source is not act and act.label in FOR_MANY and not has_its_own:
            if source.cases:
                act = replace(act, cases=source.cases)
            elif "many" in act.tags or not situation.point:
                tags = act.tags - {"them"} | source.tags & {"them"} | {"many"}
                act = replace(act, mentions=(*subject(source), *act.mentions), tags=tags)
                named.append(act)
        shared.append(act)
        acts = [*shared, *acts[at + 1 :]]
    return shared


def group_requests(act: Act, situation: Situation) -> list[Request]:
    """One for each group, where several are set side by side."""
    intent, mentions = (
        FOR_MANY[act.label],
        [one for one in act.grounded if not situation.terms[one.feature or ""].made_of],
    )
    if intent not in ("fairness", "feature_effect"):  # a level that is only named picks its people
        mentions = [
            replace(one, role="eq") if one.role == "name" and one.value is not None else one for one in mentions
        ]
    picking = [one for one in mentions if one.role in OPERATORS and one.value is not None and not one.is_factor]
    named = [one for one in mentions if one.role in ("name", "by") or (one.role in OPERATORS and one not in picking)]
    if intent == "fairness":  # "is it fair to women?" compares them with the others
        named, picking = [*named, *picking], []
    by = [one for one in named if one.role == "by"]
    used = {one.feature for one in mentions if one in picking or one.role in CHANGING}
    others = [one for one in named if one in by or one.feature not in used]
    if intent == "ask_data" and (others or not act.tags & (STATISTICS.keys() - {"count", "rate", "rows"})):
        named = others  # in "how many earn over 100", "earn" only belongs to the condition
    if by and intent != "fairness" and (intent != "ask_data" or by != named):
        return [UNANSWERED]
    features = list(dict.fromkeys(one.feature or "" for one in named))
    statistic = next((STATISTICS[tag] for tag in STATISTICS if tag in act.tags), "rate" if by else None)
    request = Request(intent=intent, features=features if intent in ("ask_data", "feature_effect", "fairness") else [])
    request = request.but(choices={"statistic": "truth" if "truth" in act.tags else statistic})
    request = with_changes(request, [one for one in mentions if one.role in CHANGING], situation, {})
    if request.question:
        return [request]

    # With a feature to summarise, the outcome narrows the group. Without one, it is what is being counted.
    narrows = intent == "ask_data" and (statistic == "rows" or (bool(features) and statistic != "rate"))
    on_outcomes = [(DECISION, act.outcome if narrows else None), (TRUTH, act.truth if narrows or act.outcome else None)]
    outcomes = [Condition(feature=name, operator="=", value=value) for name, value in on_outcomes if value]
    if intent == "ask_data" and act.truth and not outcomes:
        request = request.but(choices={"statistic": "truth"})
    return [
        Request(intent="unclear") if group is None else _named_as_asked(_going_on(own, act, situation), act, situation)
        for group in map(_joined, _side_by_side(picking, act))
        for own in [request.but(group=[*(group or ()), *outcomes], any=any(one.follows_or for one in picking[1:]))]
    ]


def asked_again(act: Act, earlier: Request, situation: Situation) -> Request:
    """As "what about under 25?". A new condition takes the place of those on the same feature."""
    request = group_requests(replace(act, label=earlier.intent, tags=frozenset()), situation)[0]
    kept = [one for one in earlier.group if one.feature not in {own.feature for own in request.group}]
    goes_on = len(kept) < len(earlier.group) or not request.group
    subject = {"group": [*kept, *request.group], "any": earlier.any or request.any} if goes_on else {}
    again = request.but(
        **subject, changes=request.changes or earlier.changes, features=request.features or earlier.features
    )
    again = again.but(intent=earlier.intent, choices=earlier.choices, outcome=earlier.outcome)
    return request if request.question else again.but(variant=None if again.group else "everyone")


def _side_by_side(picking: list[Mention], act: Act) -> list[list[Mention]]:
    """Nobody has two levels of one feature, so "renters and owners" are two groups."""
    levels = [one for one in picking if one.role == "eq" or "versus" in act.tags]
    rivals = [one for one in levels if any(own.feature == one.feature and own != one for own in levels)]
    if any(one.follows_or for one in picking) and "versus" not in act.tags:
        return [picking]
    return [
        [replace(own, follows_or=False) for own in picking if own is one or own not in rivals] for one in rivals
    ] or [picking]


def _joined(picking: list[Mention]) -> list[Condition] | None:
    """None if "and" and "or" are mixed so that it is not plain which holds together."""
    pairs = [pair for pair in pairwise(picking) if pair[1].follows_or]
    joined = [one for pair in pairs for one in pair]
    if pairs and all(one.feature == joined[0].feature for one in joined):
        joined = [one for one in picking if one.feature == joined[0].feature]
    elif pairs and any(one not in joined for one in picking):
        return None
    return [
        Condition(
            feature=one.feature or "",
            operator=OPERATORS[one.role],
            value=one.value,
            always=bool(pairs) and one not in joined,
        )
        for one in dict.fromkeys(picking)
    ]


def _going_on(request: Request, act: Act, situation: Situation) -> Request:
    earlier = situation.state.discussed.asked_of_many
    if earlier is None or "them" not in act.tags:
        return request
    if earlier.any and request.any:
        return Request(intent="unclear")
    either, both = (earlier, request) if earlier.any else (request, earlier)
    besides = [one.but(always=either.any) for one in both.group if one not in either.group]
    return request.but(
        group=[*either.group, *besides] if either is earlier else [*besides, *either.group], any=either.any
    )


def _named_as_asked(request: Request, act: Act, situation: Situation) -> Request:
    if request.intent == "ask_data" and request.changes and not request.features:
        request = request.but(intent="what_if")
    if request.group or request.intent == "unclear":
        return request
    is_for_a_ranking = "count" in act.choices or (act.label == "why" and situation.state.person.access == "staff")
    if request.intent == "why" and not (request.changes or is_for_a_ranking):
        return request.but(intent="how_it_works")
    return request.but(variant="everyone")
