import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier

from actions.dialogue import needs
from actions.dialogue.state import State
from actions.operations import offline_answers
from actions.systems.cases.decisions import DecisionReader
from actions.systems.cases.values import BadValues, ValueReader
from tests.systems.workbench import OUTCOMES, Workbench, fitted

CLEAN = {"income": 2500, "rate": 3.5, "savings": "None", "city": "Zürich", "gender": "male"}
ENCODED = {"income": 2000, "rate": 4, "savings_None": 1, "savings_some money": 0}


@pytest.fixture(scope="module")
def system(tmp_path_factory, table, model):
    return Workbench(tmp_path_factory.mktemp("plain")).add(table, model)


@pytest.fixture(scope="module")
def encoded(tmp_path_factory, table):
    columns = pd.get_dummies(table[["income", "rate", "savings"]], dtype=int).drop(columns="savings_NA")
    columns["interest"] = columns["income"] * columns["rate"] / 300
    rest = (
        f"{OUTCOMES}[derived]\ninterest = 'income * rate / 300'\n[features.savings]\nbaseline = 'unknown'\n"
        "dummies = { none = 'savings_None', some = 'savings_some money' }\n"
    )
    tree = DecisionTreeClassifier().fit(columns, table["outcome"])
    return Workbench(tmp_path_factory.mktemp("encoded")).add(columns, tree, rest, id=None, target=None)


def test_values_are_read_as_tolerantly_as_a_table(system):
    sent = {" Income": "2 500", "RATE": "3,5", "savings": "none", "city": "zu\u0308rich ", "gender": "Male", "ID": "7"}
    assert read_values(system, sent) == CLEAN


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"incme": 1}, "Did you mean 'income'"),
        ({"Income": 1}, "income is given twice"),
        ({"income": "2,500"}, "decimal mark or a thousands mark"),
        ({"income": "plenty"}, "Expected: a number"),
        ({"income": float("inf")}, "Expected: a number"),
        ({"income": 10**400}, "Expected: a number"),
        ({"income": True}, "Expected: a number"),
        ({"income": None}, "cannot take a missing value"),
        ({"city": ["Zürich"]}, "give a text"),
        ({"city": "x" * 201}, "at most 200"),
    ],
)
def test_a_value_that_cannot_be_used_is_named(system, change, cause):
    with pytest.raises(BadValues, match=cause):
        read_values(system, CLEAN | change)


def test_a_fraction_is_not_cut_off_where_the_table_has_whole_numbers(system, model):
    values = read_values(system, CLEAN | {"income": 2500.9})
    assert system.decide(values).chances["approved"] == model.predict_proba(pd.DataFrame([values]))[0, 0]
    assert values["income"] == 2500.9


def test_an_unseen_level_is_kept_and_flagged_if_the_model_takes_it(bench, system, table):
    values = read_values(system, CLEAN | {"city": "Graz"})
    assert values["city"] == "Graz"
    assert "unseen_value" in needs.ask(system, *needs.for_reasons(system, State(), values)).notes
    with pytest.raises(BadValues, match=r"values\.city: the model cannot take 'Graz'"):
        read_values(bench.add(table, fitted(table, unknown="error")), values)


@pytest.mark.parametrize(
    ("sent", "level"),
    [
        (ENCODED, "none"),
        (ENCODED | {"interest": 26.67, "savings_None": "0"}, "unknown"),
        ({"income": 2000, "rate": 4, "savings": "Some"}, "some"),
    ],
)
def test_the_tables_own_columns_or_the_features_may_be_sent(encoded, sent, level):
    assert read_values(encoded, sent) == {"income": 2000, "rate": 4, "savings": level}


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"savings_some money": 1}, "only one can be set"),
        ({"savings": "some"}, "must agree"),
        ({"savings_None": 2}, "1 or 0"),
        ({"interest": 30}, "the other values make it 26.6667"),
    ],
)
def test_columns_that_contradict_each_other_are_refused(encoded, change, cause):
    with pytest.raises(BadValues, match=cause):
        read_values(encoded, ENCODED | change)


def test_a_decision_is_named_in_any_letter_case(system):
    assert DecisionReader.of(system).outcome(" Rejected") == "rejected"
    with pytest.raises(BadValues, match="approved, rejected"):
        DecisionReader.of(system).outcome("maybe")


def test_a_system_over_a_wrapped_model_asks_only_through_the_wrapper(system):
    class Counting:
        rows = 0

        def __init__(self, model):
            self.classes_, self._model = model.classes_, model

        def predict(self, frame):
            return self._model.predict(frame)

        def predict_proba(self, frame):
            self.rows += len(frame)
            return self._model.predict_proba(frame)

    wrapped = system.over(Counting)
    assert offline_answers.reasons(wrapped, "0001").features == offline_answers.reasons(system, "0001").features
    assert wrapped.model.rows > 0
    assert not isinstance(system.model, Counting)


def read_values(system, sent):
    return ValueReader(system).read(sent)
