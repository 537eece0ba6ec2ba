import pytest

from explain_engine import Context, Explainer, ExplainError

ALL = "rule > tree > importance > dependence > counterfactual"
UP, DOWN = "1 > 2 > 3", "3 > 2 > 1"
# Table 1 of the IBEX paper: format, simplicity, generality, realism, actionability, nature, and the priorities.
TABLE_1 = {
    ("technical_expert", "improve"): (ALL, DOWN, DOWN, "1", "False", "True", "generality format simplicity"),
    ("technical_expert", "trust"): (ALL, DOWN, "3", DOWN, "False", "True", "simplicity realism format"),
    ("domain_expert", "trust"): (ALL, DOWN, "3", "3", "False", "True > False", "simplicity nature format"),
    ("domain_expert", "challenge"): (ALL, DOWN, UP, "1", "False", "False > True", "format nature simplicity"),
    ("domain_expert", "action"): ("counterfactual", DOWN, UP, "2", "True", "False", "simplicity generality"),
    ("auditor", "trust"): (ALL, DOWN, "3", "3", "False", "True > False", "simplicity nature format"),
    ("auditor", "challenge"): (ALL, DOWN, UP, "1", "False", "True > False", "format nature simplicity"),
    ("lay_user", "trust"): (ALL, "3", "3", "3", "False", "False > True", "nature format"),
    ("lay_user", "challenge"): (ALL, "3", UP, "1", "False", "False > True", "format nature"),
    ("lay_user", "action"): ("counterfactual", "3", UP, "2", "True", "False", ""),
}
STARRED = {"technical_expert": "improve", "domain_expert": "trust", "auditor": "challenge", "lay_user": "trust"}


@pytest.fixture
def explainer(planted, people):
    return Explainer(planted, people, favourable="approved")


@pytest.mark.parametrize(("column", "cells"), TABLE_1.items())
def test_a_context_gets_its_column_of_table_1(explainer, refused, column, cells):
    told = explainer.explain(Context(*column, point=refused)).to_dict()
    elements = told["requirements"].values()
    assert [" > ".join(map(str, element["values"])) for element in elements] == list(cells[:6])
    assert [element["hard"] for element in elements] == [">" not in cell for cell in cells[:6]]
    assert told["priorities"] == cells[6].split()


@pytest.mark.parametrize(("profile", "objective"), STARRED.items())
def test_no_objective_means_the_starred_one(explainer, profile, objective):
    assert explainer.requirements(Context(profile)) == explainer.requirements(Context(profile, objective))


def test_a_column_that_the_table_lacks_falls_back_and_says_so(explainer, refused):
    explanation = explainer.explain(Context("auditor", "action", point=refused))
    assert explanation.requirements == explainer.requirements(Context("auditor", "challenge", point=refused))
    assert "'challenge' was used" in explanation.notes["default_objective"]


def test_a_global_context_is_the_papers_figure_3a(explainer, refused):
    asked = explainer.requirements(Context("lay_user", "trust", "global", point=refused))
    assert asked.to_dict()["format"] == {"values": ["tree", "dependence"], "hard": False}
    assert asked.to_dict()["generality"]["values"] == []
    assert asked.point is None


def test_a_local_focus_without_a_point_is_answered_globally(explainer):
    explanation = explainer.explain(Context(focus="local", objective="action"))
    assert explanation.format == "tree"
    assert "no_point" in explanation.notes


def test_the_table_can_be_replaced(planted, people, refused, tmp_path):
    table = tmp_path / "table.toml"
    table.write_text("".join(f'[{profile}.trust]\ndefault = true\nformat = "dependence"\n' for profile in STARRED))
    assert Explainer(planted, people, table=table).explain(Context(point=refused)).format == "dependence"


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("[lay_user.trust]\ndefault = true", "technical_expert needs one objective"),
        ("[lay_user.trust]\nsimplicty = 3", "Did you mean 'simplicity'"),
        ("[lay_user.trust]\nrealism = 4", "Unknown realism 4"),
        ("[lay_user", "table.toml cannot be used"),
    ],
)
def test_a_faulty_table_is_refused_with_its_fault(planted, people, tmp_path, text, complaint):
    (tmp_path / "table.toml").write_text(text)
    with pytest.raises(ExplainError, match=complaint):
        Explainer(planted, people, table=tmp_path / "table.toml")
