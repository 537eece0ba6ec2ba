"""The guide to connecting a model, followed as it is written, with a data set that is not built in."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import joblib
import pandas as pd
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

from tests.running import ROOT, environment


def test_the_guide_leads_from_a_table_and_a_model_to_private_conversations(server, tmp_path):
    table = pd.read_csv(shutil.copy(ROOT / "tests/understanding/home_loan/home_loan.csv", tmp_path / "loans.csv"))
    encoded = (OneHotEncoder(sparse_output=False), make_column_selector(dtype_exclude="number"))
    model = make_pipeline(
        make_column_transformer(encoded, remainder="passthrough"), HistGradientBoostingClassifier(max_iter=30)
    )
    joblib.dump(model.fit(table.drop(columns=["application", "outcome"]), table["outcome"]), tmp_path / "loans.joblib")

    variables = environment(server.home, **server.settings)
    variables["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), variables["PATH"]])
    printed, description = "", tmp_path / "loans.toml"
    for language, block in re.findall(
        r"```(\w+)\n(.*?)```", (ROOT / "docs/connecting.md").read_text(encoding="utf-8"), re.DOTALL
    ):
        if language == "toml" and block.splitlines()[0] not in description.read_text():
            description.write_text(description.read_text() + "\n" + block)
        elif language == "toml":
            section = re.escape(block.splitlines()[0]) + r".*?\n\n"
            description.write_text(re.sub(section, block + "\n", description.read_text(), flags=re.DOTALL))
        else:
            done = subprocess.run(["sh", "-ec", block], cwd=tmp_path, env=variables, capture_output=True, text=True)
            assert done.returncode == 0, done.stderr
            printed += done.stdout

    from_table, posted = (server.open(link=link) for link in re.findall(r"http://\S+/case#\w+", printed))
    for talk in (from_table, posted):
        assert talk.say("why was I rejected")["explanation"]["features"][0] == "credit_history"
    posted.say("what if I borrowed 100k")
    assert "100 thousand instead of $240 thousand" in posted.text
    notice = (tmp_path / "notices" / "H0002.html").read_text(encoding="utf-8")
    assert "Example Lending" in notice
