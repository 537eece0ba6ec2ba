"""Carries values from log-odds to probabilities, by the rule of DeepLIFT (Shrikumar, Greenside and Kundaje, 2017).

Against each background row, a point's values are multiplied by the slope of the chord from that row's log-odds and
probability to the point's. The slopes change smoothly with the point's log-odds, so a few weightings of the background
make up all of them.
"""

import numpy as np

from explain_engine.features.feature import Floats

TOLERANCE = 3e-4
"""Of the largest weighting, below which one is left out."""
SPREAD = np.linspace(-12, 12, 49)


def logistic(margins: Floats) -> Floats:
    return np.asarray(np.exp(-np.logaddexp(0, -margins)))


class Chords:
    def __init__(self, margins: Floats) -> None:
        """`margins` are the background's log-odds."""
        self._margins = margins
        slopes = self._slopes(SPREAD)
        _, sizes, basis = np.linalg.svd(slopes / np.linalg.norm(slopes, axis=1, keepdims=True), full_matrices=False)
        self.basis: Floats = basis[sizes > TOLERANCE * sizes[0]].T
        """By background row and weighting."""

    def mix(self, margins: Floats) -> Floats:
        """By point and weighting."""
        return self._slopes(margins) @ self.basis

    def _slopes(self, margins: Floats) -> Floats:
        gaps, theirs = margins[:, None] - self._margins, logistic(self._margins)
        is_flat = np.abs(gaps) < 1e-6
        return np.where(
            is_flat, theirs * (1 - theirs), (logistic(margins)[:, None] - theirs) / np.where(is_flat, 1, gaps)
        )
