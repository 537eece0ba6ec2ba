"""How a model's scores and decisions follow from its margins, as seen on rows that it has answered."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from explain_engine.exact.rescaling import logistic
from explain_engine.features.feature import Floats, Mask

Link = Callable[[Floats], Floats]

DIGITS = 12
"""A forest's votes can tie, and must still do so when they are added up in another order."""
USUAL_CUTS = (0.5, 0.0)
NARROW = 0.05
"""A cut that is known to lie this near to where the scores tie, on their scale, is taken to lie there."""


def link_of(margins: Floats, scores: Floats, signs: Sequence[int]) -> Link | None:
    """The function that gives these scores, by row and class, or these outputs of a regressor."""
    sides = np.array(signs) if margins.shape[1] == 1 else np.ones(margins.shape[1])
    links: list[Link] = [
        lambda own: own * sides + (sides < 0),
        lambda own: own * sides,
        lambda own: logistic(own * sides),
        lambda own: np.exp(own - np.logaddexp.reduce(own, axis=1, keepdims=True)),
    ]
    if scores.ndim == 1:
        links = [lambda own: own[:, 0], lambda own: np.exp(own[:, 0])]
    slack = 1e-5 * np.abs(scores).max()
    fitting = (
        one for one in links if one(margins).shape == scores.shape and np.allclose(one(margins), scores, 0, slack)
    )
    return next(fitting, None)


@dataclass(frozen=True)
class Steps:
    """With one margin, each class has a stretch of it. With several, the highest wins, and there are no stretches."""

    labels: NDArray[Any]
    lows: Floats | None = None
    highs: Floats | None = None

    @classmethod
    def fitted(
        cls, margins: Floats, decisions: NDArray[Any], classes: Sequence[Any], signs: Sequence[int], link: Link | None
    ) -> "Steps | None":
        """None if the decisions follow in neither way."""
        if margins.shape[1] > 1:
            steps = cls(np.array(classes, object if decisions.dtype.kind == "O" else None))
            return steps if len(classes) == margins.shape[1] and (steps(margins)[0] == decisions).all() else None
        order = np.argsort(margins[:, 0])
        ordered, given = margins[order, 0].round(DIGITS), decisions[order]
        firsts = np.flatnonzero(np.append(True, given[1:] != given[:-1]))
        lows, highs = ordered[firsts], ordered[np.append(firsts[1:], 0) - 1]
        if len(set(given[firsts].tolist())) < len(firsts) or (lows[1:] <= highs[:-1]).any():
            return None
        if len(firsts) == 1 and len(classes) == 2:  # the other class lies somewhere further that way
            labels = np.array(classes, object if decisions.dtype.kind == "O" else None)[np.argsort(signs)]
            is_low = labels[0] == given[0]
            return cls(
                labels,
                np.array([-np.inf, np.inf if is_low else lows[0]]),
                np.array([highs[0] if is_low else -np.inf, np.inf]),
            )
        if len(firsts) == len(classes):
            lows[0], highs[-1] = -np.inf, np.inf
        if link and len(firsts) == len(classes) == 2:
            cut = next(one for one in USUAL_CUTS if np.ptp(link(np.array([[one]]))) == 0)
            if highs[0] <= cut < lows[1] and np.ptp(link(np.array([highs[:1], lows[1:]]))[:, 0]) <= NARROW:
                highs[0], lows[1] = cut, np.nextafter(cut, np.inf)
        return cls(given[firsts], lows, highs)

    def __call__(self, margins: Floats) -> tuple[NDArray[Any], Mask]:
        """The decisions, and which of them are unsure, since their margin lies in no stretch."""
        margins = margins.round(DIGITS)
        if self.lows is None or self.highs is None:
            return self.labels[margins.argmax(axis=1)], np.zeros(len(margins), bool)
        places = self.lows.searchsorted(margins[:, 0], "right") - 1
        return self.labels[places], (places < 0) | (margins[:, 0] > self.highs[places])
