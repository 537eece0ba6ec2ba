"""A price in the chat. Every figure is worked out from the tariff."""

import re

import numpy as np
import pytest
from sklearn.ensemble import RandomForestRegressor

from tests.prices.tariff import DETAILS, FEATURES, PARKING, PRICE, SMOKER, insurer, quotes
from tests.systems.workbench import fitted
from tests.without_rasa import Askwhy

TABLE = quotes()


def told(talk, marked):
    talk.mean(marked)
    return talk.text


@pytest.fixture
def talk(cover):
    return cover.open("cover", "1")


def test_each_detail_is_an_amount_against_the_average(talk):
    assert "Your premium is $1,580. That is $500 above the average of about $1,080." in talk.text
    text = told(talk, "<why> why is it [so high](bad)")
    lines = [
        f"1. Your smoking (yes) adds ${600 * (TABLE['smoker'] == 'no').mean():.0f}.",
        f"2. Your age (31 years) saves ${10 * (TABLE['age'].mean() - 31):.0f}.",
        f"3. Your excess ($200) adds ${0.4 * (TABLE['excess'].mean() - 200):.0f}.",
        f"4. Your parking (street) adds ${150 - TABLE['parking'].map(PARKING).mean():.0f}.",
    ]
    assert "\n".join(lines) in text
    assert "To be clear" not in text
    assert [(bar["tone"], bar["note"][0]) for bar in talk.chart["bars"]][:2] == [("bad", "+"), ("good", "−")]


def test_advice_gives_each_saving_and_an_option_can_be_tried(talk):
    text = told(talk, "<what_to_change> what could I change")
    assert re.findall(r"it would be \$([\d,]+), which is \$([\d,]+) less", text) == [
        ("980", "600"),
        ("1,260", "320"),
        ("1,430", "150"),
        ("510", "1,070"),
    ]
    talk.press("Try option 2")
    assert "your premium would be $1,260 instead of $1,580. That is $320 less." in talk.text


def test_a_figure_below_the_average_gets_advice_too_or_is_told_that_there_is_none(cover):
    cheap = TABLE.query("outcome < 900 and parking == 'street' and excess > 800").iloc[0]
    assert "which is $150 less" in told(cover.open("cover", str(cheap["id"])), "<what_to_change> what can I do")
    assert "no change that would get your quote a lower premium" in told(
        cover.open("cover", "2"), "<what_to_change> how"
    )


def test_an_aim_lasts_through_a_limit_and_ends_with_a_plain_question(talk):
    assert "it would be $980" in told(talk, "<what_to_change> how do I get it under [1,300](aim)")
    text = told(talk, "<limit_changes> I can't stop [smoking](keep)")
    # $1,300 itself, at an excess of $900, is not under $1,300.
    assert ("under $1,300" in text, "If your excess were $950 instead of $200, it would be $1,280" in text) == (
        True,
        True,
    )
    assert "What is in the way is keeping your smoking" in told(talk, "<what_to_change> and under [$900](aim)")
    assert "would lower it most" in told(talk, "<what_to_change> what could I change")


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("<what_to_change> get it under [300](aim)", "under $300. The nearest that I found is $510."),
        ("<what_to_change> get it under [2000](aim)", "is $1,580, so it is under $2,000 already."),
        ("<what_to_change> get it under [10%](aim)", "could not read “10%” as a figure"),
        ("<how_much> what [excess](name) gets it under [1500](aim)", "were $450 instead of $200, it would be $1,480"),
        ("<what_if> will it go up when I turn [32](set:age)", "$1,590 instead of $1,580. That is $10 more."),
        ("<what_if> with an [excess](name) of [500](set<), is it under [1400](aim)", "it would not be under $1,400."),
        ("<what_if> what if my [excess](name) were [higher](more<)", "• $1,000: $1,260, which is $320 less."),
        ("<feature_effect> how much extra because I [smoke](name)", "• No: $980, which is $600 less."),
        ("<what_to_change> would my [excess](name) help", "This change would lower it:"),
        ("<define> what does [premium](name) mean", "the figure that the model gives"),
        ("<mistakes many> where is the model wrong", "only if it is on the other side of the average, $1,080"),
        ("<how_close> how close was I", "There is no mark to pass"),
        ("<show_case> show my [premium](name)", "Your premium is $1,580."),
        ("<how_reliable> how reliable is it", "within about $0 of the real premium"),
        ("<compare> compare me with quote [2](case)", "is $400, so the gap is $1,180."),
        ("<compare> compare me with quote [2](case)", "Your smoking (yes, against no) adds $600."),
    ],
)
def test_questions_on_the_figure(talk, marked, expected):
    assert expected in told(talk, marked)


def test_the_figure_is_defined_and_not_the_detail_that_was_last_spoken_of(talk):
    told(talk, "<feature_effect> did my [age](name) count")
    assert "the figure that the model gives" in told(talk, "<define> what does [premium](name) mean")


def test_the_plain_phrasings(talk):
    talk.say("how do I get it under 900?")
    assert ("would get it under $900" in talk.text, talk.unused) == (True, [])
    talk.say("how much extra am I paying because I smoke?")
    assert "$600 less" in talk.text


def test_a_group_has_its_average(talk):
    mean = TABLE.query("smoker == 'yes'")["outcome"].mean()
    talk.say("what is the average premium for smokers?")
    assert f"the average premium is ${mean:,.0f}" in talk.text


@pytest.mark.parametrize(
    ("language", "name", "saving"),
    [("Deutsch", "Ihre Prämie beträgt 1.580", "also 600"), ("español", "Su prima es de 1.580", "es decir, 600")],
)
def test_every_answer_has_words_in_the_other_languages(talk, language, name, saving):
    talk.mean(f"<set_language> {language}")
    assert name in told(talk, "<why> ?")
    assert saving in told(talk, "<what_to_change> ?")
    for marked in (
        *["<other_format> ?"] * 4,
        *(f"<what_to_change> [{aim}](aim)" for aim in (300, 900, 2000, "10%")),
        *(
            "<what_if> [excess](name) [500](set<) [1400](aim)",
            "<what_if> [excess](more)",
            "<feature_effect> [age](name)",
        ),
        *(
            "<compare> [2](case)",
            "<compare> ?",
            "<how_reliable> ?",
            "<how_close> ?",
            "<fairness> ?",
            "<how_it_works> ?",
        ),
    ):
        assert "premium" not in told(talk, marked)


def test_where_higher_is_better_it_all_turns_round(bench):
    limit = '[prediction]\nlabel = "allowance"\nunit = "$"\nbetter = "higher"\n'
    insurer(
        bench, quotes().assign(outcome=lambda rows: 3000 - rows["outcome"]), rest=f"public = true\n{limit}{DETAILS}"
    )
    talk = Askwhy(bench.home, demos=False).open("cover", "1")
    assert "1. Your smoking (yes) takes off $" in told(talk, "<why> why")
    assert talk.chart["bars"][0]["tone"] == "bad"
    assert "it would be $2,020, which is $600 more" in told(talk, "<what_to_change> how")
    assert "were $400 instead of $200, it would be $1,500" in told(talk, "<how_much> [excess](name) for [1500](aim)")


def test_every_figure_in_advice_is_the_forests_own_and_meets_the_aim(bench):
    rng = np.random.default_rng(1)
    table = quotes().assign(outcome=lambda rows: rows["outcome"] * rng.uniform(0.8, 1.2, len(rows)))
    forest = RandomForestRegressor(8, random_state=0)
    insurer(bench, table, forest, rest='public = true\n[prediction]\nunit = "$"\nbetter = "lower"\n' + DETAILS)
    model, askwhy, checked = fitted(table, forest, FEATURES), Askwhy(bench.home, demos=False), 0
    for at in rng.choice(len(table), 5, replace=False):
        row, talk = table.iloc[[at]], askwhy.open("cover", str(at + 1))
        now = round(model.predict(row)[0])
        for marked, ceiling in (("<what_to_change> how", now), (f"<what_to_change> under [{now - 60}](aim)", now - 60)):
            said = [int(one.replace(",", "")) for one in re.findall(r"it would be \$([\d,]+),", told(talk, marked))]
            if said and "I found no" not in talk.text:
                assert said == [round(model.predict(row.assign(**way))[0]) for way in talk.state.discussed.advice]
                assert max(said) < ceiling
                checked += 1
    assert checked >= 6


def test_a_regressor_with_bands_names_its_outcomes_when_asked_for_a_figure(bench):
    bands = "[outcomes.standard]\nbelow = 1000\nfavourable = true\n[outcomes.loaded]\nat_least = 1000\n"
    system = insurer(bench, rest=f'public = true\n[prediction]\nunit = "$"\nbetter = "lower"\n{bands}{DETAILS}')
    assert (system.price, system.decide(SMOKER).decision) == (None, "loaded")
    text = told(Askwhy(bench.home, demos=False).open("cover", "1"), "<what_to_change> under [700](aim)")
    assert ("standard or loaded" in text or "loaded or standard" in text, "would be standard if" in text) == (
        True,
        True,
    )


def test_two_values_of_one_detail_are_both_tried_and_neither_is_put_in_force(talk):
    text = told(talk, "<what_if> an [excess](name) of [500](set<) or [1000](set<), in a [garage](set)")
    assert re.findall(r"were \$([\d,]+) instead .*garage.*: \$([\d,]+)", text) == [("500", "1,310"), ("1,000", "1,110")]
    assert talk.state.in_force.scenario == {}


@pytest.mark.parametrize("label", ["premium", "annual premium"])
def test_a_yearly_figure_is_also_told_by_the_month_and_under_the_what_if(bench, label):
    insurer(bench, rest="public = true\n" + PRICE.replace("premium", label) + DETAILS)
    talk = Askwhy(bench.home, demos=False).open("cover", "1")
    told(talk, "<what_if> if I did not [smoke](unset)")
    text = told(talk, "<score> what is that a month")
    assert "it would be $980" in text
    assert re.findall(r"\$([\d.]+) a month", text) == (["131.67", "81.67", "50"] if "annual" in label else [])
