"""Joins each level, number and direction to the feature that it is said of."""

from collections.abc import Collection, Mapping
from typing import Any

from actions.requests.reading import Mention, Relation
from bot.understanding import english
from bot.understanding.amounts import FACTOR, MONEY, YEAR, Amount
from bot.understanding.negation import is_affirmed, is_denied
from bot.understanding.pieces import FEATURE, NUMBER, REACH, VALUE, Pieces
from bot.understanding.relations import OPPOSITE, Statement, statements
from bot.understanding.scales import Scale
from bot.understanding.tokens import STOPS, words

DIRECTIONS = english.UP | english.DOWN
NOT_OF_A_FEATURE = words("""
    important importance likely often about detail details detailed chance chances odds probability score risk risky
    weight impact influence influential relevant matter matters mattered count counts counted weigh weighs know tell me
    explain say simple realistic general
""")
"""Beside one of these, "more" or "lower" is not said of a feature's value."""
BEFORE_ITS_FEATURE = english.ARTICLES | words("in of as more less fewer extra or + much many")
FILLER = english.FUNCTION_WORDS | words("bit little lot slightly somewhat try went goes way ok okay tad")
AFTER_A_HINT = words("for out in me only just about around at least most up to another an extra a bit lot little much")
PEOPLE = english.PERSONS | words("people applicants those anyone everyone customers ones")


class Binder:
    """Works on one message. Each mention comes with the place of the piece that it was made from."""

    def __init__(self, row: Pieces, scales: Mapping[str, Scale], reserved: Collection[int]) -> None:
        self._row, self._scales, self._reserved = row, scales, reserved
        self._valued: set[int] = set()
        self._found: list[tuple[int, Mention]] = []

    def mentions(self) -> list[tuple[int, Mention]]:
        pieces = list(enumerate(self._row.pieces))
        for at, piece in pieces:
            if piece.word == VALUE:
                self._level(at)
            elif piece.amount and at not in self._reserved:
                self._amount(at)
        for at, piece in pieces:
            if piece.word == FEATURE and at not in self._valued:
                self._feature(at)
            elif piece.word in english.OF_AGE and NUMBER not in (self._row.word(at - 1), self._row.word(at + 2)):
                self._age(at)
            elif piece.word in ("more", "less") and self._row.after(at)[:1] == ["money"] and self._hinted(at):
                self._add(at, self._hinted(at), self._direction(at))
        if not self._found:
            self._bare_direction()
        return sorted(self._found, key=lambda found: found[0])

    def _add(self, at: int, features: list[str], relation: Relation | None = None, value: Any = None) -> None:
        self._found.append((at, Mention(features=features, relation=relation, value=value)))

    def _level(self, at: int) -> None:
        row, levels = self._row, self._row.pieces[at].levels
        for other in (*row.near(at, -1), *row.near(at, 1)):
            if row.word(other) == FEATURE and (own := [name for name in row.pieces[other].features if name in levels]):
                self._valued.add(other)
                levels = {name: levels[name] for name in own}
                break
        before = [word for word in row.before(at) if word not in english.ARTICLES]
        if before[-2:] in (["instead", "of"], ["rather", "than"]):
            return
        name, level = next(iter(levels.items()))
        if level is None or any(other != level for other in levels.values()):
            by_feature = {name: level for name, level in levels.items() if level is not None}
            self._found.append((at, Mention(features=list(levels), by_feature=by_feature)))
        elif not is_denied(row, at):
            self._add(at, list(levels), self._bound_on_level(before[-2:], name), level)
        elif len(levels) == 1 and len(both := self._scales[name].term.levels) == 2:
            self._add(at, [name], "is", both[both[0] == level])
        else:
            self._add(at, list(levels), "not", level)

    def _bound_on_level(self, before: list[str], name: str) -> Relation:
        if self._scales[name].term.ordered and before in (["at", "least"], ["at", "most"]):
            return "at_least" if before[1] == "least" else "at_most"
        return "is"

    def _amount(self, at: int) -> None:
        row, amount = self._row, self._row.pieces[at].amount
        assert amount is not None
        said = statements(row.before(at), amount, row.after(at))
        if not said or self._is_flag(at):
            return
        able = {name: values for name, scale in self._scales.items() if (values := scale.values(said))}
        hinted = [name for name in self._hinted(at) if name in able and self._scales[name].is_usual(said)]
        features = self._by_age(at, said, able) or self._named(at, able)
        features = features or (hinted if amount.unit in (MONEY, FACTOR) else []) or self._by_unit(at, said, able)
        features = features or self._carried_over(at, said, able) or hinted
        if len(features) > 1:
            features = [name for name in features if self._scales[name].is_usual(said)] or features

        plain = [(relation, int(one.value) if one.value % 1 == 0 else one.value) for relation, one in said]
        for index, (relation, value) in enumerate(able[features[0]] if features else plain):
            mention = Mention(features=features, relation=relation, value=value)
            if len(features) != 1:
                choices = {name: able[name][min(index, len(able[name]) - 1)][1] for name in features or able}
                mention.by_feature = {name: value for name, value in choices.items() if value is not None}
            self._found.append((at, mention))

    def _is_flag(self, at: int) -> bool:
        """Takes "smoker = 1" as a yes, and "smoker = 0" as a no."""
        row, key = self._row, self._row.past(at, -1, english.LINKS)
        is_counted = row.word(at + 1) == FEATURE and row.word(at - 1) not in (":", "=")
        if key is None or row.word(key) != FEATURE or is_counted or row.pieces[at].amount not in (Amount(0), Amount(1)):
            return False
        scale = self._scales[row.pieces[key].features[0]]
        if scale.yes is None or scale.nothing is None:
            return False
        self._valued.add(key)
        self._add(at, [scale.term.name], "is", scale.yes if row.pieces[at].amount == Amount(1) else scale.nothing)
        return True

    def _hinted(self, at: int) -> list[str]:
        verb = self._row.past(at, -1, AFTER_A_HINT)
        entries = [] if verb is None else self._row.pieces[verb].entries
        return [entry.name for entry in entries if entry.kind == "hint" and entry.name]

    def _named(self, at: int, able: Collection[str]) -> list[str]:
        """The feature in the same clause: "income of 5000", then "3 kids", then the nearest."""
        row = self._row
        linked, following = row.past(at, -1, english.LINKS), row.past(at, 1, BEFORE_ITS_FEATURE)
        is_key = following is not None and row.word(following + 1) in (":", "=")
        others = [*row.near(at, -1), *row.near(at, 1)]
        order = [
            None if linked in self._valued else linked,
            None if is_key else following,
            *(other for other in others if other not in self._valued and other < at),
            *([] if is_key else (other for other in others if other > at and not self._has_own_number(other))),
            *(other for other in others if other < at),
        ]
        for other in order:
            is_feature = other is not None and row.word(other) == FEATURE
            if other is not None and is_feature and (own := [n for n in row.pieces[other].features if n in able]):
                self._valued.add(other)
                return own
        return []

    def _has_own_number(self, at: int) -> bool:
        following = self._row.past(at, 1, english.LINKS)
        amount = None if following is None else self._row.pieces[following].amount
        return amount is not None and amount.unit != FACTOR

    def _by_age(self, at: int, said: list[Statement], able: Collection[str]) -> list[str]:
        """An age seldom comes with its name: "I am 45", "people over 50", "ten years older"."""
        row, amount = self._row, said[0][1]
        ages = [name for name in able if self._scales[name].is_age]
        if not ages or amount.unit not in (None, YEAR):
            return []
        if english.OF_AGE.intersection([*row.before(at)[-2:], *row.after(at)[:2]]):
            return ages
        subject = row.past(at, -1, english.BE | words("over under above below only just now actually not"))
        is_person = subject is not None and (row.word(subject) in PEOPLE or row.word(subject) == VALUE)
        is_counted = row.word(at + 1) in (FEATURE, "more", "less")
        fits = is_person and subject != at - 1 and not is_counted and self._scales[ages[0]].is_usual(said)
        return ages if fits else []

    def _by_unit(self, at: int, said: list[Statement], able: Collection[str]) -> list[str]:
        unit = said[0][1].unit
        if unit is None or unit == FACTOR:
            return []
        scales = [self._scales[name] for name in able if self._scales[name].unit]
        if english.OF_TIME.intersection([*self._row.before(at), *self._row.after(at)]) or said[0][0] == "plus":
            scales = [scale for scale in scales if not scale.is_age] or scales
        chosen = (
            [scale for scale in scales if scale.band_named(said)]
            or [scale for scale in scales if scale.is_usual(said)]
            or scales
        )
        return [scale.term.name for scale in chosen]

    def _carried_over(self, at: int, said: list[Statement], able: Collection[str]) -> list[str]:
        """The feature of the clause before: "I can lower the amount, but not below 8000"."""
        for other in range(at - 1, max(at - REACH, 0) - 1, -1):
            if self._row.word(other) == FEATURE:
                if other in self._valued and said[0][0] == "is":
                    return []
                own = [name for name in self._row.pieces[other].features if name in able]
                if own and said[0][0] == "is":
                    self._valued.add(other)
                return own
        return []

    def _feature(self, at: int) -> None:
        row, features = self._row, self._row.pieces[at].features
        scale = self._scales[features[0]]
        verdicts = {row.word(at - 1), row.word(at + 2) if row.word(at + 1) in english.BE else ""}
        is_poor = scale.yes is not None and bool(verdicts & {"bad", "poor"})
        is_exact = len(features) == 1 and not row.pieces[at].is_loose
        if is_exact and scale.nothing is not None and (is_denied(row, at) or is_poor):
            self._add(at, features, "is", scale.nothing)
        elif scale.term.ordered and (direction := self._direction_near(at, scale)):
            self._add(at, features, direction)
        elif is_exact and scale.yes is not None and (is_affirmed(row, at) or "good" in verdicts):
            self._add(at, features, "is", scale.yes)
        elif not self._is_repeated(at):
            self._add(at, features)

    def _is_repeated(self, at: int) -> bool:
        """Two words for one feature, as in "property in an urban area", are one mention."""
        features = set(self._row.pieces[at].features)
        nearby = (*self._row.near(at, -1), *self._row.near(at, 1))
        return any(
            (other in self._valued or other < at or self._row.word(other) == VALUE)
            and self._row.pieces[other].features
            and features.issuperset(self._row.pieces[other].features)
            for other in nearby
        )

    def _direction_near(self, at: int, scale: Scale) -> Relation | None:
        for step, reach in ((-1, 3), (1, 6)):
            for other in list(self._row.near(at, step))[:reach]:
                if self._row.word(other) in (FEATURE, NUMBER):
                    break
                if step == 1 and self._row.word(other + 1) == FEATURE:
                    break
                if self._row.word(other) in english.OF_AGE:
                    break
                if direction := self._direction(other):
                    turned = scale.descends and self._row.word(other) not in english.OF_MERIT
                    return OPPOSITE[direction] if turned else direction
        return None

    def _direction(self, at: int) -> Relation | None:
        row, word = self._row, self._row.word(at)
        if word in ("high", "low") and "if" in row.before(at):
            return "more" if word == "high" else "less"
        following = row.past(at, 1, english.ARTICLES)
        beside = {row.word(at - 1), "" if following is None else row.word(following)}
        if word not in DIRECTIONS or beside & NOT_OF_A_FEATURE:
            return None
        return "more" if word in english.UP else "less"

    def _age(self, at: int) -> None:
        if ages := [name for name, scale in self._scales.items() if scale.is_age]:
            self._add(at, ages, self._direction(at))

    def _bare_direction(self) -> None:
        """As in "a bit more". In "if I earned more", of a system that knows no income, there is none."""
        said = [(at, piece.word) for at, piece in enumerate(self._row.pieces) if piece.word not in STOPS]
        if all(word in FILLER or word in DIRECTIONS for _, word in said):
            for at, _ in said:
                if direction := self._direction(at):
                    self._add(at, [], direction)
                    return
