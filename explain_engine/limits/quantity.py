"""What a limit's key measures, where it is an expression over features."""

import numpy as np

from explain_engine.errors import ExplainError
from explain_engine.features.feature import Floats
from explain_engine.features.schema import Schema
from explain_engine.limits.expression import BadExpression, Expression

CONSTANTS = {"inf": np.inf, "Inf": np.inf}


class Quantity:
    """An expression over coded rows: a number is itself in it, and a level is its position."""

    def __init__(self, key: str, schema: Schema) -> None:
        self._key, self._names = key, schema.names
        try:
            self._expression = Expression(key, longest=None)
        except BadExpression as error:
            raise self._refusal(str(error)) from None
        for name in self._expression.names:
            if name not in schema.names and name not in CONSTANTS:
                raise self._refusal(f"there is no feature {name!r}")

    def __call__(self, rows: Floats) -> Floats:
        try:
            values = self._expression.with_infinities(CONSTANTS | dict(zip(self._names, rows.T, strict=True)))
        except BadExpression as error:
            raise self._refusal(str(error)) from None
        return np.broadcast_to(values, len(rows))

    def _refusal(self, reason: str) -> ExplainError:
        return ExplainError(f"The limit on {self._key!r} names no feature, and is no expression: {reason}.")
