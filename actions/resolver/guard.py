"""How sure a reading has to be: the more a mistake would cost, the surer. The parser's confidences are calibrated."""

from actions.requests.reading import Act, Mention
from actions.requests.request import Question, Request

USUAL = 0.55
NEEDED = {
    "what_if": 0.45,  # it changes nothing, and its reply shows how it was read
    "ask_operator": 0.45,  # its reply claims nothing
    "hardship": 0.7,
    "fraud": 0.6,
    "limit_changes": 0.65,
    "lift_limit": 0.7,
    "fact": 0.75,
    "correction": 0.75,
    "affirm": 0.75,
    "start_over": 0.8,
    "withdraw": 0.8,
    "crisis": 0.5,
    "erase_me": 0.85,
}
WORTH_ASKING = 0.4
"""From here, an act with consequences is offered for a yes. Below, the message is unclear."""
CONFIRMED = ("limit_changes", "lift_limit", "fact", "correction", "start_over", "withdraw", "erase_me")
TOLD_OF_THE_MODEL = ("why", "how_it_works", "decision", "what_to_change", "how_much", "feature_effect", "show_case")
POINTING = 9
"""A limit of more words than this, in which no detail is found, may name one that was missed and not mean "that"."""
AMID_TALK = 0.75
"""What is needed in a letter, of words that neither end in a question mark nor name a detail."""
WORTH_SUGGESTING = 0.12
WORRYING = 0.1
"""From this chance of a crisis, the answer has no chart, and a line with the way to help."""
SURE_OF_A_ROLE = 0.6
SURE_OF_A_LANGUAGE = 0.9
OPERATORS_ANSWER = {"ask_operator": 0.52, "beyond the model": 0.62, "unsure": 0.75, "any": 0.92}
"""The likeness to one of the operator's questions that is enough, by what else the act may be."""

ALIKE = (
    {"why", "how_it_works", "more_detail"},
    {"why", "decision", "how_close"},
    {"decision", "score"},
    {"feature_effect", "evidence"},
    {"what_to_change", "how_much"},
    {"how_reliable", "mistakes"},
    {"fact", "correction"},
    {"contest", "correction"},
    {"contest", "upset"},
    {"why", "upset"},
    {"hardship", "fraud", "crisis"},
    {"go_back", "undo_what_if", "lift_limit"},
    {"download", "in_writing", "my_data"},
    {"how_review", "what_next"},
    {"how_review", "contest"},
    {"ask_operator", "out_of_scope"},
    {"affirm", "thanks"},
    {"greeting", "thanks", "bye", "chat", "upset", "talk", "feedback"},
)
"""The answer to one label of a set serves a message that lies between them, so their confidences add up."""


def confidence(act: Act) -> float:
    """The chance of another topic counts twice where no word ties the act to the decision."""
    sets = [{act.label}, *(labels for labels in ALIKE if act.label in labels)]
    is_adrift = not (act.features or act.outcome or act.cases) and act.label in TOLD_OF_THE_MODEL
    elsewhere = (act.ranking.get("out_of_scope", 0) + act.ranking.get("ask_operator", 0)) * is_adrift
    return max(sum(act.ranking.get(label, 0) for label in labels) for labels in sets) - elsewhere


def is_sure(act: Act) -> bool:
    return confidence(act) >= NEEDED.get(act.label, USUAL)


def is_understood(act: Act) -> bool:
    return is_sure(act) or (act.label in CONFIRMED and confidence(act) >= WORTH_ASKING)


def guarded(request: Request, act: Act) -> Request:
    """The request itself, or the question whether it was meant."""
    if request.question or act.label not in CONFIRMED or request.intent in ("contest", "unclear"):
        return request
    least = 0 if act.label == "lift_limit" and len(act.grounded) == 1 else SURE_OF_A_ROLE  # any role lifts it
    is_plain = all(one.confidence >= least and _is_evident(one, act) for one in act.grounded)
    is_plain &= act.label != "limit_changes" or bool(act.mentions or act.options) or len(act.text.split()) <= POINTING
    is_empty = request.intent == "limit_changes" and not (request.limits or request.variant)
    return request if is_empty or (is_sure(act) and is_plain) else to_be_confirmed(request)


def _is_evident(mention: Mention, act: Act) -> bool:
    is_only_implied = act.label == "fact" and mention.evidence == "meaning" and not mention.is_number
    is_only_asked = mention.role == "name" and act.text.rstrip().endswith("?")
    return mention.evidence != "size" and not (is_only_implied or is_only_asked)


def to_be_confirmed(request: Request) -> Request:
    return request.asking(Question(kind="confirm", answers={"yes": request}))
