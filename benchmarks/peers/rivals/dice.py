"""DiCE's random search, with its defaults."""

from typing import Any

import dice_ml
import pandas as pd
from raiutils.exceptions import UserConfigValidationException

from benchmarks.peers.stopwatch import Watched
from benchmarks.peers.systems import System


class Rival:
    def __init__(self, system: System, model: Watched) -> None:
        self._system = system
        self._plain = {name: object for name in system.data if name not in system.numbers}
        outcomes = (system.model.predict(system.data) == system.model.classes_[1]).astype(int)
        table = system.data.astype(self._plain).assign(outcome=outcomes)
        data = dice_ml.Data(dataframe=table, continuous_features=system.numbers, outcome_name="outcome")
        self._dice = dice_ml.Dice(data, dice_ml.Model(model=model, backend="sklearn"), method="random")

    def explain(self, case: pd.DataFrame) -> Any:
        try:
            found = self._dice.generate_counterfactuals(
                case.astype(self._plain), total_CFs=3, features_to_vary=list(self._system.source.free), random_seed=0
            )
        except UserConfigValidationException as error:
            if "No counterfactuals found" not in str(error):
                raise
            return None
        return found.cf_examples_list[0]

    def report(self, found: Any, case: pd.DataFrame) -> list[dict[str, Any]]:
        """The rows that DiCE shows to a user."""
        if found is None:
            return []
        shown = found.final_cfs_df if found.final_cfs_df_sparse is None else found.final_cfs_df_sparse
        return list(shown[list(case)].astype(dict(case.dtypes)).to_dict("records"))
