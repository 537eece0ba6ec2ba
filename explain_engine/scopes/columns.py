"""Some real rows, feature by feature, as every question that looks at them needs them."""

from functools import cache

import numpy as np

from explain_engine.features.feature import Floats
from explain_engine.features.schema import Schema
from explain_engine.model.lazy import cached_property

MOST_ROWS = 2000


class Columns:
    def __init__(self, schema: Schema, rows: Floats) -> None:
        self._schema, self._rows = schema, rows[:: -(-len(rows) // MOST_ROWS) or 1]
        self.in_order = cache(lambda j: np.sort(self.real[j][np.isfinite(self.real[j])]))
        """A feature's values that lie on the line, the lowest first."""

    @cached_property
    def real(self) -> list[Floats]:
        return [
            one.on_line(column) for one, column in zip(self._schema, np.ascontiguousarray(self._rows.T), strict=True)
        ]
