"""A second lender's system, which the dialogue model was not trained for."""

import shutil
from pathlib import Path

import joblib
import pandas as pd
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

FOLDER = Path(__file__).parent / "understanding" / "home_loan"
OPERATORS_TEXTS = """
[[answers]]
questions = ["When can I apply again?", "Is there a waiting period?"]
text = "You may apply again after ninety days."

[[answers]]
questions = ["Where did you get my data?"]
text = "We use what you wrote on the form, and your file at the credit bureau."

[support.fraud]
text = "We will freeze the application while we look into it."
contact = "fraud@example.org"
"""


def write_home_loan(folder):
    """Writes the table, a model and the description with the operator's own texts, and gives the description's path."""
    shutil.copytree(FOLDER, folder, dirs_exist_ok=True)
    table = pd.read_csv(folder / "home_loan.csv")
    encoder = make_column_transformer(
        (StandardScaler(), make_column_selector(dtype_include="number")), remainder=OneHotEncoder()
    )
    model = make_pipeline(encoder, LogisticRegression())
    joblib.dump(
        model.fit(table.drop(columns=["application", "outcome"]), table["outcome"]), folder / "home_loan.joblib"
    )
    description = folder / "home_loan.toml"
    description.write_text(description.read_text(encoding="utf-8") + OPERATORS_TEXTS, encoding="utf-8")
    return description
