"""Which feature a number belongs to, and on what evidence."""

import re
from collections.abc import Collection, Mapping
from dataclasses import replace

from actions.requests.reading import Evidence
from bot.understanding import english
from bot.understanding.amounts import FACTOR, MONEY, PERCENT, PERIODS, YEAR, Unit
from bot.understanding.pieces import APPROVED, FEATURE, NUMBER, REACH, REJECTED, VALUE, Pieces
from bot.understanding.relations import Statement
from bot.understanding.scales import Scale
from bot.understanding.tokens import words

BEFORE_ITS_FEATURE = english.ARTICLES | words("in of as more less fewer extra or + much many")
AFTER_ITS_FEATURE = english.LINKS | words("least most above below exceeding > < >= <=")
AFTER_A_HINT = words("""
    for out in me only just about around at least most up to another an extra a bit lot little much no more less than
    over under
""")
PEOPLE = english.PERSONS | words(
    "people applicants those anyone everyone customers ones patients individuals persons folks borrowers clients"
)
PAYING = words("pay repay afford spend spare manage budget give")
OVER = words("over for across")
OF_A_RELATIVE = re.compile(r"\bmy \w+ (?:, )?who is(?: only| now| over| under)?$")
WORDS_OF_CONTEXT = 4


def with_loose_periods(row: Pieces, units: Mapping[str, Unit]) -> Pieces:
    """In "each month I can give 175", the one sum of the clause is a rate."""
    for at, piece in enumerate(row.pieces):
        is_named = piece.word in PERIODS.values() and row.word(at - 1) in ("each", "every", "per")
        if is_named or (piece.word in PERIODS and not piece.entries and row.word(at + 1) in english.PERSONS):
            sums = [row.pieces[other] for other in (*row.near(at, -1), *row.near(at, 1)) if row.word(other) == NUMBER]
            amount = sums[0].amount if len(sums) == 1 else None
            if amount and amount.unit in (None, MONEY) and not amount.per:
                sums[0].amount = replace(amount, per=units[PERIODS.get(piece.word, piece.word)])
    return row


class NumberOwners:
    """Works on one clause. `valued` holds the places of the features that have been given a value."""

    def __init__(self, row: Pieces, scales: Mapping[str, Scale], valued: set[int]) -> None:
        self._row, self._scales, self._valued = row, scales, valued
        self._last: list[str] = []

    def find(self, at: int, said: list[Statement], able: Collection[str]) -> tuple[list[str], Evidence]:
        """`able` are the features that could take the number."""
        features, evidence = self._find(at, said, able)
        if len(features) > 1:
            features = [name for name in features if self._scales[name].is_usual(said)] or features
        self._last = features if evidence == "name" else []
        return features, evidence

    def hinted(self, at: int) -> list[str]:
        verb = self._row.past(at, -1, AFTER_A_HINT)
        entries = [] if verb is None else self._row.pieces[verb].entries
        return [entry.name for entry in entries if entry.kind == "hint" and entry.name]

    def describes_people(self, at: int) -> bool:
        """Whether the word is a level, an outcome or a yes-or-no feature, none of which takes a number."""
        piece = self._row.pieces[at]
        is_flag = piece.word == FEATURE and all(self._scales[name].yes is not None for name in piece.features)
        return is_flag or piece.word in (VALUE, APPROVED, REJECTED)

    def _find(self, at: int, said: list[Statement], able: Collection[str]) -> tuple[list[str], Evidence]:
        unit = said[0][1].unit
        if OF_A_RELATIVE.search(" ".join(map(self._row.word, range(max(0, at - REACH), at)))):
            return [], "story"
        if named := self._by_age(at, said, able) or self._named(at, able):
            return named, "name"
        by_unit = self._by_unit(at, said, able)
        if any(self._scales[name].is_of_the_loan for name in by_unit):
            self._valued.update(self._words_for_the_loan(at))
        if clashing := self._clashing(at, by_unit):
            return clashing, "clash"
        hinted = [name for name in self.hinted(at) if name in able and self._scales[name].is_usual(said)]
        if hinted and unit in (MONEY, FACTOR):
            return hinted, "unit"
        if not by_unit if self._is_a_payment(at) else self._is_in_a_story(at):
            return [], "story"
        carried = self._carried_over(at, able)
        if carried and (not by_unit or self._scales[carried[0]].unit):
            return carried, "name"
        found = [name for name in by_unit if name in hinted] or by_unit or hinted or self._by_its_period(at, said, able)
        return found, "unit" if found else "none"

    def _by_its_period(self, at: int, said: list[Statement], able: Collection[str]) -> list[str]:
        """In "4000 over 18 months" the first number is what is borrowed."""
        row = self._row
        period = row.pieces[at + 2].amount if row.word(at + 1) in OVER and row.word(at + 2) == NUMBER else None
        if period is None or period.unit in (None, MONEY, FACTOR):
            return []
        return [name for name in able if self._scales[name].is_of_the_loan and self._scales[name].is_usual(said)]

    def _named(self, at: int, able: Collection[str]) -> list[str]:
        """The feature in the same clause: "income of 5000", then "3 kids", then the nearest."""
        row = self._row
        linked, following = row.past(at, -1, AFTER_ITS_FEATURE), row.past(at, 1, BEFORE_ITS_FEATURE)
        is_key = following is not None and row.word(following + 1) in (":", "=")
        others = [other for other in (*row.near(at, -1), *row.near(at, 1)) if other not in self._valued]
        order = [
            None if linked in self._valued else linked,
            None if is_key else following,
            *(other for other in others if other < at and not self._counts_something_else(at)),
            *([] if is_key else (other for other in others if other > at and not self._has_own_number(other))),
        ]
        for other in order:
            is_feature = other is not None and row.word(other) == FEATURE
            if other is not None and is_feature and (own := [n for n in row.pieces[other].features if n in able]):
                self._valued.add(other)
                return own
        return []

    def _words_for_the_loan(self, at: int) -> list[int]:
        """As "repayments" beside "five years" or "175 a month", where it is no feature with levels."""
        row = self._row
        named = [other for other in (*row.near(at, -1), *row.near(at, 1)) if row.word(other) == FEATURE]
        scales = {other: [self._scales[name] for name in row.pieces[other].features] for other in named}
        return [other for other in named if all(one.names_the_loan and not one.term.numeric for one in scales[other])]

    def _clashing(self, at: int, by_unit: list[str]) -> list[str]:
        """The feature that the number is said of, though it cannot take it: "pay my cards down to 30%"."""
        row = self._row
        for other in row.near(at, -1):
            is_of_another_phrase = self.describes_people(other) and "who" in map(row.word, range(other, at))
            if row.word(other) in (NUMBER, VALUE) or other in self._valued or is_of_another_phrase:
                break
            if row.word(other) == FEATURE and row.pieces[other].features:
                features = row.pieces[other].features
                # "Borrow over two years" and "borrow at 150 a month" speak of another side of the same loan.
                if self._scales[features[0]].is_of_the_loan and any(self._scales[n].is_of_the_loan for n in by_unit):
                    break
                self._valued.add(other)
                return features[:1]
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
        if amount.of_age or english.OF_AGE.intersection([*row.before(at)[-2:], *row.after(at)[:2]]):
            return ages
        subject = row.past(
            at, -1, english.BE | words("over under above below past exactly only just now actually really not turned")
        )
        is_person = subject is not None and (row.word(subject) in PEOPLE or self.describes_people(subject))
        is_counted = row.word(at + 1) in (FEATURE, "more", "less") and row.word(at - 1) not in ("over", "under")
        is_a_span = said[0][0] in ("at_least", "at_most")  # "applicants 30 or younger", "50+ applicants"
        is_person |= is_a_span and row.word(at + 1) == "+" and row.word(at + 2) in PEOPLE
        fits = (
            is_person and (subject != at - 1 or is_a_span) and not is_counted and self._scales[ages[0]].is_usual(said)
        )
        return ages if fits else []

    def _by_unit(self, at: int, said: list[Statement], able: Collection[str]) -> list[str]:
        unit = said[0][1].unit
        if said[0][1].per:
            rates = [self._scales[name] for name in able if self._scales[name].has_period()]
            return [scale.term.name for scale in rates if scale.is_rule or not self._is_a_payment(at)]
        if unit is None or unit == FACTOR:
            return []
        scales = [self._scales[name] for name in able if self._scales[name].unit and not self._scales[name].is_rule]
        if english.OF_TIME.intersection([*self._row.before(at), *self._row.after(at)]) or said[0][0] == "plus":
            scales = [scale for scale in scales if not scale.is_age] or scales
        chosen = (
            [scale for scale in scales if scale.band_named(said)]
            or [scale for scale in scales if scale.is_usual(said)]
            or scales
        )
        return [scale.term.name for scale in chosen]

    def _is_a_payment(self, at: int) -> bool:
        """As in "I can pay 150 a month", which is no income."""
        amount = self._row.pieces[at].amount
        return bool(amount and amount.per and PAYING.intersection(self._row.before(at)))

    def _carried_over(self, at: int, able: Collection[str]) -> list[str]:
        """The feature that was named last: "I can lower the amount, but not below 8000", "not 5000 but 300"."""
        for other in range(at - 1, max(at - REACH, 0) - 1, -1):
            if self._row.word(other) == NUMBER:
                is_new = "if" in map(self._row.word, range(other, at))  # "people under 26, if pay rose by 10%"
                return [name for name in self._last if name in able and not (is_new and self._scales[name].is_age)]
            if self._row.word(other) == FEATURE:
                return [name for name in self._row.pieces[other].features if name in able]
        return []

    def _is_in_a_story(self, at: int) -> bool:
        """As in "I was ill for three months", where only the unit would make it a repayment period."""
        before = []
        for other in list(self._row.near(at, -1))[:WORDS_OF_CONTEXT]:
            if self._row.word(other) in (FEATURE, VALUE, NUMBER):
                break
            if (other, self._row.word(other)) != (at - 1, "past"):  # there it is a bound
                before.append(self._row.pieces[other])
        is_strange = any(not piece.entries and not english.is_neutral(piece.word) for piece in before)
        return is_strange or self._counts_something_else(at)

    def _counts_something_else(self, at: int) -> bool:
        """As in "2 cats", "6% interest" and "three years ago"."""
        following = next(self._row.near(at, 1), None)
        if following is None or self._row.pieces[following].entries:
            return False
        amount, word = self._row.pieces[at].amount, self._row.word(following)
        has_unit = amount is not None and amount.unit not in (None, PERCENT)
        return word == "ago" or not (has_unit or english.is_neutral(word))
