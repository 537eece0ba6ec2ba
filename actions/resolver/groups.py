"""Questions about a group or everyone: who is meant, and under which changes."""

from dataclasses import replace

from actions.dialogue.situation import Situation
from actions.requests.reading import Act, Mention
from actions.requests.request import ABOUT_THE_TABLE, DECISION, TRUTH, Condition, Operator, Request
from actions.requests.selection import Selection, readings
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
BY_LEVEL = ("ask_data", "how_reliable", "mistakes")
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
    has_a_metric = "metrics" in act.choices and not situation.state.discussed.showing  # a rule has a precision too
    is_tagged |= act.label == "how_reliable" and (has_a_metric or any(one.role == "by" for one in act.grounded))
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


def group_request(act: Act, situation: Situation) -> Request:
    intent, terms = FOR_MANY[act.label], situation.terms
    mentions = [one for one in act.grounded if not terms[one.feature or ""].made_of]
    if intent not in ("fairness", "feature_effect"):  # a level that is only named picks its people
        mentions = [
            replace(one, role="eq") if one.role == "name" and one.value is not None else one for one in mentions
        ]
    picking = [one for one in mentions if one.role in OPERATORS and one.value is not None and not one.is_factor]
    named = [one for one in mentions if one.role in ("name", "by") or (one.role in OPERATORS and one not in picking)]
    used = {one.feature for one in mentions if one in picking or one.role in CHANGING}
    others = [one for one in named if one.role == "by" or one.feature not in used]
    unknown = act.unknown if intent == "fairness" else []
    if intent == "fairness":  # "is it fair to women?" compares them with the others, unless it names another detail
        named, picking = (others, picking) if others or unknown else ([*named, *picking], [])
    elif intent in BY_LEVEL and (others or not act.tags & (STATISTICS.keys() - {"count", "rate", "rows"})):
        named = others  # in "how many earn over 100", "earn" only belongs to the condition
    by = _features([one for one in named if one.role == "by" or intent in BY_LEVEL[1:]])
    if by and intent not in (*BY_LEVEL, "fairness"):
        return UNANSWERED
    features = _features(named) if intent in (*BY_LEVEL, "feature_effect", "fairness") else []
    statistic = next((STATISTICS[tag] for tag in STATISTICS if tag in act.tags), None)

    # With a feature to summarise, the outcome narrows the group. Without one, it is what is being counted.
    narrows = intent == "ask_data" and (statistic == "rows" or (len(features) > len(by) and statistic != "rate"))
    on_outcomes = [(DECISION, act.outcome if narrows else None), (TRUTH, act.truth if narrows or act.outcome else None)]
    outcomes = tuple(Condition(feature=name, operator="=", value=value) for name, value in on_outcomes if value)
    is_of_truth = "truth" in act.tags or (intent == "ask_data" and act.truth and not outcomes)
    choices = {"statistic": "truth" if is_of_truth else statistic, "truth": act.truth, "unknown": unknown}
    request = Request(intent=intent, features=features, by=by if intent in BY_LEVEL else [], choices=choices)
    request = with_changes(request, [one for one in mentions if one.role in CHANGING], situation, {})
    if request.question:
        return request

    found = [one & Selection(outcomes) for one in readings(_runs(picking), versus="versus" in act.tags)]
    if (earlier := situation.state.discussed.asked_of_many) and "them" in act.tags:
        found = [Selection.of(earlier.group, earlier.any) & one for one in found]
        request = _asking_as(earlier, request) if intent in BY_LEVEL and not picking else request
    if found[0].is_too_long:
        return Request(intent="unclear")
    request = found[0].into(request).but(or_group=found[1].into(request).group if found[1:] else [])
    return _named_as_asked(request, act, situation)


def asked_again(act: Act, earlier: Request, situation: Situation) -> Request:
    """As "what about under 25?". A new condition takes the place of those on the same feature."""
    request = group_request(replace(act, label=earlier.intent, tags=act.tags & {"versus"}), situation)
    if request.question or request.intent in ("unclear", UNANSWERED.intent):
        return request
    before, now = (Selection.of(one.group, one.any) for one in (earlier, request))
    selection = before.changed_to(now) if before.features & now.features or not now.features else now
    choices = earlier.choices | act.choices | {"unknown": request.choices["unknown"]}
    again = _asking_as(earlier, selection.into(request).but(intent=earlier.intent, choices=choices), figure=True)
    again = again.but(changes=request.changes or earlier.changes, outcome=earlier.outcome)
    return again.but(variant=None if again.group else "everyone")


def _asking_as(earlier: Request, request: Request, *, figure: bool = False) -> Request:
    """With the earlier question's levels where it names none, and with its features if it only names a statistic."""
    figure = figure or request.choices["statistic"] in ("mean", "median", "min", "max", "sum", "std")
    own, before = ([name for name in one.features if name not in one.by] for one in (request, earlier))
    by = request.by or [name for name in earlier.by if name not in {one.feature for one in request.group}]
    return request.but(by=by, features=list(dict.fromkeys([*(own or (before if figure else [])), *by])))


def _features(mentions: list[Mention]) -> list[str]:
    return list(dict.fromkeys(one.feature or "" for one in mentions))


def _runs(picking: list[Mention]) -> list[list[Condition]]:
    """The conditions, cut at each "or"."""
    runs: list[list[Condition]] = []
    for one in picking:
        runs += [[]] if one.follows_or or not runs else []
        runs[-1].append(Condition(feature=one.feature or "", operator=OPERATORS[one.role], value=one.value))
    return runs


def _named_as_asked(request: Request, act: Act, situation: Situation) -> Request:
    if request.intent == "ask_data" and request.changes and not request.features:
        request = request.but(intent="what_if")
    is_for_a_ranking = "count" in act.choices or (act.label == "why" and situation.state.person.access == "staff")
    if request.intent == "why" and not (request.group or request.changes or is_for_a_ranking):
        return request.but(intent="how_it_works")
    return request if request.group else request.but(variant="everyone")
