"""The one function that decides what a message asks."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from actions.dialogue.situation import Situation
from actions.requests.reading import Labels, Reading
from actions.requests.request import ABOUT_THE_TABLE, DISTRESS, REFINEMENTS, Request, Resolution
from actions.resolver import forms, groups, texts
from actions.resolver.labels import CLEAR, OF_A_NAMED_CASE, OFF_TOPIC, UNCLEAR, Labelled, labelled
from actions.resolver.languages import with_language
from actions.resolver.requests import VARIANTS, VERY_CLEAR, resolve_clause, unused_in

MOST_REQUESTS = 6
LIKELY, CERTAIN = 0.5, 0.95
STATEMENTS = ("give_case", "limit_changes", "what_if", "set_context", "set_requirements", "erase_me", "withdraw_review")
"""The labels that ask for something even where the clause is worded as no question, order or wish."""
WISHES = (*ABOUT_THE_TABLE, "in_writing", "download")
"""And those that do so if they are certain."""
ABOUT_A_CASE = (
    "decision",
    "why",
    "what_if",
    "what_to_change",
    "feature_effect",
    "show_case",
    "mistakes",
    "how_reliable",
)
FILLERS = ("small_talk", "affirm", "deny", "skip")
GIVE_THE_OUTCOME = ("give_case", "what_if")
FORMS: dict[str | None, Callable[[Labelled, Situation], Resolution | None]] = {
    "context_form": forms.context_answer,
    "details_form": forms.detail_answer,
}


def resolve(reading: Reading, labels: Sequence[Labels], situation: Situation) -> Resolution:
    """`labels` has Rasa's findings for each of `reading.clauses`."""
    return with_language(_resolved(reading, labels, situation), reading, situation)


def _resolved(reading: Reading, labels: Sequence[Labels], situation: Situation) -> Resolution:
    whole, parts = labelled(reading.whole, labels[0], situation), []
    moment = situation
    for clause, own in zip(reading.parts, _with_roles_of_the_whole(reading, labels), strict=True):
        parts.append(labelled(clause, own, moment))
        moment = _after(parts[-1], moment)
    distress = _gravest_distress(whole, parts)

    if situation.text is not None and distress != "crisis" and situation.state.form != "review_form":
        whole, *parts = (texts.about_its_words(one, situation) for one in (whole, *parts))
        if request := texts.text_request(reading, whole, parts, situation):
            return Resolution(requests=[request])
        distress = distress if whole.label in DISTRESS else None
    found = [Resolution(requests=[Request(intent=distress, words=whole.clause.text)])] if distress else []
    if situation.state.awaiting in ("dispute", "confirmation"):
        answers = forms.review_answers(whole, parts, situation)
        found += answers[:1] if distress == "crisis" else answers  # the asides come last
    elif distress:
        found += _beside_distress(distress, whole, parts, situation)
    else:
        answer = None if _passes_the_form_by(whole, parts, situation) else answer_to_a_form(whole, situation)
        found += [answer] if answer else _each_question(whole, parts, situation)
    return _joined(found, [reading.unread] if reading.unread and len(found) > 1 else [])


def _with_roles_of_the_whole(reading: Reading, labels: Sequence[Labels]) -> Sequence[Labels]:
    """Only the whole message shows that "my friend got 11000" is there to be compared with."""
    roles = [labels[0].roles.get(one.place) for one in reading.whole.mentions]
    if len(roles) != sum(len(part.mentions) for part in reading.parts):
        return labels[1:]
    in_order = iter(roles)
    return [
        replace(own, roles=own.roles | {one.place: role for one in part.mentions if (role := next(in_order))})
        for part, own in zip(reading.parts, labels[1:], strict=True)
    ]


def _gravest_distress(whole: Labelled, parts: list[Labelled]) -> str | None:
    """One clause is enough, unless it is unsure and the whole is plainly about something else."""
    is_otherwise = whole.label not in DISTRESS and whole.confidence >= CLEAR
    needed = (VERY_CLEAR if whole.label == OFF_TOPIC else LIKELY) if is_otherwise else 0
    told = [one.label for one in parts if one.label == "crisis" or one.confidence >= needed]
    return next((kind for kind in DISTRESS if kind in (whole.label, *told)), None)


def _passes_the_form_by(whole: Labelled, parts: list[Labelled], situation: Situation) -> bool:
    """Asked which case is meant, "take application 12. Explain its decision" does more than name one."""
    asks = any(one.label in ABOUT_A_CASE and _asks(one) for one in parts)
    return situation.state.form == "context_form" and whole.label == UNCLEAR and bool(whole.clause.cases) and asks


def answer_to_a_form(heard: Labelled, situation: Situation) -> Resolution | None:
    form = FORMS.get(situation.state.form) if situation.state.awaiting != "proposal" else None
    return forms.offered_answer(heard, situation) or (form(heard, situation) if form else None)


def _each_question(whole: Labelled, parts: list[Labelled], situation: Situation) -> list[Resolution]:
    if groups.is_about_many(whole, situation) and (about_many := _each_about_many(whole, parts, situation)):
        return about_many
    asking = [one for one in parts if _asks(one) and not _is_background(one, parts, situation)]
    asking = [one for at, one in enumerate(asking) if not (at and _is_a_tag(one))]
    asking = [one for at, one in enumerate(asking) if not _is_echoed(one, asking[at + 1 :], whole)]
    asking = [one for one in asking if not one.refuses_advice] or asking[:1]  # "no way, I can't do option 2"
    if whole.label == OFF_TOPIC:
        # In "my card was declined. Why?" the question is about the card.
        asking = [one for one in asking if one.label == OFF_TOPIC or _stands_alone(one, whole)]
        asking = asking if len({one.label for one in asking}) > 1 else []
    understood = [one for one in asking if one.label != UNCLEAR]
    if not understood or (len(asking) == 1 and not _is_better_alone(asking[0], whole)):
        return [_costly_only_if_plain(whole, situation)]

    found, previous = [], None
    for part in parts:
        if part not in understood:
            unused = [part.clause.text] if part in asking else unused_in(part.clause, situation)
            found.append(Resolution(requests=[], unused=unused))
        elif not (part.label == "decision" and previous in GIVE_THE_OUTCOME and not part.clause.cases):
            found.append(resolve_clause(_on_the_case_named(part, parts), situation))
            situation, previous = _after(part, situation), part.label
    return found


def _each_about_many(whole: Labelled, parts: list[Labelled], situation: Situation) -> list[Resolution]:
    """Empty if the message asks nothing of a group after all."""
    heard = [(one, groups.as_about_many(one, situation)) for one in parts]
    asking = [
        (one, meant)
        for one, meant in heard
        if (groups.is_a_question(one, meant) if meant else "asking" in one.clause.cues and _asks(one))
    ]
    if len(asking) < 2:
        alone = next((meant for one, meant in asking if one.confidence >= CLEAR), None)
        meant = alone or groups.as_about_many(whole, situation) or next((meant for _, meant in asking), None)
        return [resolve_clause(replace(meant, clause=whole.clause), situation)] if meant else []
    found, source = [], whole.clause
    has_several = sum(groups.has_a_subject(one.clause) for one, _ in asking) > 1
    first = next((one.clause for one in parts if "them" in one.clause.cues or groups.has_a_subject(one.clause)), source)
    for part, meant in asking:
        if has_several and groups.has_a_subject(part.clause):
            source = first = part.clause
        if meant and not ("mine" in part.clause.cues and situation.point):
            found.append(resolve_clause(groups.with_subject_of(meant, source, goes_on="them" in first.cues), situation))
            moved_on = {"asked_of_many": found[-1].requests[0]} if has_several else {}
            situation = replace(situation, state=situation.state.model_copy(update=moved_on))
        elif part.label == UNCLEAR:
            found.append(Resolution(requests=[], unused=[part.clause.text]))
        else:
            found.append(resolve_clause(part, situation))
    return found if any(one.requests for one in found) else []


def _on_the_case_named(part: Labelled, parts: list[Labelled]) -> Labelled:
    """In "show application 12, and was it right?" the second question is about that case too."""
    earlier = [one.clause.cases for one in parts[: parts.index(part)] if one.clause.cases]
    if part.clause.cases or not earlier or "mine" in part.clause.cues or part.label not in ABOUT_A_CASE:
        return part
    clause = part.clause.model_copy(update={"cases": earlier[-1][-1:]})
    return replace(part, clause=clause, label=OF_A_NAMED_CASE.get(part.label, part.label))


def _asks(part: Labelled) -> bool:
    cues = part.clause.cues
    if part.label in FILLERS:
        return False
    if part.label == UNCLEAR:
        return "question" in cues and part.clause.length > 2
    names_a_feature = any(not one.is_number for one in part.clause.mentions)
    is_about_it = (
        names_a_feature and part.label != OFF_TOPIC and (part.label == "contest" or part.confidence >= CERTAIN)
    )
    is_a_wish = part.label in WISHES or (bool(part.clause.cases) and part.label in ABOUT_A_CASE)
    is_about_it |= is_a_wish and part.confidence >= CERTAIN
    return "asking" in cues or ((part.label in STATEMENTS or is_about_it) and part.confidence >= CLEAR)


def _is_a_tag(part: Labelled) -> bool:
    """As "is that it?" at the end of another question."""
    return part.label in REFINEMENTS and "question" in part.clause.cues and "points_back" in part.clause.cues


def _is_echoed(part: Labelled, later: list[Labelled], whole: Labelled) -> bool:
    """As the first part of "200 DM in an account? I can't afford that", which quotes the advice to refuse it."""
    is_refused = any(one.label == "limit_changes" and not one.clause.mentions for one in later)
    return part.label == "what_if" and whole.label == "limit_changes" and is_refused


def _is_background(part: Labelled, parts: list[Labelled], situation: Situation) -> bool:
    """Beside a question, a statement counts only if it plainly changes something: not "I have two children"."""
    clause = part.clause
    if "asking" in clause.cues:
        return False
    if part.label == "limit_changes":  # "I really need the money", before there is any advice to turn down
        state = situation.state
        return not (clause.mentions or clause.options or situation.advice or state.limits or state.features)
    if part.label != "give_case":
        return False
    supposed = {(*one.features, one.value) for own in parts if own.label == "what_if" for one in own.clause.mentions}
    if clause.mentions and {(*one.features, one.value) for one in clause.mentions} <= supposed:
        return True  # "I am about to inherit a house. With that house, would it pass?"
    request = resolve_clause(part, situation).requests[0]
    is_new = any(change.set != situation.point.get(change.feature) for change in request.changes)
    return request.intent != "give_case" or not is_new


def _stands_alone(part: Labelled, whole: Labelled) -> bool:
    """Surely about the decision, whatever else the message speaks of."""
    clause = part.clause
    if part.label in ("give_case", "limit_changes") and whole.confidence > part.confidence:
        return False  # "keep my savings account open, but cancel my card"
    names_it = bool(clause.outcome or clause.mentions or clause.length > 4)
    return part.confidence >= VERY_CLEAR and names_it and "that" not in clause.cues


def _is_better_alone(part: Labelled, whole: Labelled) -> bool:
    """Whether the one question of a longer message is to be read without the talk around it."""
    is_swayed = whole.label in (UNCLEAR, *FILLERS) or (whole.label != part.label and part.confidence > whole.confidence)
    has_its_own = whole.label == part.label and any(one.value is not None for one in part.clause.mentions)
    return (is_swayed or has_its_own) and OFF_TOPIC not in whole.guesses and part.label != OFF_TOPIC


def _costly_only_if_plain(heard: Labelled, situation: Situation) -> Resolution:
    """A yes carries out whatever was proposed, so it takes a clear reading too."""
    if heard.label == "affirm" and situation.state.awaiting == "proposal" and not heard.is_clear:
        return Resolution(requests=[Request(intent="deny" if "negated" in heard.clause.cues else UNCLEAR)])
    return resolve_clause(heard, situation)


def _beside_distress(distress: str, whole: Labelled, parts: list[Labelled], situation: Situation) -> list[Resolution]:
    """After a crisis nothing but a person is on offer. After other distress, plain questions are still answered."""
    found = []
    for part in parts or [whole]:
        is_asked = "asking" in part.clause.cues and part.label not in (*DISTRESS, *FILLERS, UNCLEAR, OFF_TOPIC)
        if part.label in ("what_to_change", "help", "what_next") and not (part.clause.outcome or part.clause.mentions):
            is_asked = False  # "what should I do?" is about their plight
        is_asked &= "fragment" not in part.clause.cues  # "47 months?!"
        is_asked |= part.label == "limit_changes" and part.confidence >= VERY_CLEAR and bool(part.clause.mentions)
        if is_asked and part.confidence >= CLEAR and (distress != "crisis" or part.label == "contest"):
            found.append(resolve_clause(part, situation))
        else:
            unused = [part.clause.text] if is_asked else unused_in(part.clause, situation)
            found.append(Resolution(requests=[], unused=unused))
    return found


def _after(part: Labelled, situation: Situation) -> Situation:
    """The situation of the next clause, whose "that" and "and …?" refer to this one."""
    features = [one.features[0] for one in part.clause.mentions if len(one.features) == 1]
    if not features and not _asks(part):
        return situation
    topic = VARIANTS.get(part.label, (part.label,))[0] if _asks(part) else situation.state.topic
    topic = "what_to_change" if topic == "limit_changes" else topic
    moved_on = {"topic": topic, "features": list(dict.fromkeys(features)) or situation.state.features}
    return replace(situation, state=situation.state.model_copy(update=moved_on))


def _joined(found: list[Resolution], unread: list[str]) -> Resolution:
    requests: list[Request] = []
    for request in (request for one in found for request in one.requests):
        if not any(request.but(outcome=None, choices={}) == one.but(outcome=None, choices={}) for one in requests):
            requests.append(request)
    # One plain clause settles what another leaves to be confirmed: "I don't want you to keep my data, delete it".
    plain = [one.but(words="", choices={}) for one in requests if one.question is None]
    requests = [
        one for one in requests if not one.question or one.but(question=None, words="", choices={}) not in plain
    ]
    # In "as for application 12, why?" the question opens the case itself.
    asked_of = [one.cases for one in requests if one.cases and one.intent != "set_context"]
    requests = [one for one in requests if one.intent != "set_context" or one.choices or one.cases not in asked_of]
    left_out = [name for one in requests[MOST_REQUESTS:] for name in (*one.cases, *one.features) or [one.intent]]
    return Resolution(
        requests=requests[:MOST_REQUESTS],
        unused=list(dict.fromkeys([*(words for one in found for words in one.unused), *left_out, *unread])),
        features=list(dict.fromkeys(name for one in found for name in one.features)),
        values={name: value for one in found for name, value in one.values.items()},
    )
