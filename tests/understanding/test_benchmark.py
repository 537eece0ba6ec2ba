import pytest
import typer

from benchmarks.intents import Labelled, Understood, read_labelled, wilson

ABOUT_AGE = Labelled(text="if I were 40", intents=["what_if", "feature_effect"], features=["age"])


@pytest.mark.parametrize(
    ("intent", "features", "confusion"),
    [
        ("feature_effect", ["age"], None),
        ("what_if", ["age", "amount"], None),
        ("what_if", ["age", "amount", "job"], "too many features were found"),
        ("what_if", ["amount"], "a feature was missed"),
        ("unclear", ["age"], "what_if → unclear"),
    ],
)
def test_a_message_needs_one_of_its_intents_and_all_its_features(intent, features, confusion):
    assert ABOUT_AGE.confusion(Understood(intent=intent, features=features)) == confusion


def test_the_interval_is_wilsons():
    # As scipy.stats.binomtest(81, 263).proportion_ci(method="wilson") gives it.
    assert wilson(81, 263) == pytest.approx((0.2553, 0.3662), abs=1e-4)


def test_a_faulty_line_is_named(tmp_path):
    (tmp_path / "file.jsonl").write_text('{"text": "why", "intents": ["why"]}\n{"text": "why"}\n')
    with pytest.raises(typer.BadParameter, match="line 2: intents"):
        read_labelled(tmp_path / "file.jsonl")
