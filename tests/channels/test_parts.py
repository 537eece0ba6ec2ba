import pytest
from hypothesis import given
from hypothesis import strategies as st

from actions.store.tokens import hashed
from bot.channels.openings import as_stored
from bot.channels.parts import pieces, shortened

TOKEN = "0123456789abcdef0123456789abcdef01234567"


@given(st.text("ab \n", min_size=1).filter(str.strip), st.integers(1, 12))
def test_pieces_fit_and_lose_only_white_space(text, most):
    cut = pieces(text, lambda piece: len(piece) <= most)
    assert all(0 < len(piece.strip()) <= len(piece) <= most for piece in cut)
    assert "".join("".join(cut).split()) == "".join(text.split())


def test_a_text_is_broken_between_paragraphs_before_words():
    assert pieces("one two three\n\nfour five six", lambda piece: len(piece) <= 21) == [
        "one two three",
        "four five six",
    ]


def test_a_label_is_shortened_only_if_it_must_be():
    assert [shortened(label, lambda text: len(text) <= 4) for label in ("abcd", "abcde")] == ["abcd", "abc…"]


@pytest.mark.parametrize(
    "text",
    [
        TOKEN,
        TOKEN.upper(),
        f"/start {TOKEN}",
        f"See https://a.example/case#{TOKEN}.",
        f"https://t.me/a_bot?start={TOKEN}",
        f"https://mail.example/?to=https%3A%2F%2Fa.example%2Fcase%23{TOKEN}&from=x",
    ],
)
def test_of_a_message_with_a_token_only_the_hash_is_kept(text):
    assert as_stored(text) == ("link", hashed(TOKEN))


@pytest.mark.parametrize("text", ["start over", "a new conversation about loans", f"case {TOKEN[:32]}", "/help"])
def test_other_messages_are_kept_as_typed(text):
    assert as_stored(text) == ("text", text)
