"""A ratio, and whether it meets its target."""

import os
from dataclasses import dataclass


@dataclass(frozen=True)
class Figure:
    name: str
    ours: float
    base: float
    unit: str
    most: float | None = None
    least: float | None = None

    @property
    def missed(self) -> bool:
        ratio = self.ours / self.base
        return (self.most is not None and ratio > self.most) or (self.least is not None and ratio < self.least)

    def __str__(self) -> str:
        target = f"≤ {self.most:g}" if self.most is not None else f"≥ {self.least:g}" if self.least else ""
        verdict = f", target {target}: {'MISSED' if self.missed else 'met'}" if target else ""
        sides = f"{self.ours:.1f} / {self.base:.1f} {self.unit}"
        return f"{self.name}: {sides} = {self.ours / self.base:.2f}{verdict} (load {os.getloadavg()[0]:.1f})"


def times(name: str, ours: float, base: float, most: float | None = None) -> Figure:
    """Of two durations in seconds."""
    return Figure(name, 1000 * ours, 1000 * base, "ms", most)
