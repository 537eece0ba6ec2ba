"""Joins each level, number and direction to the feature that it is said of."""

import re
from collections.abc import Collection, Mapping
from typing import Any

from actions.requests.reading import Mention, Relation, Role
from bot.understanding import english
from bot.understanding.amounts import Amount
from bot.understanding.negation import denial_of, is_affirmed
from bot.understanding.numbers import NumberOwners
from bot.understanding.pieces import FEATURE, NUMBER, REACH, VALUE, Pieces
from bot.understanding.relations import OPPOSITE, statements
from bot.understanding.scales import Scale
from bot.understanding.tokens import STOPS, words

DIRECTIONS = english.UP | english.DOWN
NOT_OF_A_FEATURE = words("""
    important importance likely often about detail details detailed chance chances odds probability score risk risky
    weight impact influence influential relevant matter matters mattered count counts counted weigh weighs know tell me
    explain say simple realistic general
""")
"""Beside one of these, "more" or "lower" is not said of a feature's value."""
AFTER_A_PLAIN_NO = english.PERSONS | english.ARTICLES | words("it that actually wait sorry no what make try")
"""As in "no my age is 45"."""
SUPPOSING = words("if suppose supposing imagine assume assuming set make change")
WOULD_BE = words("were was had did became got moved set to")
SETTING = (english.UP | english.DOWN | words("set reset change changed cap capped bring move")) - words("more less up")
GRANTING = words("add adding added gain gained")
REMOVING = words("remove removing removed lose losing lost drop dropped wipe wiped erase erased")
GIVING_EVERYONE = re.compile(r"\bgive (?:every\w*|each|all|them)(?: \S+){0,2} an?$")
EXCEPTED = re.compile(r"^(?!.*\b(?:nothing|not|no)\b).*\b(?:other than|apart from|except|excluding)$")
ALL_SUPPOSED = re.compile(r"\bif (?:every(?:one|body)|they)\b(?!.*\b(?:with|without|who|whose|among)\b)")
PICKING = words("with without who whose that where among for")
FILLER = english.FUNCTION_WORDS | words("bit little lot slightly somewhat try went goes way ok okay tad")


class MentionFinder:
    """Works on one clause. Each mention comes with the place of the piece that it was made from."""

    def __init__(self, row: Pieces, scales: Mapping[str, Scale], settings: Collection[int]) -> None:
        """`settings` are the places of numbers that choose something of Askwhy's, as in "realism 1"."""
        self._row, self._scales, self._settings = row, scales, settings
        self._valued: set[int] = set()
        self._owners = NumberOwners(row, scales, self._valued)
        self._found: list[tuple[int, Mention]] = []

    def mentions(self) -> list[tuple[int, Mention]]:
        pieces = list(enumerate(self._row.pieces))
        for at, piece in pieces:
            if piece.word == VALUE:
                self._level(at)
            elif piece.amount:
                self._amount(at)
        for at, piece in pieces:
            if piece.word == FEATURE and piece.features and at not in self._valued:
                self._feature(at)
            elif piece.word in english.OF_AGE and NUMBER not in (self._row.word(at - 1), self._row.word(at + 2)):
                self._age(at)
            elif piece.word in ("more", "less") and self._row.after(at)[:1] == ["money"] and self._owners.hinted(at):
                self._add(at, self._owners.hinted(at), self._direction(at))
        if not self._found:
            self._bare_direction()
        for at, mention in self._found:
            mention.negated = mention.relation in ("is", "plus", "times") and self._is_negated(at)
            mention.is_supposed = self._is_supposed(at)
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
            self._found.append((at, Mention(features=[], role="old")))
            return
        name, level = next(iter(levels.items()))
        if level is None or any(other != level for other in levels.values()):
            by_feature = {name: level for name, level in levels.items() if level is not None}
            self._found.append((at, Mention(features=list(levels), by_feature=by_feature)))
        elif denial_of(row, at) is None and not EXCEPTED.search(" ".join(before)):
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
        said = statements(self._words_before(at), amount, row.after(at))
        if at in self._settings or not said:
            role: Role = "setting" if said else "old"
            each = {name: can[0][1] for name, one in self._scales.items() if (can := one.values([("is", amount)]))}
            self._found.append((at, Mention(features=[], by_feature=each, is_number=True, evidence="none", role=role)))
            return
        if self._is_flag(at):
            return
        able = {name: values for name, scale in self._scales.items() if (values := scale.values(said))}
        features, evidence = self._owners.find(at, said, able)
        plain = [(relation, int(one.value) if one.value % 1 == 0 else one.value) for relation, one in said]
        for index, (relation, value) in enumerate(able.get(features[0], plain) if features else plain):
            mention = Mention(features=features, relation=relation, value=value, is_number=True, evidence=evidence)
            mention.bound = said[0][1].bound
            if evidence == "clash":
                mention.relation = mention.value = None
            if len(features) != 1 or evidence == "unit":
                possible = features if evidence == "name" else [n for n in able if self._fits_unnamed(n, features)]
                choices = {name: able[name][min(index, len(able[name]) - 1)][1] for name in possible}
                mention.by_feature = {name: value for name, value in choices.items() if value is not None}
            self._found.append((at, mention))

    def _words_before(self, at: int) -> list[str]:
        """Less the negations of other things, which would turn the bound in "people with no phone over 40"."""
        row = self._row
        places = list(row.near(at, -1))[::-1]
        spent = {denial_of(row, other) for other in places if self._owners.describes_people(other)}
        said = [row.word(other) for other in places if other not in spent]
        if said[-1:] == ["by"] and not DIRECTIONS.intersection(said):  # "raise the period by 6 and the amount by 500"
            earlier = [row.word(other) for other in range(max(0, at - 2 * REACH), at) if row.word(other) in DIRECTIONS]
            return [*earlier[-1:], *said]
        return said

    def _fits_unnamed(self, name: str, features: list[str]) -> bool:
        return name in features or not self._scales[name].is_rule

    def _is_negated(self, at: int) -> bool:
        """By a negation earlier in its clause that is no part of a value, as "no" is in "no phone"."""
        row = self._row
        stated = [other for other, one in self._found if not one.is_number and one.value is not None]
        spent = {denial_of(row, other, loosely=row.word(other) == FEATURE) for other in stated}
        for other in row.near(at, -1):
            if row.word(other) == NUMBER:  # "it is not 47 it is 30"
                break
            is_reply = other == 0 and row.word(0) == "no" and row.word(1) in AFTER_A_PLAIN_NO
            if row.word(other) in english.NEGATIONS and other not in spent and not is_reply:
                return True
        return False

    def _is_supposed(self, at: int) -> bool:
        """After an "if", the nearer of "were" and "with" tells what people would be from who they are."""
        row = self._row
        if self._verb_before(at) in GRANTING | REMOVING or (row.word(at - 1) == "to" and SETTING & {*row.before(at)}):
            return True
        before = [row.word(other) for other in range(max(0, at - 2 * REACH), at)]
        is_a_verb = row.word(at) == VALUE and row.pieces[at].tokens[0].endswith("ed")
        if is_a_verb and row.word(at - 1) == VALUE and "if" in before[-3:]:
            return True  # "if the tenants owned their homes"
        if ALL_SUPPOSED.search(" ".join(row.before(at))):
            return True  # "if everyone asked for 5000"
        before = re.sub(r"\b(were|was) for\b", r"\1", " ".join(before)).split()
        place = next((one for one in reversed(range(len(before))) if before[one] in WOULD_BE | PICKING), 0)
        is_relative = bool(PICKING.intersection(before[max(0, place - 1) : place + 1]))
        return bool(SUPPOSING.intersection(before[: place + 1])) and before[place] in WOULD_BE and not is_relative

    def _verb_before(self, at: int) -> str:
        """To give everyone something is to add it, and to take it off is to remove it."""
        row = self._row
        if GIVING_EVERYONE.search(" ".join(row.before(at))):
            return "add"
        verb = row.past(at, -1, english.DETERMINERS)
        said = "" if verb is None else row.word(verb)
        return "remove" if said == "take" and row.word(at + 1) in ("off", "away") else said

    def _is_flag(self, at: int) -> bool:
        """Takes "smoker = 1" as a yes, and "smoker = 0" as a no."""
        row, key = self._row, self._row.past(at, -1, english.LINKS)
        is_counted = row.word(at + 1) == FEATURE and row.word(at - 1) not in (":", "=")
        if (
            key is None
            or row.word(key) != FEATURE
            or not row.pieces[key].features
            or is_counted
            or row.pieces[at].amount not in (Amount(0), Amount(1))
        ):
            return False
        scale = self._scales[row.pieces[key].features[0]]
        if scale.yes is None or scale.nothing is None:
            return False
        self._valued.add(key)
        self._add(at, [scale.term.name], "is", scale.yes if row.pieces[at].amount == Amount(1) else scale.nothing)
        return True

    def _feature(self, at: int) -> None:
        row, features = self._row, self._row.pieces[at].features
        scale = self._scales[features[0]]
        verdicts = {row.word(at - 1), row.word(at + 2) if row.word(at + 1) in english.BE else ""}
        is_poor = scale.yes is not None and bool(verdicts & {"bad", "poor"})
        is_exact = len(features) == 1 and not row.pieces[at].is_loose
        verb = self._verb_before(at) if scale.yes is not None else ""
        is_denied = verb in REMOVING or denial_of(row, at, loosely=scale.yes is not None) is not None
        if is_exact and scale.nothing is not None and (is_denied or is_poor):
            self._add(at, features, "is", scale.nothing)
        elif is_exact and verb in GRANTING:
            self._add(at, features, "is", scale.yes)
        elif scale.term.ordered and (direction := self._direction_near(at, scale)):
            self._add(at, features, direction)
        elif is_exact and scale.yes is not None and (is_affirmed(row, at) or "good" in verdicts):
            self._add(at, features, "is", scale.yes)
        elif not self._is_repeated(at):
            self._found.append((at, Mention(features=features, affirmed=scale.yes if is_exact else None)))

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
