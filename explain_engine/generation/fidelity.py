"""How well a proxy that gives decisions agrees with the model, and what a reader must be told about that."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from explain_engine.features.feature import Floats, Mask

FIDELITY_FLOOR = 0.7
FEWEST_TO_HOLD_OUT = 100
NEARLY_EVERYONE = 0.95


def hold_out(rows: Floats, *, has_copies: bool) -> tuple[Mask, Mask]:
    """The samples to fit on, and those to measure on. With very few, both are all of them. Copies stay together."""
    count, everything = len(rows), np.ones(len(rows), bool)
    is_fitted = np.arange(count) < count * 3 // 4
    if has_copies:
        distinct, places = np.unique(pd.util.hash_pandas_object(pd.DataFrame(rows), index=False), return_inverse=True)
        count, is_fitted = len(distinct), places % 4 < 3
    return (is_fitted, ~is_fitted) if count >= FEWEST_TO_HOLD_OUT else (everything, everything)


def commonest_share(decisions: NDArray[Any]) -> float:
    return float(np.bincount(pd.factorize(decisions)[0]).max() / len(decisions))


def agreement_of(mimicked: NDArray[Any], decided: NDArray[Any], *, quantity: bool = False) -> dict[str, Any]:
    """Fidelity is the share of equal decisions, or R² for a quantity. The baseline is that of always guessing."""
    if quantity:
        fidelity, baseline = 1 - float(np.mean((mimicked - decided) ** 2) / (decided.var() or 1)), 0.0
    else:
        fidelity, baseline = float(np.mean(mimicked == decided)), commonest_share(decided)
    return {"fidelity": fidelity, "baseline": baseline, "samples": len(decided)}


def caveats(proxy: str, fidelity: float, baseline: float) -> dict[str, str]:
    notes = {}
    if fidelity < FIDELITY_FLOOR or fidelity <= baseline < 1:
        notes["rough"] = f"The {proxy} disagrees with the model too often to rely on."
    if baseline >= NEARLY_EVERYONE:
        notes["nearly_everyone"] = "Nearly everyone gets the same outcome."
    return notes
