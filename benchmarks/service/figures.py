"""Two figures that were measured side by side, and their ratio."""

import os
from dataclasses import dataclass


@dataclass(frozen=True)
class Figure:
    name: str
    ours: float
    base: float
    unit: str

    def __str__(self) -> str:
        sides = f"{self.ours:.1f} / {self.base:.1f} {self.unit}"
        return f"{self.name}: {sides} = {self.ours / self.base:.2f} (load {os.getloadavg()[0]:.1f})"


def times(name: str, ours: float, base: float) -> Figure:
    """Of two durations in seconds."""
    return Figure(name, 1000 * ours, 1000 * base, "ms")
