"""A case's values as another system sends them, checked against the features."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from actions.errors import UserFacingError
from actions.systems.describing.terms import Term
from actions.systems.errors import NoAnswer, RowsRefused, suggestion
from actions.systems.spelling import KnownSpellings, fold, fold_name, tidy
from actions.systems.system import System
from actions.systems.tables.columns import written
from actions.systems.tables.dates import date_of, read_date
from actions.systems.tables.numbers import NO_VALUE, AmbiguousNumber, Notation
from actions.systems.tables.signs import LARGEST_FRACTION, PERCENT, bare_number, is_other_sign
from explain_engine import BadExpression, Expression

TRUTHS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
NEGATIVE = "negative, as in no row of the table"
LONGEST_LEVEL = 200
LARGEST_NUMBER = 1e30
"""Well inside single precision, in which trees compute."""


class BadValues(UserFacingError):
    """A case that was sent cannot be taken in."""


def model_outcome(system: System, values: Mapping[str, Any]) -> Any:
    """Ask the model, so that the operator learns of values that it cannot take, and not the person."""
    try:
        return system.decide(values).decision
    except RowsRefused as error:
        unusual = _unusual(system, values) or [term for term in system.terms.values() if values[term.name] is None]
        if not (unusual or isinstance(error, NoAnswer)):
            raise
    except UserFacingError:
        raise
    except Exception:
        unusual = _unusual(system, values)
    if not unusual:
        raise BadValues("values: the model gives no answer for them.")
    term, value = unusual[0], values[unusual[0].name]
    hint = suggestion(str(value), list(map(str, term.levels))) if term.levels else "Give a number."
    told = "a missing value" if value is None else _quoted(value)
    raise BadValues(f"values.{term.name}: the model cannot take {told}. {hint}")


def as_posted(system: System, name: str, value: Any) -> Any:
    """Write a value as another system would send it. Only a date is held otherwise."""
    is_a_date = name in system.terms and system.terms[name].described.date and value is not None
    return f"{date_of(value):%Y-%m-%d}" if is_a_date else value


def unfit_features(system: System, other: System) -> list[str]:
    """List the features of one version for which another version's cases have no value of the same kind."""

    def kind(of: System, name: str) -> object:
        term = of.terms.get(name)
        return (term.numeric, bool(term.described.date)) if term else name in of.cases

    return [name for name in system.cases.columns if kind(system, name) != kind(other, name)]


def can_decide(system: System, values: Mapping[str, Any]) -> bool:
    """Whether a version's model takes these values, which were read for another."""
    try:
        model_outcome(system, values)
    except BadValues:
        return False
    return True


class ValueReader:
    def __init__(self, system: System) -> None:
        self._system, described = system, system.description
        self._groups = {name: one for name, one in described.features.items() if one.dummies}
        dummies = [dummy for group in self._groups.values() for dummy in group.dummies.values()]
        self.columns = [*system.cases.columns, *dummies, *described.derived]
        """Those that bear on the decision."""
        aside = filter(None, (described.id, described.target, described.decision, described.reasons, *described.ignore))
        self._spell = KnownSpellings([*self.columns, *aside], fold_name)
        self._derived = {name: Expression(text) for name, text in described.derived.items()}
        self._levels = {name: _level_spellings(term) for name, term in system.terms.items()}

    def lacking(self, given: Mapping[str, Any]) -> list[str]:
        def has_dummies(name: str) -> bool:
            return name in self._groups and all(dummy in given for dummy in self._groups[name].dummies.values())

        return [name for name in self._system.cases.columns if name not in given and not has_dummies(name)]

    def id_among(self, sent: Mapping[str, Any]) -> str | None:
        named = self._named(sent).get(self._system.description.id or "")
        return None if named is None else written(named)

    def decision_among(self, sent: Mapping[str, Any], decision: Any, reasons: Sequence[str]) -> tuple[Any, Any]:
        """Give the decision and the reasons that came beside the values, or else those in the values' own columns."""
        given = {name: value for name, value in self._named(sent).items() if name not in self.columns}
        own_decision, own_reasons = (given.get(name or "") for name in self._system.description.decision_columns(given))
        return own_decision if decision is None else decision, reasons or own_reasons

    def warnings(self, values: Mapping[str, Any]) -> list[str]:
        """Name each level, blank or number that was kept although the table has none like it."""
        far = {name: _unlike_the_table(term, values[name]) for name, term in self._system.terms.items()}
        return [f"{name}: it is {how}, and the model gets it so." for name, how in far.items() if how] + [
            f"{term.name}: it is blank, as in no row of the table, and the model gets it so."
            if values[term.name] is None
            else f"{term.name}: {_quoted(values[term.name])} is no level of the table, and the model gets it as it is. "
            f"{suggestion(str(values[term.name]), list(map(str, term.levels)))}"
            for term in _unusual(self._system, values)
        ]

    def knows(self, name: str, sent: Any, notation: Notation) -> bool | None:
        """Whether a cell is one of a feature's levels. None if it is blank."""
        term = self._system.terms[name]
        try:
            level = self._level(term, sent, notation)
        except BadValues:
            return False
        return None if level is None else level in term.levels

    def read(self, sent: Mapping[str, Any], notation: Notation | None = None) -> dict[str, Any]:
        given, notation = self._named(sent), notation or Notation(self._system.description.decimal)
        if lacking := self.lacking(given):
            raise BadValues(f"values: {', '.join(lacking)} must be given. Use null for a missing value.")
        if self._system.textual:
            return {name: _text(name, given[name]) for name in self._system.cases.columns}
        values = {name: self._value(term, given, notation) for name, term in self._system.terms.items()}
        self._check_derived(values, given, notation)
        if _unusual(self._system, values):
            model_outcome(self._system, values)
        return values

    def corrected(self, values: Mapping[str, Any], sent: Mapping[str, Any]) -> dict[str, Any]:
        """Lay a reviewer's corrections over a case's values. They are typed, so one that no case has is refused."""
        given, notation, read = self._named(sent), Notation(self._system.description.decimal), dict(values)
        for name, typed in given.items():
            if name not in self._system.cases:
                raise BadValues(f"values: {name} is no feature. There are: {', '.join(self._system.cases.columns)}.")
            if self._system.textual:
                read[name] = _text(name, typed)
                continue
            term = self._system.terms[name]
            read[name] = self._value(term, {name: typed}, notation)
            if read[name] != values[name]:
                _check_correction(term, read[name])
        return read

    def _named(self, sent: Mapping[str, Any]) -> dict[str, Any]:
        given = {}
        for typed, value in sent.items():
            name = self._spell(typed)
            if name is None:
                raise BadValues(f"values: {_quoted(typed)} is no column. {suggestion(typed[:99], self.columns)}")
            if name in given:
                raise BadValues(f"values: {name} is given twice.")
            if not isinstance(value, str | int | float | None):
                raise BadValues(f"values.{name}: give a text, a number, true, false or null.")
            given[name] = value
        return given

    def _value(self, term: Term, given: Mapping[str, Any], notation: Notation) -> Any:
        if term.numeric:
            number = (
                _date(term, given[term.name]) if term.described.date else self._amount(term, given[term.name], notation)
            )
            return int(number) if number is not None and term.whole and not number % 1 else number
        if term.name not in self._groups:
            return self._level(term, given[term.name], notation)
        group = self._groups[term.name]
        marks = {level: _truth(dummy, given[dummy]) for level, dummy in group.dummies.items() if dummy in given}
        marked = [level for level in marks if marks[level]]
        level = self._level(term, given[term.name], notation) if term.name in given else [*marked, group.baseline][0]
        if level is None or level not in (*group.dummies, group.baseline):
            raise BadValues(f"values.{term.name}: give one of {', '.join(map(str, term.levels))}, or set its dummy.")
        if any(mark != (own == level) for own, mark in marks.items()):
            raise BadValues(f"values.{term.name}: its dummies must agree with it, and only one can be set.")
        return level

    def _amount(self, term: Term, sent: Any, notation: Notation) -> float | None:
        if not isinstance(sent, str):
            return _number(term.name, sent, notation)
        named = next((code for code, words in term.described.codes.items() if fold(words) == fold(sent)), None)
        if named is not None:
            return named
        # In a table, as for `add`, the usual size settles a doubtful mark. A program can be asked to send numbers.
        size = self._system.population.typical_of_favoured(term.name) if notation.is_number else None
        bare, sign = bare_number(sent.strip())
        if is_other_sign(sign, term.described.unit):
            raise BadValues(f"values.{term.name}: {_quoted(sent)} is not in {term.described.unit}. Convert it.")
        number = _number(term.name, bare, replace(notation, size=None if sign == PERCENT else size).beside(sign))
        return _percentage(term, number) if sign == PERCENT and number else number

    def _level(self, term: Term, sent: Any, notation: Notation) -> Any:
        if sent is None or not (text := tidy(written(sent))):
            return None
        spell, levels = self._levels[term.name]
        if (known := spell(text)) is not None:
            return levels[known]
        if isinstance(term.levels[0], bool):
            return None if fold(text) in NO_VALUE else _truth(term.name, sent)
        if isinstance(sent, bool) and (word := spell("yes" if sent else "no")):
            return levels[word]
        if term.may_be_missing and fold(text) in NO_VALUE:
            return None
        if len(text) > LONGEST_LEVEL or not text.isprintable():
            raise BadValues(f"values.{term.name}: a level has at most {LONGEST_LEVEL} printable characters.")
        number = Notation(notation.mark or ".").number(text)
        if number is not None and (code := spell(written(number))):
            return levels[code]
        if listed := term.described.levels:
            raise BadValues(
                f"values.{term.name}: {_quoted(sent)} is not among its `levels`. {suggestion(text, listed)}"
            )
        return text

    def _check_derived(self, values: Mapping[str, Any], given: Mapping[str, Any], notation: Notation) -> None:
        """Refuse a derived value that was sent and says something else than the features do. It may be rounded."""
        known = {name: _as_operand(value) for name, value in values.items()}
        known |= {
            dummy: values[name] == level for name, one in self._groups.items() for level, dummy in one.dummies.items()
        }
        for name, expression in self._derived.items():
            try:
                known[name] = float(expression(known))
            except BadExpression:
                return
            sent = _number(name, given.get(name), notation)
            decimals = len(written(sent).partition(".")[2])
            if sent is not None and not math.isclose(
                known[name], sent, rel_tol=1e-6, abs_tol=0.51 / 10 ** max(decimals, 2)
            ):
                raise BadValues(f"values.{name}: it is {sent:g}, but the other values make it {known[name]:.6g}.")


def _check_correction(term: Term, value: Any) -> None:
    if value is None and not term.may_be_missing:
        raise BadValues(f"values.{term.name}: it cannot be blank.")
    if value is not None and term.levels and value not in term.levels:
        hint = suggestion(str(value), list(map(str, term.levels)))
        raise BadValues(f"values.{term.name}: {_quoted(value)} is none of its levels. {hint}")
    if _unlike_the_table(term, value) == NEGATIVE:
        raise BadValues(f"values.{term.name}: it cannot be negative.")


def _unusual(system: System, values: Mapping[str, Any]) -> list[Term]:
    """List the features that have a level or a blank that the table does not have."""
    return [
        term
        for name, term in system.terms.items()
        if (not term.may_be_missing if values[name] is None else term.levels and values[name] not in term.levels)
    ]


def _unlike_the_table(term: Term, value: Any) -> str | None:
    """Say how a number differs from all of the table's, if it has another sign or lies their whole span away."""
    if term.span is None or not term.is_on_line(value):
        return None
    low, high = term.span
    if value < 0 <= low and not term.described.date:
        return NEGATIVE
    if low < high and not low - (high - low) <= value <= high + (high - low):
        return f"far {'below' if value < low else 'above'} that of every row of the table"
    return None


def _level_spellings(term: Term) -> tuple[KnownSpellings, dict[str, Any]]:
    """Give each level by its name, and by its label."""
    levels = {str(level): level for level in term.levels}
    by_key = {key: level for name, level in levels.items() for key in (name.lower(), name)}
    levels |= {label: by_key.get(key, key) for label, key in term.described.levels_by_label(levels).items()}
    return KnownSpellings(levels), levels


def _as_operand(value: Any) -> Any:
    """Turn a level that is a code into its number."""
    number = Notation(".").number(value) if isinstance(value, str) else None
    return value if number is None else number


def _number(name: str, sent: Any, notation: Notation) -> float | None:
    if sent is None or (isinstance(sent, str) and fold(sent) in NO_VALUE):
        return None
    try:
        number = notation.number(sent.strip()) if isinstance(sent, str) else sent
    except AmbiguousNumber as error:
        raise BadValues(f"values.{name}: {error}") from None
    if number is None or (isinstance(sent, bool)) or not abs(number) < LARGEST_NUMBER:
        raise BadValues(f"values.{name}: {_quoted(sent)} is not possible. Expected: a number.")
    return float(number)


def _percentage(term: Term, number: float) -> float:
    """Take "18%" as 18, or as 0.18 where the table holds fractions."""
    (low, high), fraction = term.span or (0, 0), round(number / 100, 12)
    if term.described.unit == PERCENT or max(map(abs, term.usual or (low, high))) > LARGEST_FRACTION:
        return number
    if low <= number <= high and not low <= fraction <= high:
        raise BadValues(f"values.{term.name}: {number:g}% may be {number:g} or {fraction:g}. Give the bare number.")
    return fraction


def _date(term: Term, sent: Any) -> float | None:
    if sent is None or fold(str(sent)) in NO_VALUE:
        return None
    days = read_date(tidy(str(sent)), term.described.date or "year first", term.span)
    if days is None:
        expected = "a date such as 2025-12-31, whose order and century are not in doubt"
        raise BadValues(f"values.{term.name}: {_quoted(sent)} is not possible. Expected: {expected}.")
    return days


def _truth(name: str, sent: Any) -> bool:
    truth = TRUTHS.get(fold(written(sent)).removesuffix(".0"))
    if truth is None:
        raise BadValues(f"values.{name}: {_quoted(sent)} is not possible. Expected: true or false, or 1 or 0.")
    return truth


def _text(name: str, sent: Any) -> str:
    if not isinstance(sent, str | None):
        raise BadValues(f"values.{name}: give a text.")
    return sent or ""


def _quoted(sent: Any) -> str:
    return repr(sent)[:80]
