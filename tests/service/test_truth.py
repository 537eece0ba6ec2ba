"""Every number and direction in a reply is checked against a model that was trained apart from the service."""

import re
import tomllib

import numpy as np
import pytest

from tests.running import ROOT

DESCRIBED = tomllib.loads((ROOT / "data/german_credit/system.toml").read_text(encoding="utf-8"))["features"]
SPOKEN = {"good": "approved", "bad": "rejected"}
CASES = [str(case) for case in np.random.default_rng(0).choice(np.arange(1, 1001), 24, replace=False)]
JARGON = re.compile(r"_|shapley|anchor|counterfactual|surrogate|\d\.\d|%|\bnan\b|None|[{}]", re.IGNORECASE)


def shown(name, value):
    described = DESCRIBED[name]
    return (
        f"{value:,} {described['unit']}" if "unit" in described else described.get("level_labels", {}).get(value, value)
    )


def changes_of(credit, case, option):
    """What a chart's words stand for."""
    changes = {}
    for change in option["changes"]:
        name = next(
            name for name, one in DESCRIBED.items() if one.get("label", name).lower() == change["label"].lower()
        )
        assert change["now"] == shown(name, credit.cases.loc[case, name])
        if "unit" in DESCRIBED[name]:
            changes[name] = int(change["needed"].split()[0].replace(",", ""))
        else:
            changes[name] = next(level for level in credit.cases[name] if shown(name, level) == change["needed"])
    return changes


@pytest.mark.parametrize("case", CASES)
def test_reasons_advice_and_what_ifs_agree_with_the_model(server, credit, case):
    talk, own, decision = server.open("german_credit", case), credit.cases.loc[case], credit.decide(case)
    assert f"was {SPOKEN[decision]}" in talk.text

    reasons = talk.say("why")["explanation"]["features"]
    places = [talk.text.index(f"{DESCRIBED[name].get('label', name)}: {shown(name, own[name])}") for name in reasons]
    assert places == sorted(places)
    # Given to everybody else, the principal reasons bring them nearer to this outcome.
    column, others = list(credit.model.classes_).index(decision), credit.cases[::5]
    chances = [credit.model.predict_proba(rows)[:, column].mean() for rows in (others, others.assign(**own[reasons]))]
    assert chances[1] > chances[0]

    talk.say("what could I change")
    for option in talk.chart["options"] if talk.chart else []:
        changes = changes_of(credit, case, option)
        assert credit.decide(case, **changes) != decision
        assert not any(DESCRIBED[name].get("protected") for name in changes)
        if decision == "bad":
            after = own.to_dict() | changes
            assert after["amount"] / after["duration"] <= own["amount"] / own["duration"] + 1e-9
            assert not any(level in DESCRIBED[name].get("never_advise", []) for name, level in changes.items())

    talk.say("what if I borrowed 3k over two years")
    imagined = {"amount": 3000, "duration": 24}
    turned = credit.decide(case, **imagined)
    assert f"would {'still be' if turned == decision else 'be'} {SPOKEN[turned]}" in talk.text
    shift = credit.chance(case, **imagined) - credit.chance(case)
    assert f"{'less' if shift > 0 else 'more'} favourably" not in talk.text

    talk.say("did the duration matter")
    if talk.chart:
        (curve,) = talk.chart["curves"]
        for point in curve["points"][::4]:
            assert point["y"] == pytest.approx(credit.chance(case, duration=int(point["x"])), abs=1e-4)

    for wish in ("why", "another format", "another format"):
        talk.say(wish)
    assert not JARGON.search("\n".join(talk.transcript).replace("none", "").replace("None on", ""))


def test_figures_on_groups_are_those_of_the_table(server, credit):
    talk, cases = server.open("german_credit", "286"), credit.cases
    rejected = credit.model.predict(cases) == "bad"
    for question, group in [
        ("how many people over 40 were rejected", cases["age"] > 40),
        (
            "how many people over 40 with a loan amount above 5000 were rejected",
            (cases["age"] > 40) & (cases["amount"] > 5000),
        ),
        (
            "how many people over 60 or with an amount above 9000 were rejected",
            (cases["age"] > 60) | (cases["amount"] > 9000),
        ),
    ]:
        talk.say(question)
        assert f"hold {group.sum()} applicants" in talk.text
        assert f"{(group & rejected).sum()} are rejected" in talk.text
    talk.say("what is the average loan amount")
    assert f"{cases['amount'].mean():,.0f} DM" in talk.text
    talk.say("how many people over 73 were rejected")
    assert "fewer than 10" in talk.text


def test_accuracy_is_measured_on_unseen_rows_only(server, credit):
    talk = server.open("german_credit", "286")
    talk.say("how accurate is the model")
    right = (credit.model.predict(credit.cases[credit.unseen]) == credit.truth).sum()
    assert f"On {len(credit.truth)} past cases" in talk.text
    assert f"outcome {right} times" in talk.text


def test_a_vague_what_if_finds_the_turning_point(server, credit):
    longest = credit.cases[
        (credit.model.predict(credit.cases) == "bad")
        & (credit.model.predict(credit.cases.assign(duration=6)) == "good")
    ]
    case = longest["duration"].idxmax()
    talk = server.open("german_credit", case)
    talk.say("what if the duration was shorter")
    approving = [
        months for months in range(4, longest.loc[case, "duration"]) if credit.decide(case, duration=months) == "good"
    ]
    assert changes_of(credit, case, talk.chart["options"][0]) == {"duration": max(approving)}


def test_what_ifs_build_on_each_other_and_leave_the_case_alone(server, credit):
    talk = server.open("german_credit", "286")
    assert talk.say("what if I borrowed half")["understood"]["values"] == {"amount": 5361}
    talk.say("and over one year?")
    assert changes_of(credit, "286", talk.chart["options"][0]) == {"amount": 5361, "duration": 12}
    assert talk.say("why was I rejected")["explanation"]["options"]["point"] == credit.cases.loc["286"].to_dict()


def test_limits_add_up_are_blamed_and_are_lifted(server):
    talk = server.open("german_credit", "286")
    first = talk.say("what could I change")["explanation"]["alternatives"]
    assert set(talk.say("I can't change my checking account")["explanation"]["features"]) == {"amount", "duration"}
    assert talk.say("not below 8000")["explanation"]["size"] == 0
    assert "Keeping your loan amount no lower than 8,000 DM" in talk.text
    assert talk.say("forget my limits")["explanation"]["alternatives"] == first


def test_a_case_is_stated_in_sentences_and_a_form_asks_only_for_the_rest(server, credit):
    talk, own = server.open("german_credit"), credit.cases.loc["12"]
    record = ", ".join(f"{name}: {value}" for name, value in own.drop(["duration", "housing"]).items())
    talk.say(record)
    assert "repayment period?" in talk.text
    talk.say("9000 months")
    assert "can't be right" in talk.text
    talk.say(f"{own['duration']} months")
    talk.press(shown("housing", own["housing"]).capitalize())
    assert f"would be {SPOKEN[credit.decide('12')]}" in talk.text
    assert talk.say("why")["explanation"]["options"]["point"] == own.to_dict()
