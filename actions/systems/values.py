"""A case's values as another system sends them, checked against the features."""

import math
from collections.abc import Mapping
from typing import Any

from actions.errors import UserFacingError
from actions.systems.errors import suggestion
from actions.systems.spelling import KnownSpellings, fold, fold_name, tidy
from actions.systems.system import System
from actions.systems.tables.columns import written
from actions.systems.tables.numbers import NO_VALUE, AmbiguousNumber, Notation
from actions.systems.terms import Term
from explain_engine.limits.expression import BadExpression, Expression

TRUTHS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
LONGEST_LEVEL = 200
LARGEST_NUMBER = 1e30
"""Well inside single precision, in which trees compute."""


class BadValues(UserFacingError):
    pass


def read_values(system: System, sent: Mapping[str, Any]) -> dict[str, Any]:
    """Read one value for each feature, as the table spells it, from the features or from the table's own columns."""
    return ValueReader(system).read(sent, Notation(system.description.decimal))


def read_decision(system: System, sent: Any) -> Any:
    """Find the outcome that is named by its key or its label, or in which a regressor's output lies."""
    known = {system.outcome(one): one for one in system.outcomes} | {str(one): one for one in system.outcomes}
    known |= {written(one): one for one in system.outcomes}
    if (name := KnownSpellings(known)(written(sent))) is not None:
        return known[name]
    if system.bands and isinstance(sent, int | float) and not isinstance(sent, bool) and abs(sent) < math.inf:
        return system.bands.outcomes([max(-LARGEST_NUMBER, min(sent, LARGEST_NUMBER))])[0]
    raise BadValues(f"decision: {_quoted(sent)} is no outcome. There are: {', '.join(known)}.")


class ValueReader:
    def __init__(self, system: System) -> None:
        self._system, described = system, system.description
        self._groups = {name: one for name, one in described.features.items() if one.dummies}
        dummies = [dummy for group in self._groups.values() for dummy in group.dummies.values()]
        self.columns = [*system.cases.columns, *dummies, *described.derived]
        """Those that bear on the decision."""
        aside = filter(None, (described.id, described.target, *described.ignore))
        self._spell = KnownSpellings([*self.columns, *aside], fold_name)
        self._derived = {name: Expression(text) for name, text in described.derived.items()}
        self._levels = {name: _level_spellings(term) for name, term in system.terms.items()}

    def lacking(self, given: Mapping[str, Any]) -> list[str]:
        def has_dummies(name: str) -> bool:
            return name in self._groups and all(dummy in given for dummy in self._groups[name].dummies.values())

        return [name for name in self._system.cases.columns if name not in given and not has_dummies(name)]

    def read(self, sent: Mapping[str, Any], notation: Notation) -> dict[str, Any]:
        given = self._named(sent)
        if lacking := self.lacking(given):
            raise BadValues(f"values: {', '.join(lacking)} must be given. Use null for a missing value.")
        if self._system.textual:
            return {name: _text(name, given[name]) for name in self._system.cases.columns}
        values = {name: self._value(term, given, notation) for name, term in self._system.terms.items()}
        self._check_derived(values, given, notation)
        self._check_unseen_values(values)
        return values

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
            number = _number(term.name, given[term.name], notation)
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

    def _level(self, term: Term, sent: Any, notation: Notation) -> Any:
        if sent is None or not (text := tidy(written(sent))):
            return None
        if isinstance(term.levels[0], bool):
            return None if fold(text) in NO_VALUE else _truth(term.name, sent)
        spell, levels = self._levels[term.name]
        if (known := spell(text)) is not None:
            return levels[known]
        if isinstance(sent, bool) and (word := spell("yes" if sent else "no")):
            return levels[word]
        if term.may_be_missing and fold(text) in NO_VALUE:
            return None
        if len(text) > LONGEST_LEVEL or not text.isprintable():
            raise BadValues(f"values.{term.name}: a level has at most {LONGEST_LEVEL} printable characters.")
        number = Notation(notation.mark or ".").number(text)
        return levels[code] if number is not None and (code := spell(written(number))) else text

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

    def _check_unseen_values(self, values: Mapping[str, Any]) -> None:
        """Refuse a level or a blank that the table does not have, unless the model takes it."""
        novel = [
            term
            for name, term in self._system.terms.items()
            if (not term.may_be_missing if values[name] is None else term.levels and values[name] not in term.levels)
        ]
        if not novel:
            return
        try:
            self._system.decide(values)
        except UserFacingError:
            raise
        except Exception:
            term, value = novel[0], values[novel[0].name]
            hint = suggestion(str(value), list(map(str, term.levels))) if term.levels else "Give a number."
            told = "a missing value" if value is None else _quoted(value)
            raise BadValues(f"values.{term.name}: the model cannot take {told}. {hint}") from None


def _level_spellings(term: Term) -> tuple[KnownSpellings, dict[str, Any]]:
    levels = {str(level): level for level in term.levels}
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
