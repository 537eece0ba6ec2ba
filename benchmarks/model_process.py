"""python -m benchmarks.model_process: what a model's own process adds to the work of a "why"."""

import runpy
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import joblib
import pandas as pd

from actions.operations import offline_answers
from actions.replies.explanations import explanation_message
from actions.replies.renderer import ReplyRenderer
from actions.systems.catalogue import BUILT_IN
from actions.systems.system import System
from actions.systems.versions.preparing import prepare
from benchmarks.service.calling import interleaved, timed
from benchmarks.service.figures import times

CASES = 60
SOURCE = BUILT_IN / "german_credit"


def loaded(folder: Path, keys: str) -> System:
    text = (SOURCE / "system.toml").read_text(encoding="utf-8").replace("recipe.py", "model.joblib")
    (folder / "system.toml").write_text(keys + text, encoding="utf-8")
    return prepare(folder / "system.toml").system


def asking_why(system: System) -> Callable[[], float]:
    cases = iter(system.cases.index[~system.population.favoured])

    def why(case: str) -> None:
        system.decide(system.record(case))
        explanation_message(
            offline_answers.reasons(system, case), ReplyRenderer(system, case, record=system.record(case))
        )

    return lambda: timed(lambda: why(next(cases)))


def main() -> None:
    table = pd.read_csv(SOURCE / "german_credit.csv")
    model = runpy.run_path(str(SOURCE / "recipe.py"))["train"](
        table.drop(columns=["application", "risk"]), table["risk"]
    )
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        table.to_csv(folder / "german_credit.csv", index=False)
        joblib.dump(model, folder / "model.joblib")
        systems = [loaded(folder, keys) for keys in (f'model_python = "{sys.executable}"\n', "")]
        apart, within = interleaved(CASES, *map(asking_why, systems))
    print(times("A “why” with the model in its own process / in Askwhy's", apart, within))


if __name__ == "__main__":
    main()
