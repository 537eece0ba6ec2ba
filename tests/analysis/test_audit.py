"""An audit finds what was planted, and nothing where nothing was."""

import html
import json
import re

import numpy as np
import pandas as pd
import pytest
from distributed import LocalCluster
from scipy.stats import fisher_exact

from actions.analysis.accuracy import answers
from actions.analysis.fairness import fairness
from actions.analysis.groups import members
from actions.analysis.segments import weak_segment
from actions.operations.checking import check_system
from actions.systems.errors import DescriptionError
from tests.analysis.conftest import Lender, applicants


def audited(lender, *flags):
    done = lender.run("audit", "loans", "--out", lender.folder / "audit", "--sample", 40, *flags)
    assert done.exit_code == 0, done.stderr
    return json.loads((lender.folder / "audit" / "audit.json").read_text(encoding="utf-8"))


@pytest.fixture(scope="module")
def report(lender):
    return audited(lender, "--workers", 1)


def test_it_finds_the_disparity_its_proxy_and_the_weak_segment(lender, report):
    table, sex = lender.table, report["groups"]["sex"]
    rates = (table["said"] == "approved").groupby(table["sex"]).mean()
    assert sex["rates"] == pytest.approx(rates.to_dict())
    assert (sex["impact_ratio"], sex["gap_is_clear"]) == (pytest.approx(rates["female"] / rates["male"]), True)
    assert (sex["proxies"], next(iter(sex["gap"]))) == (["district"], "district")
    assert sum(sex["gap"].values()) == pytest.approx(rates["male"] - rates["female"], abs=0.02)
    ((condition,),) = (one["conditions"] for one in report["weak_segments"])
    assert (condition["feature"], condition["is"], condition["value"]) == ("age", ">", pytest.approx(60, abs=1))
    assert [one["feature"] for one in report["importances"]["features"]][:2] == ["income", "district"]
    assert report["advice"]["raise income"] + report["without_advice"] == report["sample"] == 40


def test_the_page_draws_the_tree(lender, report):
    page, root = (lender.folder / "audit" / "audit.html").read_text(encoding="utf-8"), report["tree"]["chart"]["root"]
    assert root["question"].startswith(("Income", "District"))  # the two large terms of the score
    assert f"{root['question']}<ul><li>Yes:" in page


def test_intervals_and_error_rates_are_the_textbooks(lender, report):
    women, told = lender.table.query("sex == 'female'"), report["groups"]["sex"]["levels"][0]
    size, rate, z = len(women), (women["said"] == "approved").mean(), 1.959964
    centre, spread = rate + z**2 / (2 * size), z * np.sqrt(rate * (1 - rate) / size + z**2 / (4 * size**2))
    assert [told["low"], told["high"]] == pytest.approx(
        np.array([centre - spread, centre + spread]) / (1 + z**2 / size)
    )
    unseen = women.query("split == 'test'")
    errors = (unseen["said"] != unseen["outcome"]).groupby(unseen["outcome"]).mean()
    assert [told["wrongly_refused"], told["wrongly_favoured"]] == pytest.approx(errors.tolist())


def test_rows_seen_in_training_are_owned_up_to_and_the_others_compared_alone(lender, report):
    sex, unseen = report["groups"]["sex"], lender.table.query("split == 'test'")
    counts = pd.crosstab(unseen["sex"], unseen["said"])
    assert "Only 1,600 of these 2,400 cases are known to have been kept out of the model's training" in sex["text"]
    assert sex["unseen"]["rates"] == pytest.approx((counts["approved"] / counts.sum(axis=1)).to_dict())
    assert sex["unseen"]["p_value"] == pytest.approx(fisher_exact(counts).pvalue, abs=0)


def test_the_page_names_the_model_and_gives_its_curves_a_scale(lender, report):
    page = (lender.folder / "audit" / "audit.html").read_text(encoding="utf-8")
    assert "The model is LogisticRegression (sklearn)." in page
    assert re.findall(r">(\d+%)</text>", page.partition("</svg>")[0]) == ["0%", "50%", "100%"]


@pytest.mark.parametrize("profile", ["I'm a customer", "I'm an auditor"])
def test_the_chat_ranks_the_features_as_the_page_does(lender, report, profile):
    talk, features = lender.staff(), report["importances"]["features"]
    lengths = {one["label"].capitalize(): round(one["share"] / features[0]["share"], 3) for one in features}
    talk.say(profile)
    for text in ("show me the feature importances", "top 4 features"):
        talk.say(text)
        bars = [(bar["label"], bar["length"]) for bar in talk.chart["bars"]]
        assert len(bars) >= 3
        assert bars == list(lengths.items())[: len(bars)]
    talk.say("top 4 features for people over 19")  # who are everyone
    assert [(bar["label"], bar["length"]) for bar in talk.chart["bars"]] == list(lengths.items())[:4]


def test_the_chat_gives_the_same_figures_and_neither_gives_a_verdict(lender, report):
    talk, sex = lender.staff(), report["groups"]["sex"]
    assert talk.say("Is the model fair to women?")["understood"]["unused"] == []
    page = (lender.folder / "audit" / "audit.html").read_text(encoding="utf-8")
    for figure in (f"{sex['rates']['female']:.1%}", f"{sex['rates']['male']:.1%}", f"{sex['impact_ratio']:.2f}"):
        assert (figure in talk.text, figure in page) == (True, True)
    assert (sex["text"] in talk.text, sex["unseen"]["text"] in talk.text) == (True, True)
    assert all(one in html.unescape(page) for one in sex["text"].split("\n\n"))
    assert "District can stand in for it" in talk.text
    assert "can't show that the model is fair" in talk.text
    assert "does not show that the model is fair" in page
    assert "src=" not in page


@pytest.mark.parametrize("seed", range(4))
def test_nothing_is_reported_where_nothing_was_planted(tmp_path, seed):
    system = Lender(tmp_path).add(applicants(planted=False, seed=seed)).system
    found, told = fairness(system, "sex"), answers(system, members(system, []))
    assert (found.overall.rates_differ, found.overall.ends_differ, found.proxies, found.gap) == (False, False, {}, {})
    assert weak_segment(system, told["said"] != told["true"]) is None


def test_a_cluster_gives_the_same_audit(lender, report):
    with LocalCluster(
        n_workers=1, processes=False, protocol="tcp", host="127.0.0.1", dashboard_address=None
    ) as cluster:
        assert audited(lender, "--scheduler", cluster.scheduler_address) == report


def test_an_audits_column_reaches_no_function_and_no_applicant_and_stays_text(tmp_path):
    lender, table = Lender(tmp_path), applicants(planted=True, rows=200).replace({"male": "<b>male</b>"})
    (tmp_path / "picky.py").write_text(
        "def decide(rows):\n    assert 'sex' not in rows\n"
        "    return (rows['income'] > 3000).map({True: 'yes', False: 'no'})\n"
    )
    rest = "ignore = ['split', 'outcome']\n[outcomes.yes]\nfavourable = true\n[audit]\ngroups = ['%s']"
    with pytest.raises(DescriptionError, match=r"audit\.groups.*Did you mean 'sex'"):
        check_system(lender.write(table, None, rest % "sexx", model="picky:decide", target=None))
    system = lender.systems.register(
        check_system(lender.write(table, None, rest % "sex", model="picky:decide", target=None))
    )
    assert (list(system.audited), list(system.masked.audited), "sex" in system.terms) == (["sex"], [], False)
    report = audited(lender, "--workers", 1, "--sample", 2)
    assert (report["accuracy"], report["importances"]["features"][0]["feature"]) == (None, "income")
    assert report["model"] == "the Python function picky:decide"
    assert "None of these 200 cases is known to have been kept out" in report["groups"]["sex"]["text"]
    assert "<b>" not in (tmp_path / "audit" / "audit.html").read_text(encoding="utf-8")
