"""The one function that decides what a message asks. Each act and span is used, asked about, or named as unused."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

from actions.dialogue.situation import Situation
from actions.dialogue.values import changed_values
from actions.requests.reading import Act, Reading
from actions.requests.request import DISTRESS, Request, Resolution
from actions.resolver import forms, groups, guard, texts
from actions.resolver.changes import corrections
from actions.resolver.context import in_context, operators_answer
from actions.resolver.requests import requests_of

MOST_REQUESTS = 6
PADDING = ("talk", "pasted", "chat", "greeting", "thanks", "feedback", "affirm", "deny", "skip", "bye", "upset")
"""Beside a question these get no answer of their own. Without one, the last in this order does."""
ABOUT_DETAILS = ("what_if", "feature_effect", "define", "what_to_change", "limit_changes", "correction")
WORDS_PASSED_ON = (*DISTRESS, "contest", "erase_me")


def resolve(reading: Reading, situation: Situation) -> Resolution:
    acts = [in_context(act, situation) for act in reading.acts]
    crisis = max((act.ranking.get("crisis", 0) for act in acts), default=0)
    told = [act.label for act in acts if act.label in DISTRESS[1:] and guard.is_sure(act)]
    distress = "crisis" if crisis >= guard.NEEDED["crisis"] else min(told, key=DISTRESS.index, default=None)
    is_reviewing = situation.state.awaiting in ("dispute", "confirmation")
    if not acts:
        return Resolution(requests=[Request(intent="unclear")])
    is_judged = situation.text is not None and distress != "crisis" and not is_reviewing
    if is_judged and (judging := texts.text_request(reading)):
        return Resolution(requests=[judging])

    written = {} if reading.language == situation.state.person.language else {"language": reading.language}
    comfort = [Request(intent=distress, words=reading.text, choices=written)] if distress else []
    if is_reviewing and distress != "crisis":
        answers = forms.review_answers(reading, acts, situation)
        found = Resolution(requests=answers or ([] if distress else [Request(intent="unclear")]))
    elif distress == "crisis" or (distress and written):
        found = Resolution(requests=[])
    elif written and not any(act.label == "set_language" for act in acts):
        found = Resolution(requests=[Request(intent="out_of_scope", variant="language", choices=written)])
    else:
        found = _each_act([act for act in acts if act.label not in DISTRESS] if distress else acts, reading, situation)
        found = _beside_distress(found) if distress else found
    values: dict[str, object] = {}
    for request in (one for one in found.requests if situation.text is None):
        values |= changed_values(
            request.changes, situation.terms, {**situation.point, **situation.state.in_force.scenario}
        )
    return found.but(
        requests=[*comfort, *found.requests],
        features=list(dict.fromkeys(chain(*(one.features for one in acts), *(one.features for one in found.requests)))),
        values={one.feature: one.value for act in acts for one in act.grounded if _is_a_bound(one.role)} | values,
        is_worrying=not distress and crisis >= guard.WORRYING,
    )


def _is_a_bound(role: str) -> bool:
    return role in ("min", "max", *groups.OPERATORS)


def _each_act(acts: list[Act], reading: Reading, situation: Situation) -> Resolution:
    asking, facts, unused = _sorted_out(_merged(acts), situation)
    requests: list[Request] = []
    for act in groups.with_shared_subject(asking, situation):
        # "That" is the detail that was spoken of last.
        before = [
            one.features for one in acts if one.features and reading.text.find(one.text) < reading.text.find(act.text)
        ]
        state = situation.state
        if before:
            state = state.model_copy(update={"discussed": state.discussed.model_copy(update={"features": before[-1]})})
        own = _answer(act, replace(situation, state=state))
        unused += [] if own[0].intent in WORDS_PASSED_ON else _unused(act, own)
        own = [one.but(words=reading.text) if one.intent == "contest" else one for one in own]
        requests += [one for one in own if not any(_is_the_same(one, earlier) for earlier in requests)]
    told = [change for act in facts for change in corrections(act, situation)]
    if contest := next((one for one in requests if one.intent == "contest"), None):
        requests = [*(one for one in requests if one is not contest), contest.but(changes=[*contest.changes, *told])]
        told = []
    # Only one question back can be open, and it comes last, so that a "yes" answers it.
    requests.sort(key=lambda one: one.question is not None)
    while len(requests) > MOST_REQUESTS or sum(one.question is not None for one in requests) > 1:
        dropped = requests.pop()
        unused += dropped.question.words if dropped.question else [asking[-1].text]
    supposed = {
        name for one in requests if one.intent in ("what_if", "limit_changes", "give_case") for name in one.features
    }
    told = [change for change in told if change.feature not in supposed]
    offer = Request(intent="give_case", changes=told, features=[one.feature for one in told]) if told else None
    return Resolution(requests=requests, unused=list(dict.fromkeys(unused)), offer=offer)


def _merged(acts: list[Act]) -> list[Act]:
    """Values or limits that follow each other are one request."""
    merged: list[Act] = []
    for act in acts:
        last = merged[-1] if merged else None
        kinds = {act.label, last.label} if last else set()
        is_one = kinds in ({"limit_changes"}, {"fact"}, {"correction"}, {"fact", "correction"})
        is_one &= bool(last and guard.is_understood(act) and guard.is_understood(last))
        # So is a question that goes on with no detail of its own.
        is_one |= bool(last and len(kinds) == 1 and act.label in ABOUT_DETAILS and not (act.mentions and last.mentions))
        if last and is_one:
            both = {
                name: getattr(last, name) + getattr(act, name) for name in ("mentions", "options", "cases", "loose")
            }
            lead = max(last, act, key=lambda one: (one.label == "correction", guard.confidence(one)))
            merged[-1] = replace(lead, text=f"{last.text} {act.text}", tags=last.tags | act.tags, **both)
        else:
            merged.append(act)
    return merged


def _sorted_out(acts: list[Act], situation: Situation) -> tuple[list[Act], list[Act], list[str]]:
    """Those to answer, the facts that are told in passing, and the words of those that get no answer."""
    padding = [one for one in PADDING if one not in ("affirm", "deny") or situation.state.awaiting == "nothing"]
    meant = [act for act in acts if act.label not in padding or operators_answer(act, situation)]
    sure = [act for act in meant if guard.is_understood(act) and act.label != "out_of_scope"]
    facts = [act for act in sure if act.label == "fact"]
    told = {name for act in facts for name in act.features}
    if told and (not situation.point or len(told) >= situation.feature_count / 2):  # they are the case itself
        whole = replace(facts[0], mentions=tuple(one for act in facts for one in act.mentions), ranking={"fact": 1})
        return [whole, *(act for act in sure if act not in facts and act.label != "decision")], [], []
    facts += [act for act in sure if act.label == "correction" and any(one.label == "contest" for one in sure)]
    questions = [act for act in sure if act not in facts]
    if questions and any(act.label == "out_of_scope" for act in meant) and all(map(_is_bare, questions)):
        questions = []  # in "my card was declined. Why?" the question is about the card
    if questions:
        left = [act for act in meant if act not in sure and act.label not in ("fact", *DISTRESS)]
        return questions, facts, [act.text for act in left if "?" in act.text or not _is_bare(act)]
    others = [act for act in meant if act.label == "out_of_scope"] or [act for act in facts if act.grounded] or meant
    return others[:1] or sorted(acts, key=lambda act: PADDING.index(act.label))[-1:], [], []


def _is_bare(act: Act) -> bool:
    return not (act.mentions or act.outcome or act.cases) and len(act.text.split()) <= 5


def _answer(act: Act, situation: Situation) -> list[Request]:
    if request := forms.form_answer(act, situation):
        return [request]
    if answer := operators_answer(act, situation):
        return [Request(intent="operator_answer", words=answer.text, choices={"question": answer.questions[0]})]
    return requests_of(act, situation)


def _unused(act: Act, requests: list[Request]) -> Iterator[str]:
    held = [own for one in requests for own in (one, *(one.question.answers.values() if one.question else ()))]
    valued = {name for one in held for name in (*one.limits, *one.directions)}
    valued |= {own.feature for one in held for own in (*one.changes, *one.group)}
    named = valued | {name for one in held for name in one.features}
    for one in act.mentions:
        is_used = {own.feature for own in (one, *one.rivals)} & (valued if one.is_number else named)
        is_told_unknown = requests[0].intent in ("feature_effect", "define") and not (act.features or one.is_number)
        if not (is_used and one.evidence != "clash") and one.role != "old" and not is_told_unknown:
            yield from [one.words] if one.is_number or not one.feature else []
    yield from act.loose if requests[0].intent not in ("set_requirements", "set_context") else ()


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
    if missed := next((one for one in intents if one in ("unclear", "out_of_scope")), None):
        return missed
    asking = [act for act in reading.acts if act.label not in ("fact", "correction", "contest")]
    is_unknown = any(not (one.feature or one.rivals or one.is_number) for act in asking for one in act.mentions)
    return "unknown_word" if is_unknown else None
