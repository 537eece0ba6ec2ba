"""python -m benchmarks.peers.rivals.trees TOOL DATA FILE: saves a tool's values, and its CPU seconds for each row."""

import sys
from time import process_time
from typing import Any

import numpy as np
import pandas as pd
import shap
from woodelf import WoodelfExplainer

from benchmarks.peers.systems import load
from benchmarks.peers.tree_tables import small_table, tree_table

MOST_ROWS_FOR_SHAP = 200
"""Its time is the same for each row, and 5,000 would take five minutes."""


def interventional(trees: Any, rows: pd.DataFrame, background: pd.DataFrame) -> Any:
    everyone = shap.maskers.Independent(background, max_samples=len(background))
    return shap.TreeExplainer(trees, everyone).shap_values(rows[:MOST_ROWS_FOR_SHAP], check_additivity=False)


def path_dependent(trees: Any, rows: pd.DataFrame, background: pd.DataFrame) -> Any:
    return shap.TreeExplainer(trees).shap_values(rows, check_additivity=False)


def woodelf(trees: Any, rows: pd.DataFrame, background: pd.DataFrame) -> Any:
    return WoodelfExplainer(trees, background).shap_values(rows, verbose=False)


def small(trees: Any, rows: pd.DataFrame, background: pd.DataFrame) -> Any:
    return shap.TreeExplainer(trees, background).shap_values(rows)


def small_probability(trees: Any, rows: pd.DataFrame, background: pd.DataFrame) -> Any:
    return shap.TreeExplainer(trees, background, model_output="probability").shap_values(rows)


def main(name: str, data: str, file: str) -> None:
    tool = {one.__name__: one for one in (interventional, path_dependent, woodelf, small, small_probability)}[name]
    given = (small_table if name.startswith("small") else tree_table)(load(data)).as_numbers()
    began = process_time()
    values = np.asarray(tool(*given))
    np.savez(file, values=values, seconds=(process_time() - began) / len(values))


if __name__ == "__main__":
    main(*sys.argv[1:])
