"""From one act to its requests."""

from collections.abc import Iterable
from dataclasses import replace

from actions.dialogue.situation import Situation
from actions.requests.reading import Act, Mention
from actions.requests.request import DISTRESS, Question, Request, Variant
from actions.resolver import groups, guard, texts
from actions.resolver.changes import corrections, what_if_request, with_changes
from actions.resolver.limits import FIXED, LIMITING, lift_request, limit_request, with_limits

VARIANTS: dict[str, tuple[str, Variant | None]] = {
    "who_decided": ("help", "who_decided"),
    "what_next": ("help", "what_next"),
    "how_review": ("help", "how_review"),
    "how_erasure": ("help", "how_erasure"),
    "puzzled": ("help", "puzzled"),
    "recap": ("about_advice", "recap"),
    "ask_operator": ("out_of_scope", "process"),
    "how_close": ("decision", "margin"),
    "how_much": ("what_to_change", "turning_point"),
    "withdraw": ("review_status", "withdraw"),
    "undo_what_if": ("go_back", "last_what_if"),
    "lift_limit": ("limit_changes", None),
    **dict.fromkeys(("fact", "correction", "new_case"), ("give_case", None)),
    **dict.fromkeys(("talk", "pasted", "same_again"), ("unclear", None)),
}
"""The labels that are one kind of an intent. Any other is an intent itself, or small talk."""
TAGGED: dict[str, tuple[Variant, ...]] = {
    "about_advice": ("easiest", "how_long", "how_sure", "downside"),
    "about_model": ("kind", "data", "sees", "changed", "output", "beyond"),
}
SMALL_TALK = ("greeting", "thanks", "bye", "identity", "chat", "upset")
WITH_VALUES = ("what_if", "fact", "correction", "limit_changes")
WITH_FEATURES = ("feature_effect", "show_case", "define", "evidence", "how_much", "what_to_change")
ONE_FOR_EACH_CASE = ("decision", "why", "show_case", "what_to_change", "what_if", "mistakes")
NO_BUTTONS = ("affirm", "deny", "talk", "pasted", "same_again", "set_language")
NEVER_GUESSED = (*DISTRESS, *SMALL_TALK, *NO_BUTTONS, "erase_me", "withdraw", "feedback")
PRIVACY = {"data_sharing", "data_retention"}
MOST_CHOICES, MOST_GUESSES = 8, 3


def requests_of(act: Act, situation: Situation) -> list[Request]:
    if not guard.is_understood(act):
        return [_guesses(act, situation)]
    earlier = situation.state.discussed.asked_of_many
    if question := _doubt(act, situation):
        intent = VARIANTS.get(act.label, (act.label,))[0]
        found = Request(intent=intent, features=act.features, question=question)
    elif act.label == "same_again" and earlier:
        return [groups.asked_again(act, earlier, situation)]
    elif groups.is_about_many(act, situation):
        found = groups.group_request(act, situation)
    else:
        found = _request(act, situation)
    found = found.but(outcome=act.outcome, choices=act.choices | found.choices)
    each = [[case] for case in act.cases] if found.intent in ONE_FOR_EACH_CASE else []
    kinds = [one for one in TAGGED.get(act.label, ()) if one in act.tags]
    asked = [found.but(variant=kind) for kind in kinds] or [found]
    return [guard.guarded(one.but(cases=cases), act) for cases in each or [list(act.cases)] for one in asked]


def _request(act: Act, situation: Situation) -> Request:
    label, state = act.label, situation.state
    intent, variant = VARIANTS.get(label, (label, None))
    request = Request(intent=intent, variant=variant)
    if situation.text is not None and label in texts.ABOUT_WORDS:
        return texts.word_request(act, situation)
    changing = [one for one in act.grounded if one.role in groups.CHANGING and one.value is not None]
    may_suppose = state.person.access == "staff" or (state.person.access == "public" and act.cases)
    # As in "the most that I could get over 36 months", or "explain 45 with 20 months".
    is_supposed = label == "how_much" and (len(act.grounded) > len(changing) or not _lowered(situation, act.features))
    if changing and (is_supposed or (may_suppose and label in ("why", "what_to_change", "how_much"))):
        rest = replace(act, mentions=tuple(one for one in act.mentions if one not in changing))
        return with_changes(_request(rest, situation), changing, situation, {} if act.cases else situation.point)
    match label:
        case "what_if":
            return what_if_request(act, situation)
        case "fact" | "correction":
            return _statement(act, situation)
        case "limit_changes" | "lift_limit":
            is_mixed = {one.role == "free" for one in act.grounded if one.role != "name"} == {True, False}
            return (lift_request if label == "lift_limit" and not is_mixed else limit_request)(act, situation)
        case "go_back" | "undo_what_if":
            return _undo(request, act, situation)
        case "what_to_change" | "how_much":
            return _advice(request, act, situation)
        case "feature_effect" | "show_case" | "define" | "evidence":
            is_named = act.mentions or act.choices or (label == "define" and act.outcome is not None)
            is_pointed_at = label != "show_case" and len(act.spoken_of) == 1 and not is_named
            features = _made_of(act.spoken_of if is_pointed_at else act.features, situation)
            request = request.but(choices={"unknown": act.unknown} if label == "define" and act.unknown else {})
            return request.but(features=features, variant="fairness" if "fairness" in act.tags else None)
        case "compare" | "puzzled":
            return request.but(features=_made_of(act.features, situation))
        case "how_close" if "supposed" in act.tags and state.in_force.scenario:
            return Request(intent="about_advice", variant="how_sure")
        case "more_detail":
            return request.but(choices=_flags(act, "all"))
        case "contest":
            changes = corrections(act, situation) if situation.point else []
            return request.but(words=act.text, changes=changes, features=act.features, choices=_flags(act, "told"))
        case "about_model":
            return request.but(features=act.features, choices={"unknown": act.unknown})
        case "about_advice" | "reapply":
            choices = {"options": list(act.options)} | ({"when": True} if "applying_again" in act.tags else {})
            request = request.but(features=act.features, choices=choices)
            return with_changes(request, changing, situation, situation.point) if label == "reapply" else request
        case "ask_operator":
            return request.but(choices={"privacy": True} if act.tags & PRIVACY else _flags(act, "documents"))
        case "erase_me" | "notify_me":
            return request.but(words=act.text)
        case "withdraw" if "mail" in act.tags:
            return request.but(intent="notify_me")
        case "withdraw" | "review_status":
            return request.but(choices={"kind": min(act.tags & {"review", "erasure"}, default=None)})
        case "why" if "supposed" in act.tags and state.in_force.scenario:
            return request.but(variant="scenario")
        case "set_requirements" if "all" in act.tags:
            return request.but(variant="reset")
        case "feedback":
            return request.but(words=act.text, choices={"helped": "helped" in act.tags})
    return Request(intent="small_talk", choices={"talk": label}) if label in SMALL_TALK else request


def _flags(act: Act, tag: str) -> dict[str, bool]:
    return {tag: True} if tag in act.tags else {}


def _doubt(act: Act, situation: Situation) -> Question | None:
    """What must be asked before an act about features can be carried out."""
    takes_values = act.label in WITH_VALUES or groups.is_about_many(act, situation)
    if not (takes_values or act.label in WITH_FEATURES):
        return None
    clash = next((one for one in act.mentions if one.evidence == "clash" and one.role != "old"), None)
    if clash and takes_values and not any(one.value is not None for one in act.grounded):
        return Question(kind="wrong_unit", feature=clash.feature, words=[clash.words])
    torn = [one for one in act.mentions if one.rivals and one.role != "old" and (takes_values or not one.is_number)]
    torn = [one for one in torn if one.is_number or not {own.feature for own in one.rivals} & {*act.features}]
    if takes_values and any(one.value is not None for one in act.grounded):  # a vague name is then only their setting
        torn = [one for one in torn if one.role != "name"]
    if act.grounded:  # beside what is understood, what is only like a feature is named as unused
        telling = ("words", "meaning", "size") if takes_values else ("words",)
        torn = [one for one in torn if len(one.rivals) > 1 and any(own.evidence in telling for own in one.rivals)]
    if not torn:
        return None

    def answer(meant: Mention) -> Request:
        # One doubt at a time, so that an act with many costs no more than one with a few.
        sure = tuple(
            replace(meant, evidence="words", confidence=1) if one is torn[0] else replace(one, rivals=())
            for one in act.mentions
        )
        return requests_of(replace(act, mentions=sure, ranking={act.label: 1}), situation)[0]

    answers = {one.feature or "": answer(one) for one in torn[0].rivals[:MOST_CHOICES]}
    return Question(kind="which_feature", words=[torn[0].words], answers=answers)


def _statement(act: Act, situation: Situation) -> Request:
    own = [one for one in act.grounded if (term := situation.terms.get(one.feature or "")) and not term.made_of]
    request = Request(intent="give_case", features=list(dict.fromkeys(one.feature or "" for one in own)))
    request = with_changes(request, own, situation, situation.point)
    if request.changes or request.question:
        return request
    if act.label == "correction" and situation.state.subject.case:
        return Request(intent="contest", features=request.features, words=act.text)
    return request if request.features else Request(intent="unclear")


def _advice(request: Request, act: Act, situation: Situation) -> Request:
    """As in "what could I change, apart from my job?" and "how much would you have lent me?"."""
    limiting = [one for one in act.grounded if one.role in LIMITING and not request.variant]
    features = _made_of([one.feature or "" for one in act.grounded if one not in limiting], situation)
    if request.variant and not act.mentions:
        features = _lowered(situation, situation.terms)[:1]
    variant = "others" if "others" in act.tags and not features else request.variant
    variant = "stay" if "stay" in act.tags else variant
    scenario = situation.state.in_force.scenario
    goes_on = variant == "turning_point" and situation.state.discussed.topic == "what_if"
    goes_on |= bool(scenario) and situation.follows_advice and scenario.items() < situation.advice[0].items()
    goes_on &= not scenario.keys() & features
    request = request.but(choices={"supposed": True} if "supposed" in act.tags or goes_on else {})
    request = with_limits(request.but(features=features, variant=variant), limiting, situation)
    # With no word on how far would do, the next value would be no better.
    refused = request.choices.get("how_far")
    return request.but(limits=request.limits | {refused: FIXED}) if refused else request


def _lowered(situation: Situation, names: Iterable[str]) -> list[str]:
    """A bare "how much" is of a number that advice may lower."""
    terms = (situation.terms[name] for name in names)
    return [one.name for one in terms if one.numeric and one.described.change == "down" and not one.made_of]


def _undo(request: Request, act: Act, situation: Situation) -> Request:
    state = situation.state
    if supposed := [name for name in act.features if name in state.in_force.scenario]:
        return request.but(variant="no_what_ifs", features=supposed)
    if any(name in state.in_force.limits for name in act.features):
        return lift_request(act, situation)
    if act.features and (state.in_force.scenario or state.in_force.limits):
        return Request(intent="unclear")  # the last step is about another feature
    return request.but(variant="no_what_ifs") if "all" in act.tags else request


def _guesses(act: Act, situation: Situation) -> Request:
    likely = [one for one, share in act.ranking.items() if share >= guard.WORTH_SUGGESTING and one not in NEVER_GUESSED]
    meant = {one: requests_of(replace(act, label=one, ranking={one: 1}), situation)[0] for one in likely[:MOST_GUESSES]}
    return Request(intent="unclear", question=Question(kind="which_intent", answers=meant))


def _made_of(names: Iterable[str], situation: Situation) -> list[str]:
    """A question about a rule's quantity is one about the features that it is computed from."""
    terms = [situation.terms[name] for name in names if name in situation.terms]
    return list(dict.fromkeys(part for term in terms for part in term.made_of or [term.name]))
