"""The later turns of a conversation: pointing back, summing up, and objecting."""

import pytest

from actions.operations.cases import record_case
from tests.follow_ups.conftest import ask
from tests.follow_ups.test_answers import own
from tests.without_rasa import parse_of

SHORT, SMALL = "<what_if> over [6 months](set:duration)?", "<what_if supposed> and [2000](set:loan amount)?"
OUTCOMES = {"good": "approved", "bad": "rejected"}


@pytest.fixture
def refused(demos):
    return demos.open("german_credit", "286")


def test_each_change_is_tried_by_itself(refused, credit):
    ask(refused, SHORT)
    ask(refused, SMALL)
    lines = [one for one in ask(refused, "<what_if each> would either do?").splitlines() if one.startswith("•")]
    expected = {"6 months": credit.decide("286", duration=6), "2,000 DM": credit.decide("286", amount=2000)}
    assert len(lines) == 2
    for value, outcome in expected.items():
        assert any(f"were {value}" in line and line.endswith(f"{OUTCOMES[outcome]}.") for line in lines)


def test_a_word_that_points_back_is_about_the_last_detail(refused):
    ask(refused, "<define> what is a [guarantor](name)")
    ask(refused, "<what_if> with a [guarantor](set)?")
    ask(refused, "<what_if> and with [him](set:that) on it, over [2 years](set:duration)?")
    assert refused.state.in_force.scenario == {"other_debtors": "guarantor", "duration": 24}
    ask(refused, "<feature_effect> did my [savings](name) count")
    ask(refused, "<limit_changes> I can't change [those](keep:that)")
    assert list(refused.state.in_force.limits) == ["savings"]


def test_a_step_longer_than_the_scale_is_the_new_value(refused):
    ask(refused, "<what_if> add [70](plus>) for the [age](name)")
    assert refused.state.in_force.scenario == {"age": 70}


def test_a_summary_has_the_decision_its_reasons_and_the_plan(refused):
    first = ask(refused, "<why> why").split("1. ")[1].partition(":")[0].lower()
    ask(refused, SHORT)
    ask(refused, SMALL)
    text = ask(refused, "<recap> sum it up")
    assert "was rejected" in text and first in text
    assert "6 months" in text and "2,000 DM" in text and "would be approved" in text


def test_simpler_advice_is_one_way(refused):
    ask(refused, "<what_to_change> what now")
    texts = [ask(refused, "<simpler> simpler") for _ in range(2)]
    assert not any("as simple as" in text for text in texts)


def test_advice_that_a_limit_leaves_alone_is_not_given_in_full_again(refused):
    ask(refused, "<what_to_change> what now")
    text = ask(refused, "<limit_changes> I can't change the [purpose](keep:loan purpose)")
    assert "which stands" in text and "I checked" not in text


def test_a_what_if_after_a_limit_is_the_answer(refused):
    ask(refused, "<what_to_change> what now")
    text = ask(refused, "<limit_changes> a [loan](name:loan amount) of [2500](refuse<) is useless. " + SHORT)
    assert "What is the least" not in text and "6 months" in refused.reply["messages"][-1]["text"]


def test_the_values_that_are_stated_are_the_ones_to_apply_with(refused, credit):
    ask(refused, "<what_if> with a [guarantor](set)?")
    text = ask(refused, "<reapply> send me the form for [2000](set:loan amount) over [6 months](set:duration)")
    assert f"would be {OUTCOMES[credit.decide('286', amount=2000, duration=6)]} if" in text
    assert "guarantor" not in text


def test_whether_it_is_lawful_is_not_judged(operator):
    talk = own(operator.add())
    text = ask(talk, "<fairness> is that even legal")
    assert "can't judge what is fair or lawful" in text and "Ask for a person" in talk.buttons


def test_a_value_is_set_beside_the_usual_one_but_not_on_a_private_link(refused, credit, operator):
    assert f"typically {credit.cases['duration'].median():.0f} months" in ask(
        refused, "<compare> is my [term](name) long"
    )
    text = ask(own(operator.add()), "<compare> is my [monthly pay](name) low")
    assert "can't show figures on other" in text and "typically" not in text


def test_two_questions_about_the_model_in_one_are_both_answered(refused):
    text = ask(refused, "<about_model kind beyond> what is it and who answers for it")
    assert "random forest" in text and "who built it" in text


def test_the_reasons_that_were_left_out_are_given(refused):
    ask(refused, "<why> why")
    assert "I left out" not in ask(refused, "<more_detail all> and the rest?")


def test_a_request_is_amended_and_not_dropped(refused):
    ask(refused, "<contest told> my savings are wrong")
    assert "Shall I send it?" in ask(refused, "<deny> wait. <contest told> add that I have proof")
    ask(refused, "<affirm> yes")
    assert [one.dispute for one in refused.queue] == ["my savings are wrong\nwait. add that I have proof"]
    assert "I have added that" in ask(refused, "<contest told> tell them I want a refund")


def test_thanks_are_not_lost_to_a_remark_that_is_not_understood(refused):
    text, parse = parse_of("<reapply> So that is that. <thanks> Thank you")
    parse.acts[0].ranking = {"reapply": 0.2, "talk": 0.2}
    refused._parsed_as(text, parse)
    assert "You are welcome" in refused.text


def test_a_number_from_the_last_reply_is_only_quoted(refused):
    months = ask(refused, "<show_case> what is my [term](name)").split()[-2]
    assert "did not use" not in ask(refused, f"<what_to_change> {months}, wow. what else")


def test_a_number_that_is_their_own_names_its_detail(refused, credit):
    months = credit.cases.loc["286", "duration"]
    assert "repayment period" in ask(refused, f"<compare> is {months} a lot")


def test_a_detail_that_was_not_meant_leaves_the_what_if(refused):
    ask(refused, "<what_if> and [20](set:age)?")
    ask(refused, "<what_if> a [term](name) of [20](set<), not the [age](old)")
    assert refused.state.in_force.scenario == {"duration": 20}


def test_a_detail_that_stays_is_asked_of_what_was_tried(refused):
    ask(refused, SHORT)
    assert "as on record" in ask(refused, "<what_if alone> so I need not touch my [savings](keep)?")
    assert refused.state.in_force.scenario == {"duration": 6}


def test_a_word_for_a_person_keeps_the_value_that_it_had(refused):
    ask(refused, "<what_if> my brother as [guarantor](set)?")
    ask(refused, "<what_if> and with [my brother](set:co-applicant) over [2 years](set:duration)?")
    assert refused.state.in_force.scenario == {"other_debtors": "guarantor", "duration": 24}


def test_a_level_keeps_the_part_of_the_present_one_that_is_not_named(demos, credit):
    divorced = credit.cases.index[credit.cases["personal_status"] == "divorced or separated man"][0]
    talk = demos.open("german_credit", divorced)
    ask(talk, "<what_if> if I was still [married](set)")
    assert talk.state.in_force.scenario == {"personal_status": "married or widowed man"}


def test_a_remark_that_is_taken_for_an_empty_what_if_gets_no_answer_of_its_own(refused):
    assert "Name one" not in ask(refused, "<what_if> Really? <about_model data> What did it learn from?")


def test_a_yes_with_a_further_wish_sends_both(refused):
    ask(refused, "<contest told> my savings are wrong")
    ask(refused, "<affirm> Yes please, <contest told> and have them write by post")
    assert ["by post" in one.dispute for one in refused.queue] == [True]


def test_a_refused_step_is_no_floor(demos):
    talk = demos.open("health_cover", "7")
    ask(talk, "<limit_changes> another [$50](refuse>) on the [maximum](name:out-of-pocket maximum) is too much")
    assert talk.state.in_force.limits["own_limit"].low is None


def test_advice_after_a_limit_is_given_once_and_within_it(refused):
    ask(refused, "<what_to_change> what now")
    text = ask(
        refused, "<limit_changes> I can't change the [account](keep:checking account). <what_to_change others> Else?"
    )
    assert "no other way" not in text and text.count("would be approved") == 1


def test_a_person_who_asks_how_it_decides_gets_a_ranking(refused):
    assert "depend most on" in ask(refused, "<how_it_works> how does it decide")


def test_of_two_values_for_one_name_the_one_that_does_not_fit_is_another_details(refused):
    ask(refused, "<what_if> say [6000](set>:loan amount), [term](name) [24](set<)")
    assert refused.state.in_force.scenario == {"amount": 6000, "duration": 24}


def test_a_bare_that_is_the_advice(refused):
    ask(refused, "<what_to_change> what now")
    advised = set(refused.state.discussed.advice[0])
    ask(refused, "<limit_changes> I can't change [that](keep:that)")
    assert set(refused.state.in_force.limits) == advised


def test_one_after_a_number_is_no_part_of_it(refused):
    ask(refused, "<what_if> try the [4000](set:loan amount) one")
    assert refused.state.in_force.scenario == {"amount": 4000}


def test_a_detail_that_is_called_free_is_so_whichever_act_that_is(refused):
    ask(refused, "<limit_changes> I can't change my [savings](keep)")
    refused.mean("<limit_changes> I can change my [savings](free)", {"limit_changes": 0.5, "lift_limit": 0.4})
    assert refused.state.in_force.limits == {}


def test_whether_both_are_needed_is_answered_from_the_advice(refused):
    ask(refused, "<what_to_change> what now")
    assert "Each is enough by itself" in ask(refused, "<what_if each> do I need both, or just one?")


def test_a_thing_that_is_no_detail_is_not_passed_over_beside_one_that_is(refused):
    text = ask(refused, "<define> does a [kayak](name) count as a [purpose](name:loan purpose)")
    assert "“used car”" in text and "I can't tell how “kayak” would be recorded" in text
    text = ask(refused, "<about_model sees> does it know which [kayak](name) the [savings](name) are for")
    assert text.startswith("I found nothing like “kayak” among the details that the model sees. It does see your sav")


def test_a_detail_is_defined_by_its_value(refused, credit):
    amount = credit.cases.loc["286", "amount"]
    assert ask(refused, f"<define> where is that {amount} from").startswith("Loan amount:")


def test_a_person_hears_how_often_a_refusal_is_undeserved(demos, credit):
    missed = (credit.model.predict(credit.cases[credit.unseen]) == "bad")[credit.truth == "good"].mean()
    link = demos.store.links.issue(
        "german_credit", record_case(demos.store, demos.catalogue, "german_credit", "286"), 1, staff=False
    )
    text = ask(demos.open(link=link), "<mistakes> does it refuse good people?")
    assert f"it gave another to about {round(10 * missed)} in 10" in text
