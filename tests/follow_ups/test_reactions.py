"""What people answer to a reply: they quote it, doubt it, and ask two things at once."""

import re

import pytest

from tests.follow_ups.conftest import ask
from tests.follow_ups.test_answers import own


def dollars(text):
    return [int(one.replace(",", "")) for one in re.findall(r"\$([\d,]+)", text)]


@pytest.fixture
def refused(demos):
    return demos.open("german_credit", "286")


@pytest.mark.parametrize("case", ["1", "7", "30"])
def test_a_prices_amounts_add_up_to_its_distance_from_the_average(demos, case):
    text = ask(demos.open("health_cover", case), "<why> why")
    figure, _, average = dollars(text)[:3]
    parts = re.findall(r"(add|save)s? \$([\d,]+)", text)
    assert sum(int(size.replace(",", "")) * (1 if way == "add" else -1) for way, size in parts) == figure - average


def test_a_detail_of_a_price_is_explained_without_a_case(demos):
    assert "influence" in ask(demos.open("health_cover"), "<feature_effect> does [age](name) count")


def test_a_quoted_figure_is_not_called_unused(refused):
    assert "did not use" not in ask(refused, "<how_reliable> 8 in 10 is poor. how sure is it?")


def test_two_requests_with_one_answer_get_it_once(refused):
    ask(refused, "<compare> my friend got one. <why> why <compare> how can that be [approved](good)")
    texts = [one["text"] for one in refused.reply["messages"]]
    assert len(texts) == len(set(texts)) > 1


def test_a_recap_has_every_option_in_words(refused):
    ask(refused, "<what_to_change> what now")
    options = refused.reply["messages"][-1]["chart"]["options"]
    text = ask(refused, "<recap> list them")
    assert len(re.findall(r"^\d\. If ", text, re.MULTILINE)) == len(options) > 1


def test_someone_who_is_puzzled_is_told_what_the_figures_are(demos, refused):
    priced = demos.open("health_cover", "1")
    ask(priced, "<why> why")
    assert "typical case" in ask(priced, "<puzzled> 24 or 40?")
    assert "counted most against" in ask(refused, "<puzzled> that makes no sense")
    ask(refused, "<feature_effect> did my [age](name) count")
    assert "Two different things are measured" in ask(refused, "<puzzled> which is it")
    ask(refused, "<what_to_change> what now")
    assert "Details also act together" in ask(refused, "<puzzled> how can that help")


def test_a_turning_point_is_never_a_level_that_is_not_advised(refused):
    assert "overdrawn" not in ask(refused, "<what_if> what if I had [an account](more:checking account)")


def test_a_request_that_was_just_sent_is_not_denied(refused):
    ask(refused, "<contest> I want a person")
    ask(refused, "<skip> skip")
    text = ask(refused, "<affirm> yes. <how_review> when will I hear? <review_status> any news?")
    assert "is recorded" in text
    assert "not sent" not in text


def test_a_stated_bound_is_not_asked_for_again(refused):
    ask(refused, "<what_to_change> what now")
    text = ask(
        refused, "<limit_changes> a [loan](name:loan amount) of [2500](refuse<) is useless, [8000](min<) at least"
    )
    assert "8,000" in text
    assert "What is the least" not in text


def test_a_hint_of_crisis_beside_hardship_gets_the_way_to_help(refused):
    refused.mean("<hardship> I can't cope", {"hardship": 0.75, "crisis": 0.2})
    assert "helpline" in refused.text


def test_a_what_if_on_top_of_another_is_also_answered_alone(demos):
    second, talk = "<what_if> a [maximum](name:out-of-pocket maximum) of [$777](set<)?", demos.open("health_cover", "1")
    alone = dollars(ask(demos.open("health_cover", "1"), second).partition("premium would be")[2])
    ask(talk, "<what_if> with a [share](name:share of each bill) of [95%](set<)?")
    assert f"With only the new change, your yearly premium would be ${alone[0]}." in ask(talk, second)


def test_the_score_is_also_given_under_the_what_if(refused):
    ask(refused, "<what_if> over [6 months](set:duration)?")
    system = refused._askwhy.catalogue.get("german_credit")
    chance = system.model.predict_proba(system.cases.loc[["286"]].assign(duration=6))[0, system.outcomes.index("good")]
    assert f"the score would be {chance:.0%}" in ask(refused, "<score> and the score?")


def test_an_option_that_was_named_is_the_one_to_apply_with(refused):
    ask(refused, "<what_to_change> what now")
    assert "This is option 2" in ask(refused, "<about_advice> what is the [second](option) one")
    assert "(option 2)" in ask(refused, "<reapply> how do I apply with it")


def test_the_catch_is_what_the_description_says_of_the_detail(demos):
    talk = demos.open("health_cover", "1")
    ask(talk, "<what_if> with a [share](name:share of each bill) of [95%](set<)?")
    text = ask(talk, "<about_advice downside> what's the catch")
    assert "can't say whether it is worth it" in text
    assert "The part of each medical bill that you pay yourself." in text


def test_when_to_apply_again_gets_the_models_part_of_the_answer(refused):
    text = ask(refused, "<ask_operator applying_again> can I try again tomorrow")
    assert "with the same details" in text
    assert "no waiting time" in text


def test_a_number_that_the_reply_states_is_not_called_unused(refused):
    assert "did not use" not in ask(refused, "<what_to_change> so is 200 the only way?")


def test_a_what_if_on_a_protected_feature_is_not_built_on(demos):
    talk = demos.open("health_cover", "1")
    ask(talk, "<what_if> at [60](set:age)?")
    assert "I left out the change to your age" in ask(
        talk, "<what_if> with a [share](name:share of each bill) of [95%](set<)?"
    )
    assert "age" not in talk.state.in_force.scenario


def test_a_request_that_says_what_is_wrong_is_not_asked_for_it_again(refused):
    text = ask(
        refused,
        "<contest> please have someone look again, since the late payments were years ago and I have savings now",
    )
    assert "What do you think is wrong" not in text and "Shall I send it?" in text


def test_who_reads_the_chat_is_answered_as_far_as_it_is_known(refused):
    assert "This conversation is stored" in ask(refused, "<ask_operator data_sharing> who sees this")


def test_a_private_links_curve_does_not_give_the_score_away(operator):
    talk = own(operator.add())
    ask(talk, "<feature_effect> does my [monthly pay](name) count")
    heights = [point["y"] for point in talk.reply["messages"][-1]["chart"]["curves"][0]["points"]]
    assert (min(heights), max(heights)) == (0, 1)


def test_the_last_detail_names_what_is_left(demos):
    talk = demos.open("german_credit", "286")
    ask(talk, "<why> why")
    texts = [ask(talk, "<more_detail> more") for _ in range(3)]
    assert any("The model also sees" in text for text in texts)


SHORT, SMALL = "<what_if> over [6 months](set:duration)?", "<what_if> and [2000](set:loan amount)?"


def test_a_what_if_after_another_topic_is_answered_alone_first(demos):
    alone, talk = ask(demos.open("german_credit", "286"), SMALL), demos.open("german_credit", "286")
    ask(talk, SHORT)
    ask(talk, "<feature_effect> did my [age](name) count")
    first, _, rest = ask(talk, SMALL).partition("\n")
    assert first == alone.partition("\n")[0]
    assert "Together with the earlier change to your repayment period" in rest
    assert "6 months" in ask(talk, "<what_if> and [1500](set:loan amount) as well?", "supposed").partition("\n")[0]


@pytest.mark.parametrize(
    "back",
    [
        "<what_if> and if the [term](keep:duration) stays?",
        "<fact> my term is [47 months](set:duration)",
        "<limit_changes> the [term](keep:duration) has to stay",
    ],
)
def test_a_detail_that_stays_as_it_is_leaves_the_what_if(refused, back):
    ask(refused, SHORT)
    ask(refused, SMALL)
    ask(refused, back)
    assert refused.state.in_force.scenario == {"amount": 2000}
    ask(refused, "<go_back> go back")
    assert (refused.state.in_force.scenario, len(refused.reply["in_force"])) == ({"duration": 6, "amount": 2000}, 2)


def test_a_what_if_with_no_value_is_about_the_fact_before_it(refused):
    ask(refused, "<fact> I have [700](set>) in [savings](name). <what_if> Would that have helped?")
    assert refused.state.in_force.scenario == {"savings": "500 to 999 DM"}


def test_an_answer_comes_before_what_is_not_known(refused):
    text = ask(refused, "<ask_operator> when do you open? <why> and why was it [refused](bad)?")
    assert text.index("counted most against") < text.index("I don't know that")


def test_a_fraction_of_a_percentage_is_refused_as_a_percentage(demos):
    talk = demos.open("health_cover", "1")
    assert "50%" in ask(talk, "<what_to_change> how do I pay less")
    ask(talk, "<limit_changes> I can't pay [half](refuse>) as my [share](name:share of each bill)")
    [limit] = talk.reply["understood"]["requests"][0]["limits"]
    assert limit.get("fixed") or 25 <= limit["at_most"] < 50


def test_when_to_apply_again_is_answered_first_and_once(refused):
    text = ask(refused, "<ask_operator> how long must I wait?", "applying_again")
    assert text.startswith("The model sets no waiting time.")
    assert text.count("waiting time") == 1


def test_more_than_one_detail_is_the_reasons(refused):
    ask(refused, "<feature_effect> did my [age](name) count")
    assert "counted most against" in ask(refused, "<more_detail> and the rest?")


def test_the_other_details_of_a_price_come_to_what_they_are_listed_at(demos):
    talk = demos.open("health_cover", "45")
    [(way, together)] = re.findall(r"two details together (add|save) \$(\d+)", ask(talk, "<why> why"))
    listed = re.findall(r"(?m)^[78]\. .*(add|save)s \$(\d+)", ask(talk, "<more_detail> and those?"))
    signs = {"add": 1, "save": -1}
    assert sum(signs[one] * int(size) for one, size in listed) == signs[way] * int(together)


def test_a_strength_is_as_strong_as_when_it_is_asked_about_alone(demos):
    talk = demos.open("german_credit", "96")
    assert "only a little" in ask(talk, "<feature_effect> did my [age](name) count")
    ask(talk, "<strengths> what was good")
    assert "strongly" not in next(line for line in talk.chart["alt"].split("\n") if line.startswith("Age"))


def test_advice_toward_an_aim_is_given_once_beside_a_limit(demos):
    marked = "<what_to_change> get it under [160](aim) <limit_changes> my [share](keep:share of each bill) stays"
    assert ask(demos.open("health_cover", "1"), marked).count("under $160") == 1
