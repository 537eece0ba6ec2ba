"""python workloads.py NAME HOME: prints what some work costs, as JSON. It runs on the last release's code too."""

import json
import sys
from pathlib import Path
from statistics import median
from time import process_time
from typing import Any

import pandas as pd

from explain_engine import Explainer

ROWS, CASES = 32, 20


def wide() -> dict[str, Any]:
    from lightgbm import LGBMClassifier
    from sklearn.datasets import make_classification

    numbers, outcomes = make_classification(5000, 200, n_informative=30, random_state=1)
    data = pd.DataFrame(numbers).add_prefix("x")
    model = LGBMClassifier(n_jobs=1, random_state=0, verbose=-1).fit(data, outcomes)
    rows, began = data[model.predict(data) == 0][:ROWS], process_time()
    found = Explainer(model, data, 1).counterfactual_table(rows, progress=False)
    unfinished, changes = sum("budget" in one.notes for one in found), sum(one.size for one in found)
    return {"seconds": (process_time() - began) / ROWS, "unfinished": unfinished, "changes": changes / ROWS}


def why(home: Path, name: str) -> dict[str, Any]:
    from actions.dialogue.cases import Case
    from actions.operations.offline_answers import worded_reasons
    from actions.systems.catalogue import Catalogue

    system, seconds = Catalogue(home).get(name), []
    for case in system.cases.index[~system.population.favoured][:CASES]:
        began = process_time()
        worded_reasons(system, Case.in_table(system, case))
        seconds.append(process_time() - began)
    return {"seconds": median(seconds)}


if __name__ == "__main__":
    print(json.dumps(wide() if sys.argv[1] == "wide" else why(Path(sys.argv[2]), sys.argv[3])))
