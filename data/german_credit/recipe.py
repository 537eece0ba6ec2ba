"""The demonstration model for German credit: a default random forest."""

import pandas as pd
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import OneHotEncoder


def unseen(table: pd.DataFrame) -> pd.Series:
    """The rows kept out of training: every fifth, among them application 286 of the IBEX paper."""
    return table["application"].astype(int) % 5 == 1


def train(features: pd.DataFrame, outcomes: pd.Series) -> Pipeline:
    levels = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    columns = make_column_transformer((levels, make_column_selector(dtype_exclude="number")), remainder="passthrough")
    return make_pipeline(columns, RandomForestClassifier(random_state=0)).fit(features, outcomes)
