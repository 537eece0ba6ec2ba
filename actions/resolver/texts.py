"""On a system that decides on texts: tells a text to be judged from a question about its words."""

from itertools import pairwise

from actions.dialogue.situation import Situation
from actions.requests.reading import Clause, Reading
from actions.requests.request import Change, Question, Request
from actions.resolver.labels import CLEAR, OFF_TOPIC, UNCLEAR, Labelled
from actions.resolver.limits import FIXED
from actions.resolver.options import named_options
from actions.resolver.spans import Spans
from explain_engine.text.pieces import words

ABOUT_WORDS = ("feature_effect", "what_if", "limit_changes")
ABOUT_THE_CASE = ("why", "what_to_change", "decision", "contest", "how_it_works", "how_reliable")
MOST_OTHER_WORDS = 3
NO_QUESTIONS = ("give_case", OFF_TOPIC, UNCLEAR, "other_language")
LONGEST_QUESTION = 14
"""In words. A longer message is a text, however much it sounds like a question, unless it is about the case's words."""
SHORT = 6
VERY_SURE = 0.8


def about_its_words(heard: Labelled, situation: Situation) -> Labelled:
    """Rasa does not know the case's words, so "what if I delete ringtones" may sound like another topic to it."""
    if heard.label in ABOUT_WORDS or not _names_its_words(heard.clause, situation):
        return heard
    likely = [label for label in heard.guesses if label in ABOUT_WORDS]
    goes_on = situation.state.topic == "what_if" and heard.clause.length <= SHORT and heard.confidence < CLEAR
    return heard.but(likely[0]) if likely else heard.but("what_if") if goes_on else heard


def text_request(reading: Reading, whole: Labelled, parts: list[Labelled], situation: Situation) -> Request | None:
    """The request to judge the message, if it is a text and no question."""
    clause, is_awaited = whole.clause, situation.state.asking is not None and situation.state.form is None
    if reading.marked_text:
        return Request(intent="give_case", variant="part_of_text", words=reading.marked_text)
    if any(_is_about_the_case(one, situation) for one in (whole, *parts[-1:])):
        return None
    is_sure = whole.confidence >= VERY_SURE
    if whole.label in NO_QUESTIONS:
        asks_to_paste = whole.label == "give_case" and is_sure and clause.length <= SHORT
        is_text = not asks_to_paste and (is_awaited or clause.length > 3)
    elif whole.label in ("hardship", "fraud"):  # spam tells of both
        is_text = whole.confidence < CLEAR
    else:
        is_text = clause.length > LONGEST_QUESTION or (not is_sure and (is_awaited or clause.length > SHORT + 2))
    return Request(intent="give_case", variant="text", words=clause.text) if is_text else None


def _is_about_the_case(heard: Labelled, situation: Situation) -> bool:
    if heard.label in ABOUT_WORDS:
        return _names_its_words(heard.clause, situation)
    is_plain = len(heard.clause.content) <= MOST_OTHER_WORDS and "question" in heard.clause.cues
    return bool(situation.text) and is_plain and heard.label in ABOUT_THE_CASE and heard.confidence >= CLEAR


def _names_its_words(clause: Clause, situation: Situation) -> bool:
    named, own = set(clause.quoted or clause.content), _spellings(situation).keys()
    return bool(named & own) and len(named - own) <= MOST_OTHER_WORDS and not _is_much_the_same(clause, situation)


def _is_much_the_same(clause: Clause, situation: Situation) -> bool:
    """As the case's own text with a word or two changed, which is a new text."""
    typed = [key for key, *_ in words(clause.text)]
    pairs = set(pairwise(key for key, *_ in words(situation.text or "")))
    return not clause.quoted and sum(pair in pairs for pair in pairwise(typed)) > len(typed) / 2


def word_request(heard: Labelled, spans: Spans, situation: Situation) -> Request:
    clause, label = heard.clause, heard.label
    request, names = Request(intent=label), _named(clause, situation)
    spans.pass_over(*(one for one in spans.mentions if not one.is_number or one.words.lower() in map(str.lower, names)))
    if label == "limit_changes" and clause.stance == "free" and not names:
        lift = request.but(variant="lift_all")
        return lift if heard.is_clear else lift.asking(Question(kind="confirm", answers={"yes": lift}))
    points_at_advice = label == "limit_changes" or (label == "what_if" and clause.cues & {"that", "those"})
    if clause.options or (not names and not clause.quoted and situation.advice and points_at_advice):
        ways = named_options(spans, situation)
        if isinstance(ways, Question):
            return request.asking(ways)
        names = [word for way in ways for word in way]
        names = names[:1] if label == "limit_changes" and not clause.options and "those" not in clause.cues else names
    if label == "what_if":
        changes = [Change(feature=word, set=False) for word in names]
        return request.but(
            features=names, changes=changes, variant="alone" if clause.cues & {"alone", "instead"} else None
        )
    limit = None if clause.stance == "free" else FIXED
    return request.but(features=names, limits=dict.fromkeys(names, limit) if label == "limit_changes" else {})


def absent_words(clause: Clause, situation: Situation) -> list[str]:
    spelt = _spellings(situation)
    return [word for word in clause.quoted if word not in spelt]


def _named(clause: Clause, situation: Situation) -> list[str]:
    spelt = _spellings(situation)
    keys = [name.lower() for one in clause.mentions for name in one.features] or clause.quoted or clause.content
    return [spelt[key] for key in dict.fromkeys(keys) if key in spelt]


def _spellings(situation: Situation) -> dict[str, str]:
    """The case's words in lower case, each as the text first has it."""
    text = situation.text or ""
    return {key: text[start:end] for key, start, end in reversed(words(text))}
