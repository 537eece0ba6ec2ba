"""The demonstration model for Adult: default histogram boosting."""

import numpy as np
import pandas as pd
from sklearn.compose import make_column_transformer
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import OrdinalEncoder


def unseen(table: pd.DataFrame) -> pd.Series:
    """The rows kept out of training: every fifth."""
    return pd.Series(np.arange(1, len(table) + 1) % 5 == 0, table.index)


def train(features: pd.DataFrame, outcomes: pd.Series) -> Pipeline:
    named = list(features.select_dtypes(exclude="number"))
    levels = OrdinalEncoder(handle_unknown="use_encoded_value", unknown_value=np.nan)
    columns = make_column_transformer((levels, named), remainder="passthrough")
    boosting = HistGradientBoostingClassifier(categorical_features=list(range(len(named))), random_state=0)
    return make_pipeline(columns, boosting).fit(features, outcomes)
