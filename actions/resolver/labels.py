"""From Rasa's ranking to the one label of a clause, in the light of the conversation."""

from dataclasses import dataclass, field, replace

from actions.dialogue.situation import Situation
from actions.requests.reading import Clause, Labels, Mention
from actions.requests.request import DISTRESS, REFINEMENTS
from actions.systems.description import AnswerDescription

UNCLEAR, OFF_TOPIC, OPERATOR_ANSWER = "unclear", "out_of_scope", "operator_answer"
SURE, CLEAR_LEAD = 0.35, 0.15
CLEAR = 0.6
"""The confidence that an act with consequences takes."""
OFF_TOPIC_DOUBT = 0.2
"""From this confidence in another topic, a question about the decision has to be clear as well."""
STRANGE_TERM = 0.03
"""And from this, a word that Askwhy cannot define belongs to that topic."""
CRISIS_FROM, DISTRESS_FROM = 0.25, 0.35
"""Lower than for any other label, since to miss one costs most."""
DISTRESS_IN_DOUBT = 0.2
"""And lower still where no other label is sure."""
WORTH_SUGGESTING = 0.15
WHEN_EXPECTED = 2
"""How much likelier a label is where the last reply invites it. Rasa labels the words alone."""
OVERLAPPING = (
    {"why", "how_it_works"},
    {"why", "more_detail"},
    {"why", "other_format"},
    {"affirm", "small_talk"},
    {"upset", "small_talk"},
    {"upset", "why"},
    {"upset", "contest"},
    {"give_case", "contest"},
    {"download", "in_writing"},
    {"deny", "refuse_advice"},
    {"deny", "withdraw_review"},
    {"limit_changes", "refuse_advice"},
    {"what_to_change", "how_much"},
    {"decision", "how_close"},
    {"decision", "why"},
    {"how_review", "what_next"},
    {"erase_me", "how_erasure"},
    {OFF_TOPIC, "ask_operator"},
    {"how_reliable", "mistakes"},
    {"feature_effect", "fairness"},
)
"""The answer to either label of a pair serves a message that lies between them: "what are the main factors?"."""
BEYOND_THE_MODEL = (UNCLEAR, OFF_TOPIC, "ask_operator", "who_decided", "what_next", "how_review", "how_erasure", "help")
RELATED, ALIKE, MUCH_ALIKE, THE_SAME = 0.52, 0.62, 0.75, 0.92
"""The likeness to an operator's question that is enough: for a question that only they can answer, for any other
label beyond the model, for an unsure one, and for any."""
OF_A_NAMED_CASE = {"how_it_works": "why", "ask_data": "decision", "how_reliable": "mistakes"}
FOR_ONES_OWN_CASE = {"mistakes": "how_reliable", "interactions": "why", "fairness": "feature_effect"}
"""What an analyst's question comes to when an applicant asks it."""
WITH_ROLES = (
    "decision",
    "give_case",
    "what_if",
    "limit_changes",
    "contest",
    "hardship",
    "fraud",
    "crisis",
    UNCLEAR,
    OFF_TOPIC,
)


@dataclass(frozen=True)
class Labelled:
    clause: Clause
    """With the role of each mention."""
    label: str
    confidence: float = 1
    guesses: tuple[str, ...] = ()
    """The labels that are worth offering, where none is sure."""
    answer: AnswerDescription | None = None
    """The operator's."""
    refuses_advice: bool = False
    """It turns down the advice as a whole, whatever else its words name."""
    ranking: dict[str, float] = field(default_factory=dict)
    is_about_many: bool = False

    @property
    def is_clear(self) -> bool:
        """Clear enough to act on where a mistake would cost something. A negation always stands in the way."""
        return self.confidence >= CLEAR and "negated" not in self.clause.cues

    def but(self, label: str) -> "Labelled":
        return replace(self, label=label)


def labelled(clause: Clause, labels: Labels, situation: Situation) -> Labelled:
    label, confidence = _distress(clause, labels) or _likeliest(labels, situation)
    answer = _operators_answer(label, confidence, labels, situation)
    if answer:
        label = OPERATOR_ANSWER
    elif "foreign" in clause.cues and label not in DISTRESS and situation.text is None:
        label = "other_language"
    elif label == "define" and labels.ranking.get(OFF_TOPIC, 0) >= STRANGE_TERM and not _names_a_term(clause):
        label = OFF_TOPIC
    elif label == "upset":
        label, clause = "small_talk", clause.model_copy(update={"choices": clause.choices | {"talk": "upset"}})
    if label in WITH_ROLES and len(clause.mentions) < max(5, situation.feature_count / 2):  # not in a whole record
        mentions = [
            one.model_copy(update={"role": labels.roles.get(one.place, "own")}) if one.role == "own" else one
            for one in clause.mentions
        ]
        # In "what if my sister were the guarantor" nothing else is supposed, so the level is no aside.
        is_all_aside = all(one.role == "aside" and not one.is_number for one in mentions)
        clause = clause if label == "what_if" and is_all_aside else clause.model_copy(update={"mentions": mentions})
    guesses = tuple(name for name, share in labels.ranking.items() if share >= WORTH_SUGGESTING)
    return _in_context(Labelled(clause, label, confidence, guesses, answer, ranking=labels.ranking), situation)


def _names_a_term(clause: Clause) -> bool:
    return bool(clause.mentions or clause.outcome or clause.choices.keys() & {"term", "method", "format"})


def _distress(clause: Clause, labels: Labels) -> tuple[str, float] | None:
    crisis, hardship, fraud = (labels.ranking.get(name, 0) for name in ("crisis", "hardship", "fraud"))
    if "self_harm" in clause.cues or crisis >= CRISIS_FROM:
        return "crisis", crisis
    together = crisis + hardship + fraud
    is_about_a_card = hardship < fraud < labels.ranking.get(OFF_TOPIC, 0)
    if together < (DISTRESS_FROM if _sure(labels.ranking) else DISTRESS_IN_DOUBT) or is_about_a_card:
        return None
    return "fraud" if fraud > hardship else "hardship", together


def _likeliest(labels: Labels, situation: Situation) -> tuple[str, float]:
    ranking = labels.ranking
    if (found := _sure(ranking)) is None and (expected := _expected(situation)):
        weighted = {name: share * (WHEN_EXPECTED if name in expected else 1) for name, share in ranking.items()}
        total = 1 + sum(weighted.values()) - sum(ranking.values())
        found = _sure({name: share / total for name, share in weighted.items()})
        found = found if found and found[0] in expected else None
    if found is None:
        return UNCLEAR, 0
    label, confidence = found
    is_near_why = ranking[label] - ranking.get("why", 0) < CLEAR_LEAD
    if label in ("how_it_works", "decision") and is_near_why and situation.point:
        return "why", confidence
    if label not in BEYOND_THE_MODEL and ranking.get(OFF_TOPIC, 0) >= OFF_TOPIC_DOUBT and confidence < CLEAR:
        return UNCLEAR, 0
    return label, confidence


def _expected(situation: Situation) -> tuple[str, ...]:
    """The labels that the last reply invites. Never a yes, which has to be clear by itself."""
    state = situation.state
    if state.awaiting in ("confirmation", "proposal"):
        return ("deny", "withdraw_review")
    if state.awaiting == "context":
        return ("set_context",)
    return (*(REFINEMENTS if state.showing else ()), *(("limit_changes",) if situation.follows_advice else ()))


def _sure(ranking: dict[str, float]) -> tuple[str, float] | None:
    first, second, *_ = [*sorted(ranking, key=ranking.__getitem__, reverse=True), ""]
    best, next_best = ranking[first], ranking.get(second, 0)
    if best >= SURE and best - next_best >= CLEAR_LEAD:
        return first, best
    return (first, best) if {first, second} in OVERLAPPING and best + next_best >= CLEAR else None


def _operators_answer(label: str, confidence: float, labels: Labels, situation: Situation) -> AnswerDescription | None:
    if not labels.likeness or label in DISTRESS:
        return None
    needed = ALIKE if label in BEYOND_THE_MODEL else MUCH_ALIKE if confidence < CLEAR else THE_SAME
    needed, nearest = RELATED if label == "ask_operator" else needed, max(labels.likeness)
    return situation.answers[labels.likeness.index(nearest)] if nearest >= needed else None


def _in_context(heard: Labelled, situation: Situation) -> Labelled:
    """The label of "what about age?" is that of the question before it, and its feature is the "that" of the next."""
    clause, label, state = heard.clause, heard.label, situation.state
    if label in FOR_ONES_OWN_CASE and (state.access == "case" or ("mine" in clause.cues and situation.point)):
        return heard.but(FOR_ONES_OWN_CASE[label])
    if situation.follows_advice and (by_number := _option_by_number(heard, situation)):
        return by_number
    if "fragment" in clause.cues and clause.options:
        return heard.but("what_if")
    if state.has_just_sent and (about_it := _about_the_request(heard)):
        return about_it
    if label in ("give_case", UNCLEAR) and situation.follows_advice and _rules_something_out(heard, situation):
        return replace(heard, label="limit_changes", confidence=max(heard.confidence, SURE))
    if label in ("give_case", UNCLEAR) and _adds_to_the_scenario(clause, situation):
        return heard.but("what_if")
    if "fragment" in clause.cues and clause.mentions and label in ("feature_effect", "what_if", "give_case", UNCLEAR):
        is_statement = label == "give_case" and not (state.topic in ("what_if", "ask_data") and clause.length <= 4)
        return heard if is_statement else heard.but(_of_fragment(clause, situation))
    if label == "decision" and situation.point and any(_supposes(one, situation) for one in clause.mentions):
        return heard.but("what_if")  # "would you lend me 2000?"
    if label in ("more_detail", "simpler", UNCLEAR) and _moves_the_scenario(clause, situation):
        return heard.but("what_if")
    if label in ("give_case", UNCLEAR) and _restates_the_scenario(clause, situation):
        return heard.but("what_if")
    if clause.cases and label == "set_context" and "rows" in clause.cues:
        return heard.but("show_case")
    if clause.cases and label in ("decision", "ask_data") and "truly" in clause.cues and state.access != "case":
        return heard.but("mistakes")  # which tells how it really turned out
    if clause.cases and label in OF_A_NAMED_CASE:
        is_changed = label == "ask_data" and any(one.value is not None for one in clause.mentions)
        return heard.but("what_if" if is_changed else OF_A_NAMED_CASE[label])
    takes_back = "go_back" in heard.guesses or (state.topic == "what_if" and "scrapping" in clause.cues)
    if label == "deny" and takes_back and state.steps and state.awaiting == "nothing":
        return heard.but("go_back")  # "no, take that back"
    if label in ("deny", "refuse_advice"):
        is_refusal = label == "refuse_advice" or "bare_no" in clause.cues
        if is_refusal and situation.follows_advice and state.awaiting == "nothing":
            return replace(heard, label="limit_changes", refuses_advice=True)
        return heard.but("deny")
    if "points_back" in clause.cues and len(state.features) == 1:
        if label == "why" and state.topic == "feature_effect" and "mattering" in clause.cues:
            label = "feature_effect"
        if label in ("feature_effect", "define"):
            pointed_at = clause.model_copy(update={"mentions": [Mention(features=list(state.features))]})
            return replace(heard, clause=pointed_at, label=label)
    return heard


def _option_by_number(heard: Labelled, situation: Situation) -> Labelled | None:
    """Right after a list of options, "2" and "not 1" name one."""
    clause = heard.clause
    if len(clause.mentions) != 1 or clause.options or "names_something" in clause.cues:
        return None
    number = clause.mentions[0]
    if (
        number.features
        or number.relation not in ("is", "not")
        or number.value not in range(1, len(situation.advice) + 1)
    ):
        return None
    named = clause.model_copy(update={"mentions": [], "options": [number.value], "option_words": [number.words]})
    is_refused = "negated" in clause.cues or (heard.label == "limit_changes" and number.stance != "free")
    return replace(heard, clause=named, label="limit_changes" if is_refused else "what_if")


def _about_the_request(heard: Labelled) -> Labelled | None:
    """Right after one was sent, "did it go through?" asks about it, and "no, wait" may take it back."""
    clause = heard.clause
    if heard.label == "decision" and "that" in clause.cues and not (clause.outcome or clause.cases or clause.mentions):
        return heard.but("review_status")
    if heard.label in ("deny", "go_back") and "bare_no" not in clause.cues and "talk" not in clause.choices:
        return replace(heard, label="withdraw_review", confidence=0)  # so that it is asked first
    return None


def _rules_something_out(heard: Labelled, situation: Situation) -> bool:
    """After advice, "no term over 30 years" and "I have not got 200 to put in an account" state no value."""
    mentions = [one for one in heard.clause.mentions if len(one.features) == 1 and one.role == "own"]
    advised = {name for way in situation.advice for name in way}

    def is_a_limit(one: Mention) -> bool:
        is_as_now = one.value == situation.point.get(one.features[0])
        is_refused = "negated" in heard.clause.cues and one.features[0] in advised and (one.negated or is_as_now)
        return is_refused or one.relation in ("at_least", "at_most")

    return bool(mentions) and all(map(is_a_limit, mentions))


def _supposes(mention: Mention, situation: Situation) -> bool:
    is_stated = mention.role == "own" and mention.is_number and len(mention.features) == 1
    return is_stated and mention.value != situation.point.get(mention.features[0])


def _of_fragment(clause: Clause, situation: Situation) -> str:
    topic = situation.state.topic
    stated = [one for one in clause.mentions if one.value is not None]
    if topic in ("ask_data", "what_if") or (topic in ("define", "show_case", "what_to_change") and not stated):
        return topic
    # "And married?", of someone who is, imagines nothing. Nor does a level's name with no word around it.
    is_own = all(one.relation == "is" and one.value in map(situation.point.get, one.features) for one in stated)
    is_name = clause.masked == "@value" and topic != "what_to_change"
    return "feature_effect" if is_own or is_name else "what_if"


def _moves_the_scenario(clause: Clause, situation: Situation) -> bool:
    """After a what-if, "a bit more" is said of its value, and not of an explanation."""
    is_direction = [(one.features, one.relation) for one in clause.mentions] in ([([], "more")], [([], "less")])
    return is_direction and situation.state.topic == "what_if" and not situation.state.showing


def _restates_the_scenario(clause: Clause, situation: Situation) -> bool:
    """After a what-if, "sorry, I meant 6800" mends that, and not the record."""
    state = situation.state
    is_supposed = [not one.features or bool(state.scenario.keys() & set(one.features)) for one in clause.mentions]
    return "meant" in clause.cues and state.topic == "what_if" and bool(is_supposed) and all(is_supposed)


def _adds_to_the_scenario(clause: Clause, situation: Situation) -> bool:
    """After a what-if, "and the period was 25 months" is supposed too. "And my age is really 36" is not."""
    goes_on = situation.state.topic == "what_if" and "follows" in clause.cues and "as_it_is" not in clause.cues
    return goes_on and any(one.value is not None and one.role == "own" for one in clause.mentions)
