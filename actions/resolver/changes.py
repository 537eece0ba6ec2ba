"""From mentions to changes of features: what-ifs, corrections, and the question back where a number is in doubt."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from actions.dialogue.situation import Situation
from actions.dialogue.values import changed_value
from actions.requests.reading import Act, Mention
from actions.requests.request import Change, Question, Request
from actions.systems.describing.terms import Term
from explain_engine import Limit

UNUSUAL, IMPOSSIBLE = 3, 10
"""So many times beyond a feature's range, a number is asked about, or refused as a slip."""
SIGNS = {"plus": 1, "max_plus": 1, "minus": -1, "max_minus": -1}


def change_of(mention: Mention, term: Term) -> Change | None:
    """None if the mention stands for no one value."""
    role, value, name = mention.role, mention.value, term.name
    if value is None or role in ("name", "more", "less"):
        return None
    if mention.is_factor:
        return Change(feature=name, times=round(1 + SIGNS[role] * value if role in SIGNS and value < 2 else value, 9))
    if role in SIGNS and term.numeric:
        return Change(feature=name, add=SIGNS[role] * value)
    if role in ("unset", "ne"):
        others = term.matching_levels("!=", value)
        return Change(feature=name, set=others[0]) if len(others) == 1 else None
    beyond = {"gt": 1, "lt": -1}.get(role, 0) * smallest_step(term)
    return Change(feature=name, set=value + beyond if term.numeric else value)


def smallest_step(term: Term) -> float:
    return term.described.step or (1 if term.whole else 0.01)


def doubt_about(term: Term, value: Any, mention: Mention) -> Question | None:
    """A number of the wrong sign or of a wholly different size is more likely a slip than a question."""
    if term.span is None or not term.is_on_line(value) or term.described.date:
        return None
    low, high = (float(f"{end:.0e}") for end in term.span)
    largest = max(abs(low), abs(high), 1)
    asked = {"feature": term.name, "value": value, "words": [mention.words]}
    if value < 0 <= low or abs(value) > IMPOSSIBLE * largest:
        return Question.model_validate({"kind": "impossible", **asked})
    if abs(value) > UNUSUAL * largest or 0 < value < low / UNUSUAL:
        return Question.model_validate({"kind": "unusual", **asked})
    return None


def with_changes(
    request: Request, mentions: Sequence[Mention], situation: Situation, now: Mapping[str, Any]
) -> Request:
    """The request with the changes that the mentions state, or the question that has to be answered first."""
    stated: dict[str, dict[Change, Mention]] = {}
    for mention in mentions:
        term = situation.terms[mention.feature or ""]
        if change := change_of(_as_it_fits(mention, term), term):
            stated.setdefault(term.name, {})[change] = mention
    changes, question = [], None
    for name, found in stated.items():
        # "It says 47 months, but it is 24" names the present value too.
        news = [one for one in found if one.set is None or one.set != now.get(name)] or list(found)
        news = [one for one in news if found[one].is_number] or news  # "out of the red, with 50 in it"
        term, mention = situation.terms[name], found[news[-1]]
        rivals = [one for one in news[:-1] if None not in (one.set, news[-1].set)]
        if term.made_of:
            question = Question(kind="computed", feature=name, words=[mention.words])
        elif rivals and request.intent != "what_if":  # which tries each
            question = Question(kind="which_value", feature=name, words=[found[one].words for one in news])
        question = question or doubt_about(term, changed_value(news[-1], term, now.get(name)), mention)
        changes += [*rivals, news[-1]]
    request = request.but(changes=changes)
    if question is None:
        return request
    return request.asking(question.but(answers={"yes": request}) if question.kind == "unusual" else question)


def _as_it_fits(mention: Mention, term: Term) -> Mention:
    """In "add 680 on the test", a step that is longer than the whole scale is the new value, if that lies on it."""
    if mention.role != "plus" or mention.is_factor or not (term.span and mention.value):
        return mention
    is_a_value = term.span[1] - term.span[0] < mention.value <= term.span[1]
    return replace(mention, role="set") if is_a_value else mention


def what_if_request(act: Act, situation: Situation) -> Request:
    tried = situation.state.in_force.scenario
    if "each" in act.tags and situation.advice and len(tried) < 2 and not act.options:
        return Request(intent="about_advice", variant="recap")  # which says what each option needs
    if "each" in act.tags and tried and not (act.grounded or act.loose):
        return Request(intent="what_if", variant="each")
    variant = next((tag for tag in ("alone", "instead") if tag in act.tags), None)
    now = {**situation.point, **({} if variant == "alone" else tried)}
    request = Request.model_validate({"intent": "what_if", "variant": variant, "features": act.features})
    request = with_changes(request, [one for one in act.grounded if one.role != "keep"], situation, now)
    if request.question:
        return request
    kept = {one.feature for one in act.mentions if one.role == "keep" or (one.role == "old" and one.feature in tried)}
    kept -= {one.feature for one in act.grounded if one.role != "keep"}
    if kept and not request.changes and all(one.role == "keep" for one in act.grounded):
        request = request.but(variant=None)  # "so I need not touch X?" is asked of what was tried
    as_it_is = [Change(feature=name, set=value) for name, value in situation.point.items() if name in kept]
    request = request.but(
        changes=[*request.changes, *as_it_is], choices={"supposed": True} if "supposed" in act.tags else {}
    )
    exact = {change.feature for change in request.changes}
    vague = {one.feature or "": one for one in sorted(act.grounded, key=lambda one: one.role != "name")}
    if exact:  # beside a value, a detail that is only named is its setting
        vague = {name: one for name, one in vague.items() if one.role != "name"}
    directions = {name: _direction(one, situation.terms[name]) for name, one in vague.items() if name not in exact}
    if computed := next((name for name in directions if situation.terms[name].made_of), None):
        return request.asking(Question(kind="computed", feature=computed, words=[vague[computed].words]))
    request = request.but(directions=directions, choices=request.choices | {"said": act.text})
    if act.options or (situation.follows_advice and not (act.mentions or act.loose or act.cases)):
        ways = named_options(act, situation)
        if isinstance(ways, Question):
            return request.asking(ways)
        advised = {name: value for way in ways for name, value in way.items() if name not in exact}
        changes = [*(Change(feature=name, set=value) for name, value in advised.items()), *request.changes]
        # An option is enough by itself, and was checked with all else as it is.
        return request.but(changes=changes, features=[*advised, *request.features], variant="alone", directions={})
    return request


def corrections(act: Act, situation: Situation) -> list[Change]:
    """The values that are plainly stated, and differ from the case's. The rest stays in the person's words."""
    stated = [one for one in act.grounded if one.evidence != "size" and one.role in ("set", "unset")]
    found = [
        with_changes(
            Request(intent="give_case"), [one for one in stated if one.feature == name], situation, situation.point
        )
        for name in act.features
    ]
    return [one for request in found for one in request.changes if one.set != situation.point.get(one.feature)]


def named_options(act: Act, situation: Situation) -> list[dict[str, Any]] | Question:
    """The changes of each; of the first, if none is named. A question if there is no such option."""
    advice, places = situation.advice, act.options or (1,)
    if not advice or not all(place == -1 or 1 <= place <= len(advice) for place in places):
        return Question(kind="which_option", value=len(advice))
    return [advice[place if place == -1 else place - 1] for place in places]


def _direction(mention: Mention, term: Term) -> Limit:
    if mention.role == "unset" and mention.value is not None and not term.numeric:
        return Limit(never=(mention.value,))
    if mention.role in ("more", "less", "unset") and term.ordered:
        return Limit("up" if mention.role == "more" else "down")
    return Limit()
