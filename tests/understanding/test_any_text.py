import json
import math
import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from bot.understanding.tokens import words
from hypothesis import given, seed, settings
from hypothesis import strategies as st

WORDS = words("""
    what if not no I was had a an my and or but than to by of from between over under at least half double twice
    more less older shorter loan amount savings income kids married phone age duration years months hours k % $ + - :
    , . 0 1 3 2.5 700 8,000 99999999999999999999999 one twenty hundred thousand million realism samples > top
    application yes none can't only except rejected instead woman capital @number @case /why{ " \t
""")
TEXTS = st.text(max_size=200) | st.lists(st.sampled_from([*sorted(WORDS), "\n"]), max_size=25).map(" ".join)


@pytest.mark.parametrize("system", [None, "german_credit", "adult", "home_loan"])
@seed(0)
@settings(max_examples=400, deadline=None, database=None)
@given(text=TEXTS)
def test_any_text_reads_into_real_levels_and_finite_numbers(readers, terms, system, text):
    clauses = readers[system].read(text).clauses
    for clause in clauses:
        assert re.match(r"[\w@]", clause.masked)
        assert not set(clause.masked) & set("/{}\n")
        json.dumps([mention.model_dump() for mention in clause.mentions], allow_nan=False)
    for mention in (mention for clause in clauses for mention in clause.mentions):
        values = dict.fromkeys(mention.features[:1], mention.value) | mention.by_feature
        for name, value in values.items():
            term = terms[system][name]
            assert value is None or (math.isfinite(value) if term.numeric else value in term.levels)


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("Why wasn't my loan APPROVED?", "why was not my loan @approved"),
        ("what if my savings were 700 DM and I rented", "what if my @feature were @number and i @value"),
        ("compare with application 12 in the census", "compare with @case in the @system"),
        ('/set_context{"profile": "auditor"}', "@nothing"),
        ("@feature @case", "feature case"),
        ("", "@nothing"),
        ("?! 🙂", "@nothing"),
    ],
)
def test_rasa_gets_placeholders_and_never_a_command(readers, text, masked):
    assert readers["german_credit"].read(text).whole.masked == masked


@pytest.mark.parametrize("unit", ["9", "a", "1,", '"', "\0", "\ud800", "one ", "amount ", "case 1-", "not ", "ﷺ"])
def test_the_longest_and_oddest_messages_are_read(readers, unit):
    assert readers["german_credit"].read(unit * 2000).whole.masked


def test_threads_can_share_a_reader(readers):
    texts = [f"borrow {100 * number} over {number} months" for number in range(1, 200)]
    with ThreadPoolExecutor(8) as pool:
        readings = list(pool.map(readers["german_credit"].read, texts))
    assert [[mention.value for mention in reading.whole.mentions] for reading in readings] == [
        [100 * number, number] for number in range(1, 200)
    ]
