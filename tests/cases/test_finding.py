"""One case, whichever way its id is spelt and wherever it is named."""

import pytest

from actions.errors import UserFacingError
from actions.systems.cases.values import BadValues
from tests.cases.operator import APPROVED, REFUSED, Operator, outcome_of

IDS = {
    "FPRPXBEH": "fprpxbeh",
    "SMITH-J": "SMITH-J",
    "LN.2026.17": "ln 2026 17",
    "APP 7781": "app7781",
    "2026/00417": "2026/00417",
    "H9001": "h9001",
    "anna@example.org": "anna@example.org",
}


@pytest.fixture(scope="module")
def posted(tmp_path_factory):
    operator = Operator(tmp_path_factory.mktemp("posted")).add()
    for case in IDS:
        operator.post(case)
    operator.post("other", APPROVED)
    return operator


@pytest.mark.parametrize("case", IDS)
@pytest.mark.parametrize("asked", ["why was application {} rejected?", "Why was {} rejected"])
def test_staff_get_the_case_that_they_name(posted, case, asked):
    staff = posted.talk("other", staff=True)
    reply = staff.say(asked.format(IDS[case] if "application" in asked else case))
    assert (reply["case"], reply["understood"]["requests"][0]["cases"]) == (case, [case])
    assert f"Application {case} was rejected" in staff.text


@pytest.mark.parametrize("unknown", ["FPRPXBEX", "fprpxbex", "SMITH-K", "LN.2026.18", "APP 7782", "2026/00418"])
def test_an_id_that_no_case_has_is_not_taken_for_the_last_case(posted, unknown):
    staff = posted.talk("other", staff=True)
    assert staff.say(f"why was application {unknown} rejected")["explanation"] is None
    assert f"can't find application {unknown}." in staff.text


@pytest.mark.parametrize(
    "text", ["WHY WAS MY APPLICATION REJECTD", "why was my application rejcted", "the other one, why"]
)
def test_ordinary_words_name_no_case(posted, text):
    assert posted.talk("H9001", staff=True).say(text)["understood"]["requests"][0]["cases"] == []


def test_a_person_may_quote_their_own_id_and_cannot_tell_whether_another_exists(posted):
    talk = posted.talk("2026/00417")
    talk.say("why was application 2026-00417 rejected")
    assert "monthly pay" in talk.text
    for known, unknown in (("H9001", "H9002"), ("SMITH-J", "SMITH-K")):
        replies = [talk.say(f"why was application {one} rejected")["messages"] for one in (known, unknown)]
        assert [one[0]["text"] for one in replies] == [
            "This conversation is about your application only. I can't open or discuss any other."
        ] * 2


@pytest.mark.parametrize(
    ("case", "values", "cause"),
    [(" ", REFUSED, "is empty"), ("h9001", REFUSED, "another spelling"), ("H0020", REFUSED, "other contents")],
)
def test_an_id_that_would_be_mistaken_is_refused(posted, case, values, cause):
    with pytest.raises(BadValues, match=cause):
        posted.post(case, values)


def test_the_commands_find_a_case_in_any_spelling(operator):
    operator.post("H9001")
    link = operator.link("H0005")
    assert "was rejected" in operator.run("explain", "loans", "h 9001").stdout
    assert operator.run("revoke", "--system", "loans", "--case", "h0005").exit_code == 0
    assert operator.store.links.valid(link) is None
    assert operator.run("erase", "--case", "h-9001", "--yes").stdout == "Erased 1 recorded case.\n"
    assert operator.run("keys", "create", "k", "--scope", "cases", "--system", "laons").exit_code == 1


def test_a_new_model_never_silently_speaks_for_an_old_decision(operator):
    turned = operator.table.query("3000 <= pay < 5000 and arrears == 'no'")["id"].tolist()
    first, linked, unlinked = operator.candidate.system.versions.key, *turned[:2]
    operator.link(linked)
    operator.add(5000)
    report = operator.run("add", operator.file, "--sample", 0).stdout
    assert f"The outcome changes for {len(turned)} of 120 cases" in report
    with pytest.raises(UserFacingError, match="Which version decided it"):
        operator.link(unlinked)
    assert "was approved" in operator.talk(unlinked, version=first).text
    assert "was approved" in operator.run("explain", "loans", linked).stdout
    staff = operator.talk(linked, staff=True)
    staff.say("how many are approved")
    now = sum(outcome_of(row, 5000) == "approved" for row in operator.table.to_dict("records"))
    assert f"Of those, {now} are approved" in staff.text


def test_a_table_that_records_its_decisions_needs_no_version(operator):
    operator.table["decision"] = [outcome_of(row).upper() for row in operator.table.to_dict("records")]
    turned = operator.table.query("3000 <= pay < 5000 and arrears == 'no'")["id"].iloc[0]
    operator.add(5000, decision="decision")
    told = operator.talk(turned).text
    assert "The record says that your application was approved" in told
    assert "ask for a person" in told


def test_a_column_that_only_has_the_usual_name_is_passed_over_with_a_note(operator):
    operator.table["decision"] = "by hand"
    with pytest.raises(UserFacingError, match="row 2, decision: 'by hand' is no outcome"):
        operator.add(decision="decision")
    operator.file.write_text(operator.file.read_text().replace("decision = 'decision'", "ignore = ['decision']"))
    assert "own decisions are not used" in operator.run("add", operator.file, "--sample", 0).stdout


def test_a_word_that_is_added_later_reaches_an_old_case(operator):
    talk = operator.talk(operator.post("old")[0].case_id)
    assert talk.say("did my takehome matter?")["understood"]["features"] == []
    assert [(one.text, one.not_understood) for one in operator.store.not_understood.latest((), 9)] == [
        ("did my takehome matter?", "unknown_word")
    ]
    operator.add(5000, pay='words = ["takehome"]')
    assert talk.say("did my takehome matter?")["understood"]["features"] == ["pay"]
