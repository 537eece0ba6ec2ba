"""What a message's mentions come to, given the conversation and the case."""

from collections.abc import Iterable, Mapping
from typing import Any

from actions.dialogue.turn import Turn
from actions.requests.reading import Mention
from actions.systems.terms import Term


class ImpossibleValue(Exception):
    def __init__(self, term: Term, value: Any) -> None:
        self.term, self.value = term, value


def has_words(turn: Turn, *words: str) -> bool:
    return not set(words).isdisjoint(turn.reading.masked.split())


def settle(turn: Turn, about: list[str]) -> Mention | None:
    """Tie loose values and ambiguous words to the features under discussion. Returns one that stays ambiguous."""
    unsettled = None
    for mention in turn.reading.mentions:
        if len(mention.features) == 1:
            continue
        possible = mention.features or list(mention.by_feature) or (about if mention.value is None else [])
        if not mention.features:
            # A bare number is a number of something, before it is a level such as "200 DM or more".
            fitting = [name for name, value in mention.by_feature.items() if _spans(turn.system.terms[name], value)]
            is_answer = turn.state.asking in possible or set(turn.features) & set(possible)
            is_clear = set(fitting) & set(about) or (len(fitting) == 1 and not turn.features)
            possible = fitting if is_clear and not is_answer else possible
        # Words that could name several features are asked about, unless a form has just named one.
        is_named = mention.features and has_words(turn, "@feature", "@value")
        known = [] if is_named and not turn.state.asking else about
        likely = [name for name in [*turn.features, *known] if name in possible][:1] or possible
        if len(likely) == 1:
            mention.features, mention.value = likely, mention.by_feature.get(likely[0], mention.value)
        elif likely and (mention.features or not turn.features):
            unsettled = unsettled or mention
    return unsettled


def stated_value(mention: Mention, term: Term, now: Any) -> Any:
    """The one value that a mention stands for, or None if it stands for no one value."""
    relation, value = mention.relation, mention.value
    if value is None or relation in ("more", "less"):
        return None
    if not term.numeric:
        return _level(term, relation, value)
    if relation == "not" or (now is None and relation in ("plus", "times")):
        return None
    step = term.described.step or (1 if term.whole else 0.01)
    if relation in ("plus", "times"):
        value = now + value if relation == "plus" else now * value
    value += {"above": step, "below": -step}.get(relation or "", 0)
    return checked(term, round(value) if term.whole else round(value, 10))


def stated_values(terms: Mapping[str, Term], mentions: Iterable[Mention], now: Mapping[str, Any]) -> dict[str, Any]:
    named = [(one, one.features[0]) for one in mentions if len(one.features) == 1]
    values = [(name, stated_value(one, terms[name], now.get(name))) for one, name in named]
    return {name: value for name, value in values if value is not None}


def checked(term: Term, value: float) -> float:
    """A number of the wrong sign or of a wholly different size is more likely a slip than a question."""
    low, high = term.span or (0, 0)
    if value < 0 <= low or abs(value) > 10 * max(abs(low), abs(high), 1):
        raise ImpossibleValue(term, value)
    return value


def matching_levels(term: Term, relation: str | None, value: Any) -> list[Any]:
    if value not in term.levels:
        return []
    at = term.levels.index(value)
    sides = {"above": slice(at + 1, None), "at_least": slice(at, None), "below": slice(at), "at_most": slice(at + 1)}
    if relation == "not":
        return [level for level in term.levels if level != value]
    return list(term.levels[sides[relation]]) if relation in sides and term.ordered else [value]


def _spans(term: Term, value: Any) -> bool:
    return term.span is not None and isinstance(value, int | float) and term.span[0] <= abs(value) <= term.span[1]


def _level(term: Term, relation: str | None, value: Any) -> Any:
    levels = [] if relation in ("plus", "times") else matching_levels(term, relation, value)
    if not levels or (relation == "not" and len(levels) > 1):
        return None
    return levels[-1] if relation in ("below", "at_most") else levels[0]
