"""The one function that decides what a message asks. Each act and span is used, asked about, or named as unused."""

from collections.abc import Iterator
from itertools import chain
from typing import Any

from actions.dialogue.situation import Situation
from actions.dialogue.values import changed_values
from actions.requests.reading import Act, Reading
from actions.requests.request import DISTRESS, Request, Resolution
from actions.resolver import forms, groups, guard, invited, texts
from actions.resolver.changes import corrections
from actions.resolver.context import in_context, operators_answer
from actions.resolver.requests import requests_of
from actions.resolver.sorting import is_stray, sorted_out

MOST_REQUESTS = 6
WORDS_PASSED_ON = (*DISTRESS, "contest", "erase_me")
TAKE_NUMBERS = ("what_if", "what_to_change", "limit_changes", "give_case", "ask_data")
NAME_WHAT_THEY_HAVE = ("feature_effect", "define", "fairness", "about_model")


def resolve(reading: Reading, situation: Situation) -> Resolution:
    found = _as_parsed(reading, situation)
    return invited.for_mail(found, reading, situation.state) or invited.with_feedback(found, reading, situation.state)


def _as_parsed(reading: Reading, situation: Situation) -> Resolution:
    acts = [in_context(act, situation) for act in reading.acts]
    if not acts:
        return Resolution(requests=[Request(intent="unclear")])
    crisis = max(act.ranking.get("crisis", 0) for act in acts)
    told = [act.label for act in acts if act.label in DISTRESS and guard.is_sure(act) and not is_stray(act, acts)]
    distress = (
        "crisis" if crisis >= guard.NEEDED["crisis"] else "fraud" if "fraud" in told else "hardship" if told else None
    )
    is_reviewing = forms.is_reviewing(acts, situation)
    is_judged = situation.text is not None and distress != "crisis" and not is_reviewing
    if is_judged and (judging := texts.text_request(reading)):
        return Resolution(requests=[judging])

    written = {} if reading.language == situation.state.person.language else {"language": reading.language}
    if distress == "crisis" or (distress and written):
        found = Resolution(requests=[])
    elif is_reviewing:
        found = Resolution(requests=forms.review_answers(reading, acts, situation))
    elif written and not any(act.label == "set_language" for act in acts):
        found = Resolution(requests=[Request(intent="out_of_scope", variant="language", choices=written)])
    else:
        found = _answers([act for act in acts if act.label not in DISTRESS], reading, situation)
        found = _beside_distress(found) if distress else found
    comfort = [Request(intent=distress, words=reading.text, choices=written)] if distress else []
    return found.but(
        requests=[*comfort, *found.requests] or [Request(intent="unclear")],
        features=list(dict.fromkeys(chain(*(one.features for one in acts), *(one.features for one in found.requests)))),
        values=_values(acts, found.requests, situation) if situation.text is None else {},
        is_worrying=distress != "crisis" and crisis >= guard.WORRYING,
    )


def _values(acts: list[Act], requests: list[Request], situation: Situation) -> dict[str, Any]:
    now = {**situation.point, **situation.state.in_force.scenario}
    bounds = [one for act in acts for one in act.grounded if one.role in ("min", "max", *groups.OPERATORS)]
    changes = [change for request in requests for change in request.changes]
    return {one.feature or "": one.value for one in bounds} | changed_values(changes, situation.terms, now)


def _answers(acts: list[Act], reading: Reading, situation: Situation) -> Resolution:
    asking, facts, unanswered = sorted_out(acts, situation)
    requests: list[Request] = []
    remarks: list[Request] = []
    unused: list[str] = []
    for act in groups.with_shared_subject(asking[: 2 * MOST_REQUESTS], situation):
        own = _answer(act, situation)
        new = [one for one in own if not any(_is_the_same(one, earlier) for earlier in requests)]
        # Only one question back can be open.
        if len(requests) >= MOST_REQUESTS or (
            any(one.question for one in new) and any(one.question for one in requests)
        ):
            unanswered.append(act)
        else:
            requests += new[:MOST_REQUESTS]
            remarks += [one for one in new if _is_empty(one) and not (act.mentions and one.intent == "what_if")]
            unused += [] if own[0].intent in WORDS_PASSED_ON else _unused(act, own, situation)
    unused += [act.text for act in (*unanswered, *asking[2 * MOST_REQUESTS :])]

    requests = [one for one in requests if one not in remarks] or requests
    tried = [one.features for one in requests if one.intent in ("what_if", "limit_changes", "give_case")]
    told = [change for act in facts for change in corrections(act, situation) if change.feature not in chain(*tried)]
    offer = Request(intent="give_case", changes=told, features=[one.feature for one in told]) if told else None
    if contests := [one for one in requests if one.intent == "contest"]:  # the reviewer gets all that was told
        changes, offer = [*(change for one in contests for change in one.changes), *told], None
        requests = [
            *(one for one in requests if one not in contests),
            contests[0].but(words=reading.text, changes=changes),
        ]
    if any(one.limits and not one.question for one in requests):  # a limit has the advice given anew, and once
        requests = [one for one in requests if not _is_for_any_advice(one)]
        requests.sort(key=lambda one: one.intent == "what_to_change")  # so that any other advice is within the limit
    # An answer comes before "I don't know", and a question back comes last, so that a "yes" answers it.
    requests.sort(key=lambda one: (one.question is not None, one.intent == "out_of_scope"))
    return Resolution(requests=requests, unused=list(dict.fromkeys(unused)), offer=offer)


def _is_empty(request: Request) -> bool:
    """Whether it could only be answered by asking which detail is meant. Beside another, it was likelier a remark."""
    is_bare = request.variant in (None, "alone", "instead") and not (request.features or request.question)
    is_of_nothing = is_bare and not (request.changes or request.group or request.cases or "aim" in request.choices)
    return request.intent in ("what_if", "limit_changes") and is_of_nothing


def _is_for_any_advice(request: Request) -> bool:
    plain = Request(intent="what_to_change")
    return request.intent == "more_realistic" or request.but(outcome=None) in (plain, plain.but(variant="others"))


def _answer(act: Act, situation: Situation) -> list[Request]:
    if request := forms.form_answer(act, situation):
        return [request]
    if answer := operators_answer(act, situation):
        return [Request(intent="operator_answer", words=answer.text, choices={"question": answer.questions[0]})]
    return requests_of(act, situation)


def _unused(act: Act, requests: list[Request], situation: Situation) -> Iterator[str]:
    held = [own for one in requests for own in (one, *(one.question.answers.values() if one.question else ()))]
    valued = {name for one in held for name in (*one.limits, *one.directions)}
    valued |= {own.feature for one in held for own in (*one.changes, *one.group)}
    named = valued | {name for one in held for name in one.features}
    for one in act.mentions:
        is_used = {own.feature for own in (one, *one.rivals)} & (valued if one.is_number else named)
        is_no_amount = one.value is None and not one.is_number and any(map(str.isdecimal, one.words))
        is_told_unknown = requests[0].intent in NAME_WHAT_THEY_HAVE and not (act.features or one.is_number)
        is_told_unknown |= one.words in requests[0].choices.get("unknown", ())
        if one.role == "old":
            yield from [one.words] if is_no_amount else []
        elif requests[0].changes and one.role == "name" and one.evidence == "words" and one.feature not in valued:
            yield from [one.words] if requests[0].intent == "what_if" and not requests[0].is_about_many else []
        elif not (is_used and one.evidence != "clash") and not is_told_unknown:
            yield from [one.words] if one.is_number or not one.feature else []
    only_quotes = situation.state.is_theirs and requests[0].intent not in TAKE_NUMBERS  # "why 47 more than others?"
    yield from () if only_quotes or requests[0].intent in ("set_requirements", "set_context") else act.loose


def _is_the_same(one: Request, other: Request) -> bool:
    figures = {"statistic": one.choices.get("statistic")}, {"statistic": other.choices.get("statistic")}
    return one.but(outcome=None, choices=figures[0]) == other.but(outcome=None, choices=figures[1])


def _beside_distress(found: Resolution) -> Resolution:
    """Plain questions are still answered. The offer of a person is the only one that is open."""
    asked_back = [words for one in found.requests if one.question for words in one.question.words]
    talk = ("unclear", "small_talk", "out_of_scope", "help", "give_case", "affirm", "deny", "skip")
    plain = [one for one in found.requests if not one.question and one.intent not in talk]
    return Resolution(requests=plain, unused=[*found.unused, *asked_back] if plain else [])


def miss_in(reading: Reading, resolution: Resolution) -> str | None:
    """Name what went wrong, as `TurnRow.not_understood` does."""
    intents = [one.intent for one in resolution.requests]
    if {"notify_me", "feedback"} & {*intents}:  # an address or a comment is never listed
        return None
    if missed := next((one for one in intents if one in invited.MISREAD), None):
        return missed
    asking = [act for act in reading.acts if act.label not in ("fact", "correction", "contest")]
    is_unknown = any(not (one.feature or one.rivals or one.is_number) for act in asking for one in act.mentions)
    return "unknown_word" if is_unknown else None
