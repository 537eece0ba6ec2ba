"""A linear model as one straight line for each number, and one value for each level."""

from collections.abc import Mapping, Sequence

import numpy as np

from explain_engine.exact.masks import Indices
from explain_engine.features.feature import Floats
from explain_engine.features.schema import Schema
from explain_engine.reading.structures import Linear, Unreadable
from explain_engine.replica.cells import Cells, Probed


class Terms:
    def __init__(self, linear: Linear, probes: Sequence[Probed], schema: Schema) -> None:
        self.cells: list[Cells] = []
        self._lines: list[tuple[Floats, Floats]] = []
        """By cell and output: the term at the cell's low end, and its slope."""
        for feature, one in zip(schema, probes, strict=True):
            on_line = np.isfinite(feature.on_line(one.values)) & feature.numeric
            differs, terms = ~(on_line[1:] & on_line[:-1]), one.columns @ linear.slopes[one.own]
            cells, lows, highs = one.cells(differs)[0], terms[np.append(True, differs)], terms[np.append(differs, True)]
            widths = np.where(cells.highs > cells.lows, cells.highs - cells.lows, 1)
            self.cells.append(cells)
            self._lines.append((lows, (highs - lows) / widths[:, None]))
            if not np.allclose(
                self.term(len(self.cells) - 1, one.values, cells.of(one.values)[0]),
                terms,
                0,
                1e-6 * np.abs(terms).max(),
            ):
                raise Unreadable("a term is no straight line in its feature")

    def term(self, feature: int, values: Floats, places: Indices) -> Floats:
        lows, slopes = self._lines[feature]
        gaps = values - self.cells[feature].lows[places]
        return np.asarray(lows[places] + slopes[places] * np.where(np.isnan(gaps), 0, gaps)[:, None])

    def sums(self, rows: Floats, shared: Mapping[int, int], varying: Mapping[int, Indices]) -> Floats:
        """By row and output. Each feature has one cell that all rows share, or one for each."""
        lines = ((self._lines[j], cell, rows[0, j] - self.cells[j].lows[cell]) for j, cell in shared.items())
        common = sum(lows[cell] + slopes[cell] * gap for (lows, slopes), cell, gap in lines)
        start = np.zeros((len(rows), self._lines[0][0].shape[1])) + common
        return np.asarray(sum((self.term(j, rows[:, j], own) for j, own in varying.items()), start))
