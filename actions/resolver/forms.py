"""What a message means while a form or a question back is waiting. None where it is no answer, but a question."""

from dataclasses import replace
from typing import Literal

from actions.dialogue.situation import Situation
from actions.requests.request import DISTRESS, REFINEMENTS, Change, Request, Resolution
from actions.resolver.changes import take_changes
from actions.resolver.labels import CLEAR, OFF_TOPIC, OPERATOR_ANSWER, UNCLEAR, Labelled
from actions.resolver.requests import VERY_CLEAR, resolve_clause, unused_in
from actions.resolver.spans import Spans, features_of

CONTEXT = ("system", "focus", "profile", "objective")
NO_QUESTIONS = ("set_context", UNCLEAR, "skip", "affirm", "deny", OFF_TOPIC, "small_talk")
OF_THE_MODEL = ("how_reliable", "mistakes", "interactions")
NO_VALUES = (UNCLEAR, "give_case", OFF_TOPIC, "affirm", "deny", "what_if")
SHORT = 3
DISPUTES = ("contest", "give_case", UNCLEAR, OFF_TOPIC, "small_talk", "other_language", *DISTRESS)
"""Labels that are added to a dispute however they are worded."""
ORDERS = ("start_over", "erase_me", "download", "in_writing", "review_status", OPERATOR_ANSWER)
"""And those that never are."""
SPELLINGS = {"affirm": ("yes", "true"), "deny": ("no", "false", "none")}
"""Of levels in a table."""

Act = Literal["cancel", "send", "nothing_to_add", "ask_again", "aside", "words"]


def offered_answer(heard: Labelled, situation: Situation) -> Resolution | None:
    """After "which of these do you mean?", the name of one."""
    clause, offered = heard.clause, situation.state.offered
    named = [name for one in clause.mentions for name in one.features if name in offered and one.value is None]
    if len(named) != 1 or len(clause.mentions) > 1 or ("asking" in clause.cues and "fragment" not in clause.cues):
        return None
    return Resolution(requests=[offered[named[0]]], features=named)


def context_answer(heard: Labelled, situation: Situation) -> Resolution | None:
    clause, asked, label = heard.clause, situation.state.asking, heard.label
    spans, is_question = Spans(clause, situation), "question" in clause.cues
    has_digits = any(map(str.isdigit, clause.text))
    is_an_id = (asked in ("focus", "case") and has_digits) or (asked == "case" and label in (UNCLEAR, OFF_TOPIC))
    if is_an_id and clause.length == 1 and not clause.cases:
        return Resolution(requests=[Request(intent="set_context", cases=[clause.text])])
    if asked == "actionable" and spans.own() and not is_question and all(one.stance != "fixed" for one in spans.own()):
        spans.pass_over(*(one for one in spans.own() if not one.is_number))
        request = Request(intent="set_context", variant="only", features=spans.features())
        return Resolution(requests=[request], features=request.features, unused=spans.unused())
    if asked == "focus" and (label in OF_THE_MODEL or (label in ("ask_data", "what_if") and clause.mentions)):
        return None  # "overall accuracy" chooses no focus
    chooses = bool(clause.cases or clause.choices.keys() & CONTEXT)
    if (label in NO_QUESTIONS and chooses) or (asked in clause.choices and (not is_question or clause.length <= SHORT)):
        return resolve_clause(heard.but("set_context"), situation)
    unclear = Resolution(requests=[Request(intent=UNCLEAR)], unused=unused_in(clause, situation))
    return unclear if label in ("set_context", UNCLEAR) else None


def detail_answer(heard: Labelled, situation: Situation) -> Resolution | None:
    clause, label, term = heard.clause, heard.label, situation.terms.get(situation.state.asking or "")
    if term is None or "question" in clause.cues or label in ("start_over", "contest", "help", "go_back", *ORDERS):
        return None
    typed = clause.text.strip().lower()
    spelt = [level for level in term.levels if typed in (str(level).lower(), term.show(level).lower())]
    spelt = spelt or [level for level in term.levels if str(level).lower() in SPELLINGS.get(label, ())]
    if spelt:
        request = Request(intent="give_case", changes=[Change(feature=term.name, set=spelt[0])], features=[term.name])
        return Resolution(requests=[request], features=[term.name], values={term.name: spelt[0]})
    spans = Spans(clause, situation)
    own = [one for one in spans.own() if not situation.terms[one.features[0]].made_of]
    changes, question = take_changes(spans, own, situation, situation.state.gathered)
    request = Request(intent="give_case", changes=changes, features=features_of(own))
    if question:
        request = request.asking(question.but(answers={"yes": request}) if question.kind == "unusual" else question)
    elif not (changes and (clause.length <= SHORT + 1 or label in NO_VALUES or term.name in spans.values)):
        return Resolution(requests=[Request(intent=UNCLEAR)], unused=spans.unused()) if label in NO_VALUES else None
    unused = spans.unused(request.question)
    return Resolution(requests=[request], unused=unused, features=request.features, values=spans.values)


def review_answers(whole: Labelled, parts: list[Labelled], situation: Situation) -> list[Resolution]:
    """Asides are answered, and the rest is the dispute, a yes or a no."""
    acts = _without_padding([(_act(one, situation), one) for one in parts or [whole]], whole, situation)
    kinds = {act for act, _ in acts}
    answers = [resolve_clause(one, situation) for act, one in acts if act == "aside"]
    is_confirming = situation.state.asking == "confirmation"
    if "cancel" in kinds and acts[-1][0] == "send":  # "no, send it"
        intent = UNCLEAR
    elif _act(whole, situation) == "cancel" or ("cancel" in kinds and (is_confirming or "words" not in kinds)):
        intent = "deny"
    elif "words" in kinds:
        dispute = [one for act, one in acts if act != "aside"] if answers else [whole]
        return [*(resolve_clause(replace(one, label="contest"), situation) for one in dispute), *answers]
    elif "send" in kinds and "ask_again" not in kinds:
        intent = "affirm"
    elif kinds == {"aside"}:
        return answers
    else:
        intent = "skip" if "nothing_to_add" in kinds else UNCLEAR
    unused = [words for act, one in acts if act != "aside" for words in unused_in(one.clause, situation)]
    return [Resolution(requests=[Request(intent=intent)], unused=unused), *answers]


def _without_padding(
    acts: list[tuple[Act, Labelled]], whole: Labelled, situation: Situation
) -> list[tuple[Act, Labelled]]:
    """Leaves out the likes of "before I answer" beside a question, and of "no changes needed" beside a plain yes."""
    kinds = {act for act, _ in acts}
    is_a_yes = "send" in kinds and whole.label == "affirm" and whole.confidence >= VERY_CLEAR
    is_a_question = "aside" in kinds and _act(whole, situation) == "aside"

    def is_padding(heard: Labelled) -> bool:
        clause = heard.clause
        is_empty = not (clause.mentions or clause.cases or clause.dates) and heard.label not in ("contest", *DISTRESS)
        return is_empty and (is_a_yes or (is_a_question and clause.length <= SHORT + 1))

    return [(act, one) for act, one in acts if not (act == "words" and is_padding(one))]


def _act(heard: Labelled, situation: Situation) -> Act:
    clause, label, state = heard.clause, heard.label, situation.state
    is_confirming, is_short = state.asking == "confirmation", clause.length <= SHORT
    calls_off = label in ("deny", "withdraw_review") and (is_confirming or is_short or heard.confidence >= VERY_CLEAR)
    is_told = "asking" not in clause.cues or "fragment" in clause.cues  # "47 months?? I wrote 27"
    if label in DISTRESS or (is_told and any(one.value is not None for one in clause.mentions)):
        return "aside" if state.asides and label in ("what_if", "limit_changes") else "words"
    if is_confirming and calls_off and heard.ranking.get("affirm", 0) > heard.ranking.get(label, 0):
        return "ask_again"  # "yes, don't make me wait"
    if "cancelling" in clause.cues or calls_off:
        return "cancel"
    if is_confirming and label == "affirm":
        return "send" if heard.is_clear else "ask_again"
    if label in ("skip", "affirm") and (is_short or heard.confidence >= VERY_CLEAR):
        return "ask_again" if is_confirming else "nothing_to_add"
    if is_confirming and is_short and label in (UNCLEAR, "small_talk"):
        return "aside" if label == "small_talk" else "ask_again"
    is_sure = heard.confidence >= CLEAR
    follows_an_aside = state.asides > 0 or (label in REFINEMENTS and is_short)
    is_asked = "asking" in clause.cues or label in ORDERS or (follows_an_aside and is_sure)
    return "aside" if is_asked and label not in DISPUTES else "words"
