"""Questions about a group or everyone: who is meant, and under which changes."""

from dataclasses import replace

from actions.dialogue.situation import Situation
from actions.requests.reading import BOUNDS, Clause, Mention
from actions.requests.request import ABOUT_THE_TABLE, DECISION, TRUTH, Condition, Request
from actions.resolver.changes import condition_of, take_changes
from actions.resolver.labels import CLEAR, CLEAR_LEAD, SURE, UNCLEAR, Labelled
from actions.resolver.spans import Spans, features_of, is_tied

ALIKE_FOR_MANY = {
    **dict.fromkeys(("ask_data", "decision", "what_if", "show_case", "how_close"), "ask_data"),
    **dict.fromkeys(("why", "how_it_works"), "why"),
    **dict.fromkeys(("what_to_change", "how_much"), "what_to_change"),
    **{one: one for one in ("feature_effect", "how_reliable", "mistakes", "interactions", "fairness")},
}
"""Labels that ask the same thing once the subject is a group, so that their confidences add up."""
WITH_A_FEATURE = ("ask_data", "feature_effect", "fairness")


def is_about_many(heard: Labelled, situation: Situation) -> bool:
    clause, state = heard.clause, situation.state
    if heard.label == "ask_data":
        return True
    is_mine = "mine" in clause.cues and bool(situation.point or "many" not in clause.cues)
    if clause.cases or clause.options or is_mine or state.access == "case" or situation.text is not None:
        return False
    goes_on = state.asked_of_many is not None and ("them" in clause.cues or _repeats(clause))
    is_narrowed = has_a_subject(clause)
    is_named = "many" in clause.cues and (is_narrowed or not situation.point or heard.label == "what_if")
    # Analysts leave out the question's own words: "accuracy, income under 30k".
    is_bounded = any(one.relation in BOUNDS for one in clause.mentions)
    is_asked = "asking" in clause.cues or heard.label in ALIKE_FOR_MANY or is_bounded
    has_no_case = is_narrowed and not situation.point and heard.label != "give_case" and is_asked
    return heard.label in ABOUT_THE_TABLE or goes_on or is_named or has_no_case


def as_about_many(heard: Labelled, situation: Situation) -> Labelled | None:
    """With the label that it has as a question about a group. None if it is no such question."""
    earlier = situation.state.asked_of_many
    if earlier and _repeats(heard.clause):
        return replace(heard, label=ALIKE_FOR_MANY[earlier.intent], is_about_many=True)
    shares = _shares(heard)
    first, second, *_ = [*sorted(shares, key=shares.__getitem__, reverse=True), ""]
    is_sure = first in ALIKE_FOR_MANY and shares[first] >= SURE and shares[first] - shares[second] >= CLEAR_LEAD
    meant = first if is_sure and heard.answer is None else ALIKE_FOR_MANY.get(heard.label)
    if meant is None and {"rows", "them"} <= heard.clause.cues:
        meant = "ask_data"
    if meant == "feature_effect" and _only_names_its_people(heard.clause):
        meant = "why"
    return replace(heard, label=meant, is_about_many=True) if meant else None


def _shares(heard: Labelled) -> dict[str, float]:
    """Rasa takes a table's own words, such as "crime", for another topic. Beside a group, that doubt is set aside."""
    shares: dict[str, float] = {"": 0}
    for label, share in heard.ranking.items():
        shares[ALIKE_FOR_MANY.get(label, label)] = shares.get(ALIKE_FOR_MANY.get(label, label), 0) + share
    own = {label: share for label, share in shares.items() if label in ("", *ALIKE_FOR_MANY)}
    names_a_group = has_a_subject(heard.clause) or "them" in heard.clause.cues
    total = sum(own.values())
    return {label: share / total for label, share in own.items()} if names_a_group and total >= SURE else shares


def _only_names_its_people(clause: Clause) -> bool:
    """As "how does it predict for women?", where a yes-or-no feature is the group and not the question."""
    is_flags = bool(clause.mentions) and all(one.affirmed is not None for one in clause.mentions)
    return is_flags and "among" in clause.cues and "mattering" not in clause.cues


def with_subject_of(part: Labelled, source: Clause, *, goes_on: bool) -> Labelled:
    """In "how many over 50 are approved, and why?" both questions are about the same people."""
    own = [one for one in part.clause.mentions if not _states_a_value(one)]
    taken = {"mentions": [*filter(_states_a_value, source.mentions), *own], "joined_by": source.joined_by}
    cues = part.clause.cues | {"them"} if goes_on else part.clause.cues - {"them"}
    return replace(part, clause=part.clause.model_copy(update=taken | {"cues": cues}))


def is_a_question(part: Labelled, meant: Labelled) -> bool:
    """Unlike "looking at renters" and "give everyone a guarantor", which only say whom the next one is about."""
    clause = part.clause
    names_a_figure = "rows" in clause.cues or clause.choices.get("statistic") is not None
    is_plain = part.confidence >= CLEAR and (meant.label != "ask_data" or names_a_figure)
    return is_plain or ("asking" in clause.cues and not (part.label == "what_if" and "question" not in clause.cues))


def has_a_subject(clause: Clause) -> bool:
    return any(map(_states_a_value, clause.mentions))


def group_request(heard: Labelled, spans: Spans, situation: Situation) -> Request:
    clause, intent = heard.clause, heard.label
    tied = [one for one in spans.mentions if is_tied(one) and one.role not in ("setting", "old")]
    tied = [one for one in tied if not situation.terms[one.features[0]].made_of]
    moved = [one for one in tied if one.relation in ("plus", "times") or (one.is_supposed and one.relation == "is")]
    picked = [one for one in tied if one not in moved and condition_of(one)]
    named = [one for one in tied if one.relation is None or (intent == "feature_effect" and one.value is None)]
    named = [
        one for one in named if one.features[0] not in features_of([*moved, *picked]) or intent == "feature_effect"
    ]
    if intent == "feature_effect" and not named:  # "does having a guarantor matter for renters?"
        named = [one for one in picked if not one.is_number][:1]
        picked = [one for one in picked if one not in named]
    levels = [one for one in picked if one.relation == "is" and not one.is_number]
    rivals = [one for one in levels if any(own.features == one.features and own.value != one.value for own in levels)]
    if intent == "ask_data" and clause.joined_by == "and":  # "how many renters and homeowners?" asks for each
        named, picked = [*named, *rivals], [one for one in picked if one not in rivals]
    statistic = clause.choices.get("statistic")
    flags = [one for one in named if one.affirmed is not None]
    if _flags_pick_people(heard, has_another_subject=len(flags) < len(named)):
        named, picked = [one for one in named if one not in flags], [*picked, *flags]
    has_a_range = len({one.place for one in picked}) < len(picked)
    is_mixed = len(picked) > 2 if clause.joined_by == "both" else clause.joined_by == "or" and has_a_range
    if is_mixed:  # a group holds all of its conditions, or any
        return Request(intent=UNCLEAR)
    if intent == "fairness":  # "is it fair to women?" compares them with the others
        named, picked = [*named, *picked], []
    subjects = named if intent in WITH_A_FEATURE else []
    spans.use(*picked, *(one for one in subjects if not one.is_number))
    spans.pass_over(*(one for one in tied if one.value is None and one.features[0] in features_of([*moved, *picked])))
    changes, question = take_changes(spans, moved, situation, {})

    group = [
        condition_of(one) or Condition(feature=one.features[0], operator="=", value=one.affirmed) for one in picked
    ]
    # With a feature to summarise, the outcome narrows the group. Without one, it is what is being counted.
    narrows = bool(subjects) and statistic != "rate" if intent == "ask_data" else "outcome_picks" in clause.cues
    is_listed = intent == "ask_data" and "rows" in clause.cues and not (statistic or subjects or changes)
    if clause.outcome is not None and (narrows or is_listed) and intent != "fairness":
        group.append(
            Condition(feature=TRUTH if "truly" in clause.cues else DECISION, operator="=", value=clause.outcome)
        )
    elif intent == "ask_data" and "truly" in clause.cues and not subjects:
        statistic, is_listed = "truth", False
    request = Request(
        intent=intent,
        group=group,
        any=clause.joined_by == "or" and len(group) > 1,
        changes=changes,
        features=features_of(subjects),
        choices={"statistic": "rows" if is_listed else statistic},
    )
    request = _named_as_asked(_going_on(request, clause, situation), clause)
    if question is None:
        return request
    return request.asking(question.but(answers={"yes": request}) if question.kind == "unusual" else question)


def _flags_pick_people(heard: Labelled, *, has_another_subject: bool) -> bool:
    """Whether a yes-or-no feature that is only named says who is meant, and is not itself what is asked about."""
    if heard.label == "feature_effect":
        return has_another_subject and "among" in heard.clause.cues
    is_averaged = heard.label == "ask_data" and heard.clause.choices.get("statistic") in ("mean", "median")
    return heard.label != "fairness" and (has_another_subject or not is_averaged)


def _going_on(request: Request, clause: Clause, situation: Situation) -> Request:
    """A new condition takes the place of one on the same feature. "They" keeps the others, and so does a new value."""
    earlier = situation.state.asked_of_many
    if earlier is None or not ("them" in clause.cues or _repeats(clause)):
        return request
    renamed = {one.feature for one in request.group}
    kept = [one for one in earlier.group if one.feature not in renamed]
    if "them" in clause.cues and not _repeats(clause):
        is_whole = not (
            earlier.any and request.group
        )  # "a or b, and c" cannot be held, so the reply names the new group
        group = [*earlier.group, *request.group] if is_whole else request.group
        return request.but(group=group, any=earlier.any and not request.group)
    goes_on = len(kept) < len(earlier.group) or not request.group or "them" in clause.cues
    return request.but(
        group=[*kept, *request.group] if goes_on else request.group,
        any=earlier.any if goes_on else request.any,
        changes=request.changes or earlier.changes,
        features=request.features or earlier.features,
        choices=earlier.choices | {name: one for name, one in request.choices.items() if one},
        outcome=earlier.outcome,
    )


def _named_as_asked(request: Request, clause: Clause) -> Request:
    if request.intent == "ask_data" and request.changes and not request.features:
        request = request.but(intent="what_if")
    if request.group:
        return request
    if request.intent == "why" and not (request.changes or clause.choices.get("count")):
        return request.but(intent="how_it_works")
    return request.but(variant="everyone")


def _repeats(clause: Clause) -> bool:
    """As "what about under 25?", which asks the last question again."""
    is_bare = "fragment" in clause.cues or ("follows" in clause.cues and "names_something" not in clause.cues)
    return is_bare and bool(clause.mentions) and not clause.choices.get("statistic")


def _states_a_value(mention: Mention) -> bool:
    is_stated = mention.is_number or mention.value is not None or mention.affirmed is not None
    return mention.role != "setting" and is_stated
