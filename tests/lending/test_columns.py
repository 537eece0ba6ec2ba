"""Dates, codes, flags and dummies, as lenders' tables have them."""

import tomllib

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

from actions.systems.errors import DescriptionError
from tests.lending.conftest import applicants


@pytest.mark.parametrize("spelling", ["%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d-%b-%y", "%B %d, %Y", "%Y-%m-%d 00:00:00"])
def test_dates_are_the_same_in_any_spelling(lending, new_lending, spelling):
    table = applicants()
    new_lending.add(table.assign(opened=pd.to_datetime(table["opened"]).dt.strftime(spelling)))
    pd.testing.assert_frame_equal(new_lending.system.cases, lending.system.cases)
    assert new_lending.system.population.decisions.equals(lending.system.population.decisions)


def test_a_day_and_a_month_in_doubt_are_asked_about(new_lending):
    table = applicants().assign(opened=np.resize(["03/04/2024", "05/06/2019"], 240))
    with pytest.raises(DescriptionError, match="in '03/04/2024', the day or the month may come first"):
        new_lending.add(table)
    system = new_lending.add(table, rest='date = "month first"').system
    assert system.terms["opened"].show(system.record("A0")["opened"]) == "4 March 2024"


@pytest.mark.parametrize(
    ("rest", "cause"),
    [
        ('[[policies]]\nwhen = "agee < 1"\noutcome = "declined"\nreason = "No."', "Did you mean 'age'"),
        ('[[policies]]\nwhen = "age < 1"\noutcome = "denied"\nreason = "No."', "'denied' is no outcome"),
        ('[[reason_codes]]\nfeatures = ["pay", "pay"]\nsentence = "No."', "listed twice"),
        ("[features.phone]\nwith_time = true", "needs a `unit` of days"),
        ('[features.phone]\nspecial = { none = "no file" }', "Name a code by its number"),
        ('[features.phone]\nreach = "far"', 'a share such as "30%"'),
    ],
)
def test_a_mistake_in_a_new_key_is_named(new_lending, rest, cause):
    with pytest.raises(DescriptionError, match=cause):
        new_lending.add(rest=rest)


def test_a_draft_finds_flags_codes_and_dummies_without_underscores(new_lending):
    rng, table = np.random.default_rng(0), applicants()[["pay", "months", "phone"]]
    purposes = pd.get_dummies(rng.choice(["NewCar", "UsedCar", "Repairs"], 240), dtype=int).add_prefix("loanpurpose")
    table = table.assign(since=np.where(rng.random(240) < 0.5, -999, np.arange(240) % 12 * 5)).join(purposes)
    new_lending.write(table, LogisticRegression(max_iter=1000).fit(table, table["pay"] > 3000))
    done = new_lending.run("describe", new_lending.folder / "loans.csv", "--model", new_lending.folder / "model.joblib")
    features = tomllib.loads(done.stdout)["features"]
    assert features["phone"]["level_labels"] == {"0": "no", "1": "yes"}
    assert [(list(features[name]["special"]), features[name]["range"][0]) for name in ("since", "months")] == [
        (["-999"], 0),
        (["-9"], 0),
    ]
    assert (features["loanpurpose"]["label"], features["loanpurpose"]["level_labels"]["NewCar"]) == (
        "loan purpose",
        "new car",
    )
    assert "-999 is a code" in done.stderr
