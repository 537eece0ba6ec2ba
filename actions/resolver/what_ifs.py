"""What-ifs and statements of a case's values."""

from actions.dialogue.situation import Situation
from actions.requests.reading import Mention
from actions.requests.request import Change, Question, Request, Variant
from actions.resolver.changes import condition_of, take_changes
from actions.resolver.labels import CLEAR, Labelled
from actions.resolver.options import named_options
from actions.resolver.spans import Spans, features_of, is_tied
from actions.systems.terms import Term
from explain_engine import Limit


def what_if_request(heard: Labelled, spans: Spans, situation: Situation) -> Request:
    clause, state, own = heard.clause, situation.state, spans.own()
    variant: Variant | None = "alone" if "alone" in clause.cues else "instead" if "instead" in clause.cues else None
    request = Request(intent="what_if", variant=variant, features=features_of(own))
    if computed := next((one for one in own if situation.terms[one.features[0]].made_of), None):
        spans.pass_over(computed)
        return request.asking(Question(kind="computed", feature=computed.features[0], words=[computed.words]))

    conditions = [one for one in spans.mentions if one.role == "condition" and is_tied(one) and condition_of(one)]
    spans.pass_over(*conditions)
    request = request.but(group=[condition_of(one) for one in conditions], any=clause.joined_by == "or")
    now = {} if request.group else {**situation.point, **({} if variant == "alone" else state.scenario)}
    changes, question = take_changes(spans, own, situation, now)
    exact = {change.feature for change in changes}
    vague = [one for one in own if one.features[0] not in exact and not (question and one.is_number)]
    spans.pass_over(*vague)
    directions = {one.features[0]: _direction(one, situation.terms[one.features[0]]) for one in vague}
    request = request.but(changes=changes, directions=directions)

    if clause.options or (not spans.mentions and situation.advice and clause.cues & {"that", "those"}):
        ways = named_options(spans, situation)
        if isinstance(ways, Question):
            return request.asking(ways)
        advised = {name: value for way in ways for name, value in way.items() if name not in exact}
        changes = [*(Change(feature=name, set=value) for name, value in advised.items()), *changes]
        # An option is enough by itself, and was checked with all else as it is.
        request = request.but(changes=changes, features=[*advised, *request.features], variant="alone")
    return _unless_in_doubt(request, question)


def statement_request(heard: Labelled, spans: Spans, situation: Situation) -> Request:
    """A few values correct the case at hand. Half of them or more, or none, begin a new one."""
    own = [one for one in spans.own() if not situation.terms[one.features[0]].made_of]
    changes, question = take_changes(spans, own, situation, situation.point)
    spans.pass_over(*(one for one in own if not one.is_number and not one.negated))
    request = Request(intent="give_case", changes=changes, features=features_of(own))
    if question:
        return _unless_in_doubt(request, question)
    if not changes and request.features and situation.state.case:  # "my savings are higher than that"
        return Request(intent="contest", features=request.features, words=heard.clause.text)
    if not changes and (heard.confidence < CLEAR or (spans.mentions and not request.features)):
        return Request(intent="unclear")
    is_correction = bool(situation.point) and len(changes) < situation.feature_count / 2
    is_named = all(one.evidence == "name" for one in own if one.value is not None)
    left_over = [one for one in spans.mentions if one.role != "old" and one.words in spans.unused()]
    is_named &= not any(one.by_feature.keys() & set(request.features) for one in left_over)  # it may be the value
    is_new = any(change.set != situation.point.get(change.feature) for change in changes)
    if is_correction and is_new and not (is_named and heard.confidence >= CLEAR):
        return request.asking(Question(kind="confirm", answers={"yes": request}))
    return request


def corrections(spans: Spans, situation: Situation) -> list[Change]:
    """For a reviewer: only values that are plainly stated of a named feature. The rest is in the person's words."""
    if "of_another" in spans.clause.cues and "mine" in spans.clause.cues:
        return []  # whose a value is cannot be told for sure
    is_about_one = situation.state.form == "review_form" and len(situation.state.features) == 1
    stated = [
        one
        for one in spans.own()
        if (one.evidence == "name" or (one.evidence == "context" and is_about_one))
        and one.relation == "is"
        and not situation.terms[one.features[0]].made_of
    ]
    found: list[Change] = []
    for name in features_of(stated):
        changes, question = take_changes(
            spans, [one for one in stated if one.features == [name]], situation, situation.point
        )
        found += [] if question else changes
    return found


def _unless_in_doubt(request: Request, question: Question | None) -> Request:
    if question is None:
        return request
    return request.asking(question.but(answers={"yes": request}) if question.kind == "unusual" else question)


def _direction(mention: Mention, term: Term) -> Limit:
    if mention.relation == "not" and not term.numeric:
        return Limit(never=(mention.value,))
    if mention.relation in ("more", "less") and term.ordered:
        return Limit("up" if mention.relation == "more" else "down")
    return Limit()
