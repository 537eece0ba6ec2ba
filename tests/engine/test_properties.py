"""What must hold for any table and any model, over generated ones."""

import json

import numpy as np
import pandas as pd
import pytest

from explain_engine import Explainer, Limit

METHODS = (
    "trepan beta goldeneye vin partial_dependence ice qii anchors lime shapley lemna local_gradient counterfactuals"
)
COLUMNS = [
    lambda rng, n: pd.Series(rng.integers(-5, 60, n)),
    lambda rng, n: pd.Series(rng.normal(0, 1, n) * 10.0 ** rng.integers(-6, 9)),
    lambda rng, n: pd.Series(rng.random(n), dtype="float32"),
    lambda rng, n: pd.Series(rng.random(n).round(2)).mask(rng.random(n) < 0.3),
    lambda rng, n: pd.Series(rng.integers(0, 9, n), dtype="Int64").mask(rng.random(n) < 0.2),
    lambda rng, n: pd.Series(rng.integers(0, 255, n), dtype="uint8"),
    lambda rng, n: pd.Series(rng.random(n) < 0.3),
    lambda rng, n: pd.Series(rng.choice(list("abcd"), n)).mask(rng.random(n) < 0.1),
    lambda rng, n: pd.Series(rng.choice(["x", "y", "z"], n), dtype="category"),
    lambda rng, n: pd.Series(rng.choice([3, 1, 2], n), dtype=pd.CategoricalDtype([3, 1, 2], ordered=True)),
    lambda rng, n: pd.Series([f"id{at}" for at in range(n)], dtype=object),
    lambda rng, n: pd.Series(pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.integers(0, 9, n), "D")),
    lambda rng, n: pd.Series(np.full(n, 7.5)),
    lambda rng, n: pd.Series(np.full(n, np.nan)),
]


def generated(seed):
    """A table of any dtypes, and a model that counts votes: for two classes, for three, or as a quantity."""
    rng = np.random.default_rng(seed)
    rows = rng.choice([12, 60, 300])
    data = pd.DataFrame(
        {f"c{at}": COLUMNS[kind](rng, rows) for at, kind in enumerate(rng.choice(len(COLUMNS), rng.integers(1, 6)))}
    )
    marks = data.iloc[1]

    def model(frame):
        assert frame.dtypes.equals(data.dtypes)
        votes = np.zeros(len(frame))
        for name, column in frame.items():
            test = (
                column.isna()
                if pd.isna(marks[name])
                else column >= marks[name]
                if column.dtype.kind in "iuf"
                else column == marks[name]
            )
            votes += test.to_numpy(bool, na_value=False)
        share = votes / frame.shape[1]
        return [np.where(share > 0.5, "yes", "no"), np.digitize(share, [0.3, 0.7]), share + 0.01][seed % 3]

    return model, data, ["yes", 2, (0.7, None)][seed % 3]


@pytest.mark.parametrize("seed", range(18))
def test_every_answer_is_strict_json_and_repeats(seed):
    model, data, favourable = generated(seed)
    first, second = (Explainer(model, data.copy(), favourable, seed) for _ in range(2))
    told = {method: first.run(method, data.iloc[[0]]) for method in METHODS.split()}
    for method in reversed(told):
        again = second.run(method, data.iloc[[0]])
        assert json.dumps(again.to_dict(), allow_nan=False) == json.dumps(told[method].to_dict(), allow_nan=False)
        assert set(again.features) <= set(data)
        assert method in again._repr_html_()


def test_advice_turns_the_model_and_leaves_frozen_features_bit_for_bit():
    advised = 0
    for seed in range(90):
        model, data, favourable = generated(seed)
        frozen = list(data)[1::2]
        explainer = Explainer(model, data, favourable, seed, limits=dict.fromkeys(frozen, Limit("never")))

        def favoured(frame, model=model, favourable=favourable):
            return model(frame) >= 0.7 if isinstance(favourable, tuple) else model(frame) == favourable

        point = data.iloc[[0]]
        points = explainer.counterfactuals(point, realism=1 + seed // 3 % 3).points
        assert (favoured(points) != favoured(point)).all()
        expected = point.loc[[0] * len(points), frozen].reset_index(drop=True)
        pd.testing.assert_frame_equal(points[frozen], expected, check_exact=True, check_column_type=False)
        advised += bool(len(points))
    assert advised > 45
