"""A clause's mentions, each tied to its feature, and the account of which have been used."""

from collections.abc import Iterable
from typing import Any

from actions.dialogue.situation import Situation
from actions.requests.reading import Clause, Evidence, Mention
from actions.requests.request import Question
from actions.systems.terms import Term


class Spans:
    def __init__(self, clause: Clause, situation: Situation, label: str | None = None) -> None:
        self.clause = clause
        self.mentions = [_settled(one, clause, situation) for one in clause.mentions]
        if label == "what_if" and situation.point:
            self.mentions = [_by_its_size(one, situation) for one in self.mentions]
        if label in ("give_case", "contest") and situation.text is None:
            self.mentions = _as_recorded(self.mentions, situation)
        self.values: dict[str, Any] = {}
        """The stated ones that were used, by feature."""
        self.has_used_cases = self.has_used_options = False
        self._used: set[int] = set()

    def own(self) -> list[Mention]:
        """Those that are the person's own, and surely about one feature."""
        return [one for one in self.mentions if one.role == "own" and is_tied(one)]

    def features(self) -> list[str]:
        return features_of(self.own())

    def doubtful(self, *, in_a_story: bool) -> Mention | None:
        """The first that is worth asking about: its words fit several features, or its number has no evidence."""
        unsure = (one for one in self.mentions if one.role == "own" and len(one.features) != 1)
        return next(
            (one for one in unsure if (one.features or one.by_feature) and (in_a_story or one.evidence != "story")),
            None,
        )

    def use(self, *mentions: Mention) -> None:
        for one in mentions:
            self._used.add(id(one))
            if is_tied(one) and one.value is not None and one.relation not in ("plus", "times", "not"):
                self.values[one.features[0]] = one.value

    def pass_over(self, *mentions: Mention) -> None:
        """Counts them as heard, though they state no value: as "47" in "36 instead of 47"."""
        self._used.update(map(id, mentions))

    def unused(self, question: Question | None = None) -> list[str]:
        """With a question back, that is its words, and also every value unless an answer will carry it out."""
        clause, is_halted = self.clause, question is not None and not question.answers
        left = [one for one in self.mentions if id(one) not in self._used or (is_halted and one.value is not None)]
        words = [*(question.words if question else []), *(one.words for one in left if one.words)]
        cases = [] if self.has_used_cases else clause.cases
        options = [] if self.has_used_options else clause.option_words
        return [*words, *cases, *options, *clause.dates]


def is_tied(mention: Mention) -> bool:
    return len(mention.features) == 1 and mention.evidence != "clash"


def features_of(mentions: Iterable[Mention]) -> list[str]:
    return list(dict.fromkeys(one.features[0] for one in mentions))


def tied_to(mention: Mention, feature: str, evidence: Evidence = "name") -> Mention:
    value = mention.by_feature.get(feature, mention.value)
    return mention.model_copy(update={"features": [feature], "value": value, "evidence": evidence})


def _as_recorded(mentions: list[Mention], situation: Situation) -> list[Mention]:
    """Of an old number and a new one, the record shows whose they are: "it says 47, I wrote 27"."""
    olds, news = ([one for one in mentions if one.role == role and one.is_number] for role in ("old", "own"))
    if len(olds) != 1 or len(news) != 1 or news[0].relation != "is":
        return mentions
    old, new, numbers = olds[0], news[0], {n: v for n, v in situation.point.items() if situation.terms[n].numeric}
    recorded = [name for name, now in numbers.items() if _value_as(old, name) == now and _value_as(new, name)]
    if len(recorded) == 1:
        meant = tied_to(new, recorded[0])
    elif old.relation is None and is_tied(new) and numbers.get(new.features[0]) == new.value:
        meant = new.model_copy(update={"value": _value_as(old, new.features[0])})  # "entered as 47 instead of 24"
    else:
        return mentions
    return [meant if one is new else one for one in mentions]


def _value_as(mention: Mention, feature: str) -> Any:
    return mention.value if mention.features == [feature] else mention.by_feature.get(feature)


def _settled(mention: Mention, clause: Clause, situation: Situation) -> Mention:
    """Ties a loose number or an ambiguous word to the feature that was asked for, pointed to, or under discussion."""
    state, is_named = situation.state, bool(mention.features) and mention.evidence == "name"
    if mention.evidence == "clash" or (is_named and len(mention.features) == 1):
        return mention
    is_direction = not mention.features and mention.relation in ("more", "less") and not mention.is_number
    discussed = [name for name in state.features if name in situation.terms]  # and not the words of a text
    possible = mention.features if is_named else discussed if is_direction else list(mention.by_feature)
    if state.asking in possible:
        return tied_to(mention, state.asking)
    beside = [one.features[0] for one in clause.mentions if one.evidence == "name" and len(one.features) == 1]
    if is_named:  # words that could name several features are asked about, unless the clause names one of them
        return next((tied_to(mention, name) for name in beside if name in possible), mention)

    usual = [name for name in possible if _is_usual(situation.terms[name], mention.by_feature.get(name))]
    levelled = [name for name in possible if not situation.terms[name].numeric]
    advised = [name for way in situation.advice for name in way if mention.by_feature.get(name) == way[name]]
    about = [name for name in state.features if name in possible]
    before = [one for one in clause.mentions if one.place < mention.place or not mention.features]
    unvalued = [one.features[0] for one in before if one.value is None and is_tied(one)]
    hinted = [name for name in clause.hints if name in usual + levelled]
    # A bare number is a number of something, before it is a level such as "200 DM or more".
    preferences: list[tuple[list[str], Evidence]] = [
        ([name for name in unvalued if name in usual + levelled], "name"),
        ([name for name in hinted if name in about] or hinted, "unit"),
        ([name for name in about if name in usual], "context"),
        ([name for name in about if name in advised], "context"),
        (about if len(about) == 1 and (not mention.features or about[0] in levelled) else [], "context"),
        (mention.features, "unit"),
    ]
    for candidates, evidence in [] if mention.evidence == "story" else preferences:
        if len(set(candidates)) == 1:
            return tied_to(mention, candidates[0], evidence)
        if candidates:
            return mention.model_copy(update={"features": list(dict.fromkeys(candidates))})
    return (
        mention.model_copy(update={"by_feature": {name: mention.by_feature[name] for name in usual}})
        if usual
        else mention
    )


def _by_its_size(mention: Mention, situation: Situation) -> Mention:
    """In "try 4000", if only one feature has such numbers. A what-if costs nothing, and its reply names the feature."""
    if not (mention.is_number and mention.evidence == "none" and not mention.features and mention.role == "own"):
        return mention
    fitting = [name for name, value in mention.by_feature.items() if _is_usual(situation.terms[name], value)]
    if len(fitting) != 1:
        return mention
    low, high = situation.terms[fitting[0]].span or (0, 0)
    return tied_to(mention, fitting[0], "context") if low <= abs(mention.by_feature[fitting[0]]) <= high else mention


def _is_usual(term: Term, value: Any) -> bool:
    if term.span is None or not isinstance(value, int | float):
        return False
    return term.span[0] / 2 <= abs(value) <= term.span[1] * 2
