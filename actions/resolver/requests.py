"""From one labelled clause to its requests."""

from dataclasses import replace

from actions.dialogue.situation import Situation
from actions.requests.reading import Clause
from actions.requests.request import DISTRESS, REFINEMENTS, Question, Request, Resolution, Variant
from actions.resolver import texts
from actions.resolver.groups import group_request
from actions.resolver.labels import OFF_TOPIC, OPERATOR_ANSWER, SURE, UNCLEAR, Labelled
from actions.resolver.limits import limit_request, with_limits
from actions.resolver.spans import Spans, features_of, is_tied, tied_to
from actions.resolver.what_ifs import corrections, statement_request, what_if_request

VARIANTS: dict[str, tuple[str, Variant]] = {
    "who_decided": ("help", "who_decided"),
    "what_next": ("help", "what_next"),
    "how_review": ("help", "how_review"),
    "how_erasure": ("help", "how_erasure"),
    "ask_operator": (OFF_TOPIC, "process"),
    "other_language": (OFF_TOPIC, "language"),
    "how_close": ("decision", "margin"),
    "how_much": ("what_to_change", "turning_point"),
    "withdraw_review": ("review_status", "withdraw"),
}
"""Rasa's labels that are one kind of an intent. Any other is an intent itself."""
WITH_NUMBERS = ("what_if", "give_case", "limit_changes", "ask_data")
WITH_FEATURES = (*WITH_NUMBERS, "feature_effect", "what_to_change", "how_much", "show_case", "define")
WITH_SETTINGS = ("why", "how_it_works", "set_requirements")
TALK = ("help", "small_talk", "affirm", "deny", "skip", "start_over")
WITHOUT_A_CASE = (*TALK, "interactions", OFF_TOPIC, OPERATOR_ANSWER, UNCLEAR)
ONE_FOR_EACH_CASE = ("decision", "why", "show_case", "what_to_change", "what_if", "mistakes")
NEVER_GUESSED = (*DISTRESS, "affirm", "deny", "refuse_advice", "small_talk", "upset", "erase_me", "withdraw_review")
MOST_CHOICES = 8
VERY_CLEAR = 0.8


def resolve_clause(heard: Labelled, situation: Situation) -> Resolution:
    clause, spans = heard.clause, Spans(heard.clause, situation, heard.label)
    request = _request(heard, spans, situation)
    choices = clause.choices | request.choices
    if "introduces" not in clause.cues and request.intent != "set_context":
        choices.pop("profile", None)  # "can an auditor look at this?" is not said by one
    requests = [request.but(outcome=clause.outcome or request.outcome, choices=choices)]
    if request.intent not in WITHOUT_A_CASE:
        requests = _for_its_cases(requests[0], spans)
    if request.intent in ("go_back", *REFINEMENTS) and clause.options == [-1]:
        spans.has_used_options = True  # there, "the last one" is no option
    if request.intent in WITH_SETTINGS:
        spans.pass_over(*(one for one in spans.mentions if one.role == "setting"))
    # A value that is the case's own only says which case is meant: "why was my loan of 10,722 DM refused?".
    known = [one for one in spans.mentions if is_tied(one) and one.relation == "is" and one.role != "aside"]
    spans.pass_over(*(one for one in known if situation.point.get(one.features[0]) == one.value))
    if request.intent in (OFF_TOPIC, OPERATOR_ANSWER):  # there, a feature's word means something else
        spans.pass_over(*(one for one in spans.mentions if not one.is_number))
    unknown = clause.unknown if request.is_about_many and request.intent != "fairness" else []
    absent = texts.absent_words(clause, situation) if heard.label in texts.ABOUT_WORDS else []
    mentioned = [name for one in spans.mentions if one.role in ("own", "condition") for name in one.features]
    return Resolution(
        requests=requests,
        unused=[*spans.unused(request.question), *unknown, *absent],
        features=list(dict.fromkeys([*mentioned, *request.features])),
        values={} if request.question and request.question.kind != "confirm" else spans.values,
    )


def _request(heard: Labelled, spans: Spans, situation: Situation) -> Request:
    label, clause = heard.label, heard.clause
    intent, variant = VARIANTS.get(label, (label, None))
    request = Request(intent=intent, variant=variant)
    if situation.text is not None and label in texts.ABOUT_WORDS:
        return texts.word_request(heard, spans, situation)
    if (label in WITH_FEATURES or heard.is_about_many) and (question := _doubt(heard, spans, situation)):
        return request.but(features=spans.features()).asking(question)
    if heard.is_about_many or label == "ask_data":
        return group_request(heard, spans, situation)
    match label:
        case "what_if":
            return what_if_request(heard, spans, situation)
        case "give_case":
            return statement_request(heard, spans, situation)
        case "limit_changes":
            return limit_request(heard, spans, situation)
        case "what_to_change" | "how_much":
            return _advice_request(request, spans, situation)
        case "feature_effect" | "show_case" | "define":
            spans.use(*(one for one in spans.own() if not one.is_number))
            return request.but(features=_made_of(spans.features(), situation))
        case "contest":
            is_told = heard.confidence >= SURE or next(iter(heard.ranking), None) == "give_case"
            changes = corrections(spans, situation) if situation.point and is_told else []
            spans.pass_over(*(one for one in spans.mentions if not one.is_number))
            named = features_of(one for one in spans.own() if one.evidence == "name")
            return request.but(words=clause.text, changes=changes, features=named)
        case "crisis" | "hardship" | "fraud":
            return request.but(words=clause.text)
        case "erase_me":
            return _if_clear(request.but(words=clause.text), heard.is_clear and heard.confidence >= VERY_CLEAR)
        case "start_over" | "withdraw_review":
            return _if_clear(request, heard.is_clear)
        case "go_back":
            return _undo_request(spans, situation)
        case "why" if situation.state.topic == "what_if" and _is_about_the_scenario(clause):
            return request.but(variant="scenario")
        case "set_requirements" if "everything" in clause.cues and not any(one.is_number for one in spans.mentions):
            return request.but(variant="reset")
        case "operator_answer" if heard.answer:
            return request.but(words=heard.answer.text, choices={"question": heard.answer.questions[0]})
        case "unclear":
            return _guesses(heard, situation)
    return request


def _is_about_the_scenario(clause: Clause) -> bool:
    return "bare_why" in clause.cues or ("goes_on_supposing" in clause.cues and "mine" not in clause.cues)


def _doubt(heard: Labelled, spans: Spans, situation: Situation) -> Question | None:
    """What must be asked before a clause about features can be acted on."""
    takes_numbers = heard.label in WITH_NUMBERS or heard.is_about_many
    has_a_value = any(one.value is not None for one in spans.own())
    clashes = [one for one in spans.mentions if one.evidence == "clash" and one.role == "own"]
    if clashes and takes_numbers and not has_a_value:
        spans.pass_over(clashes[0])
        return Question(kind="wrong_unit", feature=clashes[0].features[0], words=[clashes[0].words])
    doubtful = spans.doubtful(in_a_story=heard.label in ("what_if", "limit_changes") and not spans.own())
    is_an_extra = has_a_value and heard.label == "give_case"  # such as a pasted row's id
    if doubtful is None or (doubtful.is_number and not takes_numbers) or (not doubtful.features and is_an_extra):
        return None
    spans.pass_over(doubtful, *spans.own())  # each answer holds the others
    answers = {}
    for name in (doubtful.features or list(doubtful.by_feature))[:MOST_CHOICES]:
        # Tied one at a time, so that a clause with many doubts costs no more than one with a few.
        meant = [tied_to(one, name) if one is doubtful else one for one in spans.mentions]
        sure = heard.clause.model_copy(update={"mentions": [one for one in meant if is_tied(one)]})
        answers[name] = resolve_clause(replace(heard, clause=sure, confidence=1), situation).requests[0]
    return Question(kind="which_feature", words=[doubtful.words], answers=answers)


def _advice_request(request: Request, spans: Spans, situation: Situation) -> Request:
    """As in "what could I change, apart from my job?" and "how much would you have lent me?"."""
    clause, own = spans.clause, spans.own()
    limiting = [one for one in own if one.stance == "fixed" or one.is_a_bound]
    limited = with_limits(request, limiting, spans, situation) if limiting and not request.variant else request
    named = [one for one in own if one not in limiting or request.variant]
    spans.pass_over(*(one for one in named if not one.is_number))
    features = _made_of(features_of(named), situation)
    if request.variant and not features:
        features = [name for name in clause.hints if situation.terms[name].numeric][:1] or _the_loan(situation)
    is_for_others = not (features or request.variant) and "others" in clause.cues
    return limited.but(features=features, variant="others" if is_for_others else request.variant)


def _the_loan(situation: Situation) -> list[str]:
    """What "how much" is about where nothing is named: the one number that advice may lower."""
    lowered = [term for term in situation.terms.values() if term.numeric and term.described.change == "down"]
    return [term.name for term in lowered if not term.made_of][:1]


def _undo_request(spans: Spans, situation: Situation) -> Request:
    cues, state = spans.clause.cues, situation.state
    named = [one for one in spans.own() if one.features[0] in state.scenario]
    limited = [one for one in spans.own() if one.features[0] in state.limits]
    if limited and ("limits" in cues or not named):
        spans.pass_over(*limited)
        lift = Request(
            intent="limit_changes", features=features_of(limited), limits=dict.fromkeys(features_of(limited))
        )
        return _if_clear(lift, "negated" not in cues)
    if spans.own() and not named and (state.scenario or state.limits):
        return Request(intent=UNCLEAR)  # the last step is about another feature
    spans.pass_over(*named)
    variant: Variant | None = None
    if named:
        variant = "no_what_ifs"
    elif "limits" in cues:
        variant = "last_limit"
    elif "what_ifs" in cues or ("everything" in cues and state.scenario):
        variant = "no_what_ifs" if "everything" in cues and "last" not in cues else "last_what_if"
    return Request(intent="go_back", variant=variant, features=features_of(named))


def _guesses(heard: Labelled, situation: Situation) -> Request:
    labels = [label for label in heard.guesses if label not in (*NEVER_GUESSED, UNCLEAR)][:3]
    meant = {
        label: resolve_clause(replace(heard, label=label, confidence=1), situation).requests[0] for label in labels
    }
    return Request(intent=UNCLEAR, question=Question(kind="which_intent", answers=meant))


def _if_clear(request: Request, is_clear: bool) -> Request:
    return request if is_clear else request.asking(Question(kind="confirm", answers={"yes": request}))


def _made_of(names: list[str], situation: Situation) -> list[str]:
    """A question about a rule's quantity is one about the features that it is computed from."""
    return list(dict.fromkeys(part for name in names for part in situation.terms[name].made_of or [name]))


def _for_its_cases(request: Request, spans: Spans) -> list[Request]:
    cases = spans.clause.cases
    if len(cases) > 1 and request.intent in ONE_FOR_EACH_CASE:
        spans.has_used_cases = True
        return [request.but(cases=[case]) for case in cases]
    spans.has_used_cases = len(cases) <= (2 if request.intent == "compare" else 1)
    return [request.but(cases=cases)]


def unused_in(clause: Clause, situation: Situation) -> list[str]:
    """The numbers and ids of a clause that asks nothing."""
    spans = Spans(clause, situation)
    spans.pass_over(*(one for one in spans.mentions if not one.is_number))
    return spans.unused()
