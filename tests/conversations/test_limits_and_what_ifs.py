"""Application 286 asks for 10,722 DM over 47 months, with no checking account."""

import pytest

from explain_engine import Limit

ADVICE = "what could I change"
ON_A_HOME_LOAN = {"system": "home_loan", "case": "H0002"}


def advised(talk, credit):
    """The case under each option, all of which the model itself accepts."""
    assert all(credit.decide("286", **way) == "good" for way in talk.state.discussed.advice)
    return [credit.cases.loc["286"].to_dict() | way for way in talk.state.discussed.advice]


def test_a_refusal_and_a_bound_on_the_monthly_payment_both_hold(after, credit):
    talk = after(ADVICE, "I can't open a checking account", "I can't pay more than 150 DM a month")
    assert talk.state.in_force.limits == {"checking_account": Limit("never"), "amount / duration": Limit(high=150)}
    assert len(talk.in_force) == 2 and talk.chart
    for case in advised(talk, credit):
        assert case["checking_account"] == "none" and case["amount"] / case["duration"] <= 150


@pytest.mark.parametrize(
    ("text", "limits"),
    [
        ("I can only keep 100 DM in my checking account", {"checking_account": Limit(never=("200 DM or more",))}),
        ("I don't have 200 DM to put in an account", {"checking_account": Limit(never=("200 DM or more",))}),
        ("I can lower the amount by 2000 at most", {"amount": Limit(low=8722)}),
        ("shorten it by 6 months at most", {"duration": Limit(low=41)}),
        ("I'd stretch the term by a year at the very most", {"duration": Limit(high=59)}),
        ("cant go past 200 monthly", {"amount / duration": Limit(high=200)}),
        (
            "where am I meant to find 200 DM for a checking account",
            {"checking_account": Limit(never=("200 DM or more",))},
        ),
        ("at least 9500 and no checking account", {"amount": Limit(low=9500), "checking_account": Limit("never")}),
        ("the roof costs 9300, I can't borrow less than that", {"amount": Limit(low=9300)}),
        ("my visa ends in 40 months so the term must not go beyond that", {"duration": Limit(high=40)}),
        ("did my sums, 260 a month is my limit", {"amount / duration": Limit(high=260)}),
        ("i no can save money", {"savings": Limit("never")}),
        ("I don't want to open an account with you", {"checking_account": Limit("never")}),
    ],
)
def test_a_limit_falls_on_the_feature_that_was_meant(after, text, limits):
    assert after(ADVICE, text).state.in_force.limits == limits


def test_a_limit_that_the_present_value_breaks_is_obeyed(after, credit):
    talk = after(ADVICE, "the loan can't be longer than 36 months")
    assert talk.chart and max(case["duration"] for case in advised(talk, credit)) <= 36


@pytest.mark.parametrize(
    ("text", "option"),
    [
        ("the second option is impossible for me", 1),
        ("I can't do option 2", 1),
        ("no way", 0),
    ],
)
def test_a_refused_option_is_not_advised_again(after, text, option):
    talk = after(ADVICE)
    first, refused = talk.state.discussed.advice[0], talk.state.discussed.advice[option]
    talk.say(text)
    assert refused not in talk.state.discussed.advice
    assert option == 0 or first in talk.state.discussed.advice


def test_asking_for_something_else_never_gets_the_same_advice(after):
    assert after(ADVICE, "nope, give me something else").text == "I found no other way than those that I showed."


def test_an_amount_that_is_not_enough_is_not_advised_again(after, credit):
    talk = after(ADVICE, "2200 is not enough")
    assert talk.state.in_force.limits.keys() == {"amount"}
    assert min(case["amount"] for case in advised(talk, credit)) > 2200


@pytest.mark.parametrize(("text", "option"), [("what if I did that", 0), ("try option 2", 1), (None, 1)])
def test_an_option_can_be_tried(after, text, option):
    talk = after(ADVICE)
    way = talk.state.discussed.advice[option]
    talk.say(text) if text else talk.press("Try option 2")
    assert talk.state.in_force.scenario == way and "would be approved" in talk.text


def test_years_limit_what_was_advised_in_months(after):
    talk = after(ADVICE, "I can't open a checking account", "I cannot wait 5 years")
    assert talk.state.in_force.limits.keys() == {"checking_account", "duration"}


@pytest.mark.parametrize("rest", ["since 2025", "as of 15 January"])
def test_a_date_is_not_the_income(after, rest):
    talk = after(f"my income is 12000 {rest}", **ON_A_HOME_LOAN)
    assert talk.state.in_force.details == {"applicant_income": 12000} and "12,000" in talk.text


def test_years_in_a_job_are_not_the_loan_term(after):
    talk = after("my income is 12000 and I have been in my job for 3 years", **ON_A_HOME_LOAN)
    assert (talk.state.in_force.details, talk.unused) == ({"applicant_income": 12000}, ["3 years"])
    assert "I did not use “3 years”" in talk.text


def test_a_percentage_of_a_count_is_asked_about(after):
    talk = after("what if I paid my existing credits down to 30%")
    assert talk.state.in_force.scenario == {} and "I can't read “30%”" in talk.text


@pytest.mark.parametrize("text", ["were 36 months instead of 47", "were only 36 months"])
def test_what_ifs_build_on_each_other_and_are_undone_one_by_one(after, text):
    talk = after("what if I had a checking account with 500 DM", f"what if the period {text}")
    assert talk.state.in_force.scenario == {"checking_account": "200 DM or more", "duration": 36}
    assert "Together with the earlier change to your checking account, your application would be approved" in talk.text
    talk.say("go back")
    assert talk.state.in_force.scenario == {"checking_account": "200 DM or more"}


@pytest.mark.parametrize("text", ["what's the biggest loan I could get?", "how much would you have lent me?"])
def test_the_biggest_loan_is_the_turning_point_of_the_amount(after, credit, text):
    talk = after(text, case="106")
    now = int(credit.cases.loc["106", "amount"])
    biggest = next(
        amount for amount in range(now // 100 * 100, 0, -100) if credit.decide("106", amount=amount) == "good"
    )
    assert f"the decision turns at {biggest:,} DM" in talk.text


def test_how_close_is_told_as_the_nearest_change(after, credit):
    assert credit.decide("286", checking_account="200 DM or more") == "good"
    assert "one change away from being approved: it would turn if your checking" in after("how close was I").text


def test_undoing_by_name_lifts_that_limit_and_not_the_last(after):
    talk = after("what could I change", "I can't change my savings", "not below 8000 for the loan amount")
    talk.say("take back the one about my savings")
    assert list(talk.state.in_force.limits) == ["amount"]


def test_what_was_meant_after_a_what_if_mends_it_and_not_the_record(after):
    talk = after("what if I borrowed 5000", "oops, I meant 5500")
    assert (talk.state.in_force.scenario, talk.state.unsent.corrections) == ({"amount": 5500}, {})


def test_repayments_with_a_sum_a_month_are_the_monthly_payment(after, credit):
    talk = after("what could I change", "my repayments have to stay under 150 a month")
    assert len(talk.state.in_force.limits) == 1
    assert max(case["amount"] / case["duration"] for case in advised(talk, credit)) <= 150


@pytest.mark.parametrize(
    ("text", "scenario"),
    [
        ("try 4800", {"amount": 4800}),
        ("try 40", {}),  # months or years of age
        ("what if I wanted half as much", {"amount": 5361}),
        ("what if I took 13 more months to pay", {"duration": 60}),
        ("what if the amount is 5.500 DM", {"amount": 5500}),
    ],
)
def test_a_number_is_tried_on_the_one_feature_that_it_fits(after, text, scenario):
    assert after(text).state.in_force.scenario == scenario


def test_corrections_are_undone_one_by_one(after):
    talk = after("my age is wrong, I am 44", "correction: I own my home", "sorry, undo that")
    assert (talk.state.in_force.details, "undone that change" in talk.text) == ({"age": 44}, True)
    talk.say("undo")
    assert talk.state.in_force.details == {}


def test_a_limit_that_is_named_by_its_value_is_lifted(after):
    talk = after(ADVICE, "at most 40 months", "The 40 month restriction no longer applies", "yes")
    assert talk.state.in_force.limits == {}


def test_what_follows_a_what_if_is_supposed_unless_it_is_told_as_a_fact(after):
    talk = after("what if I owned my home", "and the period was 25 months")
    assert (talk.state.in_force.scenario, talk.state.unsent.corrections) == ({"housing": "owned", "duration": 25}, {})
    assert "age" not in after("what if I owned my home", "and my age is actually 36").state.in_force.scenario


@pytest.mark.parametrize(
    ("text", "unused"),
    [("what if the loan was 7400 at 6% interest", "6%"), ("what if I borrowed 7400, as I wrote 14/02", "14/02")],
)
def test_a_rate_or_a_date_beside_a_what_if_changes_nothing(after, text, unused):
    talk = after(text)
    assert talk.state.in_force.scenario == {"amount": 7400}
    assert talk.unused == [unused]


def test_a_relatives_age_is_not_the_applicants(after):
    talk = after("what if my aunt, who is 58, was my guarantor")
    assert (talk.state.in_force.scenario, talk.unused) == ({"other_debtors": "guarantor"}, ["58"])


def test_an_errand_about_an_account_sets_no_limit(after):
    assert after("keep my savings account open but cancel my debit card").state.in_force.limits == {}


@pytest.mark.parametrize(
    ("text", "scenario"),
    [
        ("what if I paid 1500 myself and borrowed that much less", {"amount": 9222}),
        ("what if I borrowed 2800 in 12 monthly instalments", {"amount": 2800, "duration": 12}),
        ("what if I borrowed only half of it", {"amount": 5361}),
        ("what if my mum guaranteed it", {"other_debtors": "guarantor"}),
        ("1) why the refusal 2) what if I borrowed 4800", {"amount": 4800}),
    ],
)
def test_each_number_of_a_what_if_has_the_sense_of_its_sentence(after, text, scenario):
    talk = after(text)
    assert (talk.state.in_force.scenario, talk.unused) == (scenario, [])


@pytest.mark.parametrize("case", ["286", None])
def test_with_no_what_if_in_force_there_is_none_to_undo(after, case):
    talk = after("undo all the what-ifs", case=case)
    assert (talk.intents, "nothing of that kind to undo" in talk.text) == (["go_back"], True)


@pytest.mark.parametrize("text", ["nah scrap that", "no, forget it"])
def test_a_what_if_that_is_waved_away_does_not_stay_in_force(after, text):
    assert after("what if I borrowed 5000", text).state.in_force.scenario == {}
