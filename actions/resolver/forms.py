"""What a message means while a form or a question back is waiting. None where it is no answer, but a question."""

from dataclasses import replace

from actions.dialogue.situation import Situation
from actions.requests.reading import Act, Reading
from actions.requests.request import DISTRESS, Request
from actions.resolver import guard
from actions.resolver.changes import corrections, with_changes
from actions.resolver.requests import requests_of

CONTEXT = ("system", "focus", "profile", "objective")
NO_QUESTIONS = ("set_context", "talk", "out_of_scope", "chat", "same_again", "fact", "correction", "affirm", "deny")
DISPUTES = ("contest", "correction", "fact", "talk", "upset", "out_of_scope", "chat", *DISTRESS)
"""What is told to the reviewer."""
DISPUTES_UNLESS_ASKED = ("compare", "feature_effect", "limit_changes", "show_case", "strengths", "decision")
REPLIES = ("affirm", "deny", "skip", "withdraw")
SURE_OF_AN_ASIDE = 0.85
"""Asked for a dispute, people state one. So with no question mark, anything less sure is taken for it."""
SHORT = 3


def form_answer(act: Act, situation: Situation) -> Request | None:
    state = situation.state
    is_no_question = act.label in NO_QUESTIONS or not guard.is_understood(act)
    is_a_fragment = is_no_question or (len(act.text.split()) <= SHORT and "?" not in act.text)
    is_a_choice = is_a_fragment or (len(act.text.split()) <= 2 * SHORT and "?" not in act.text)
    offered = {own.feature for one in act.mentions for own in (one, *one.rivals)} & state.awaited.offered.keys()
    if is_a_choice and len(offered) == 1 and not any(one.is_number for one in act.mentions):
        return state.awaited.offered[offered.pop() or ""]
    if state.awaiting == "context":
        return _context_answer(act, situation, is_a_choice)
    spelt = [one for one in act.grounded if one.words == act.text and one.evidence == "words" and one.value is not None]
    is_a_level = is_a_fragment and any(one.feature == state.awaited.asking for one in spelt)  # such as "some" or "good"
    if state.awaiting == "detail" and (is_no_question or is_a_level or act.label == "what_if"):
        stated = [replace(one, role="set") if one.role == "name" else one for one in act.grounded]
        request = with_changes(
            Request(intent="give_case", features=act.features), stated, situation, state.awaited.gathered
        )
        return request if request.changes or request.question else Request(intent="unclear")
    return None


def _context_answer(act: Act, situation: Situation, is_a_choice: bool) -> Request | None:
    asked, request = situation.state.awaited.asking, Request(intent="set_context", cases=list(act.cases))
    choices = {name: value for name, value in act.choices.items() if name in CONTEXT}
    is_an_id = len(act.text.split()) == 1 and (any(map(str.isdigit, act.text)) or act.label in ("talk", "out_of_scope"))
    if is_an_id and asked in ("focus", "case") and not choices:
        return request.but(cases=[act.text])
    is_free = all(one.role in ("name", "free", "set", "more", "less") for one in act.grounded)
    if asked == "actionable" and act.grounded and is_free and (is_a_choice or act.label == "limit_changes"):
        return request.but(variant="only", features=act.features)
    if (act.label in NO_QUESTIONS and (choices or act.cases)) or (
        asked in choices and "?" not in act.text and "many" not in act.tags
    ):
        return request.but(choices=choices)
    return Request(intent="unclear") if act.label == "set_context" else None


def is_reviewing(acts: list[Act], situation: Situation) -> bool:
    """Whether the review form takes the message. Once its request is sent, it takes only what is told."""
    if situation.state.awaited.asking != "addition":
        return situation.state.awaiting in ("dispute", "confirmation")
    is_told = any(_is_told(act, situation) for act in acts) and all(act.label != "withdraw" for act in acts)
    return is_told and situation.state.awaiting == "dispute" and situation.state.person.under_review


def review_answers(reading: Reading, acts: list[Act], situation: Situation) -> list[Request]:
    """The dispute, a yes or a no, and then whatever is asked beside it."""
    state = situation.state
    told = [act for act in acts if _is_told(act, situation)]
    replies = [act for act in acts if act.label in REPLIES and act not in told]
    asides = [act for act in acts if act not in (*told, *replies) and act.label not in ("greeting", "thanks")]
    answers = [request for act in asides for request in requests_of(act, situation)]
    labels, is_confirming = (
        {act.label.replace("withdraw", "deny") for act in replies},
        state.awaited.asking == "confirmation",
    )
    has_substance = any(act.label not in ("talk", "chat") or len(act.text.split()) > SHORT for act in told)
    is_a_yes = labels == {"affirm"} and any(map(guard.is_sure, replies))
    is_amended = any(act.label in ("correction", "fact") or "told" in act.tags for act in told)
    if "deny" in labels and not is_amended and (is_confirming or not has_substance):
        return [Request(intent="unclear" if "affirm" in labels else "deny"), *answers]
    if told and any(act.label not in DISTRESS for act in told) and (has_substance or not (replies or asides)):
        words = " ".join(act.text for act in acts if act not in asides) if asides else reading.text
        stating = [act for act in told if act.label in ("fact", "correction", "contest") and situation.point]
        changes = [change for act in stating for change in corrections(act, situation)]
        features = [name for act in told for name in act.features]
        yes = [Request(intent="affirm")] if is_a_yes and is_confirming and is_amended and not changes else []
        return [Request(intent="contest", words=words, changes=changes, features=features), *yes, *answers]
    if not replies:
        return answers
    return [Request(intent=("affirm" if is_a_yes else "unclear") if is_confirming else "skip"), *answers]


def _is_told(act: Act, situation: Situation) -> bool:
    is_stated, is_short = "?" not in act.text and not situation.state.unsent.asides, len(act.text.split()) <= SHORT
    if act.label in (*DISPUTES_UNLESS_ASKED, "same_again"):
        return is_stated
    is_first = is_stated and situation.state.awaiting == "dispute" and act.label not in (*REPLIES, "greeting", "thanks")
    is_unsure = not (guard.is_understood(act) or is_short) or (is_first and guard.confidence(act) < SURE_OF_AN_ASIDE)
    return act.label in DISPUTES or is_unsure
