"""Whether a person says that something is so, or that it is not."""

from bot.understanding import english
from bot.understanding.pieces import Pieces
from bot.understanding.tokens import words

BETWEEN = (
    english.BE
    | english.HAVE
    | english.ARTICLES
    | words("in on at of from for to longer yet even really currently actually considered rated live living lived own")
    | words("gone ever applicant one")
)
ASKING = english.BE | words("do does did would will should can could has have")


def denial_of(row: Pieces, at: int, *, loosely: bool = False) -> int | None:
    """The place of the negation in "was not married" and "has no phone". "Why doesn't the phone count" has none.

    `loosely` looks past one more word, as in "never committed a felony".
    """
    negation = row.past(at, -1, BETWEEN)
    word = "" if negation is None else row.word(negation)
    if word == "nobody":
        return negation
    if loosely and negation is not None and word not in english.NEGATIONS and not english.is_neutral(word):
        negation = row.past(negation, -1, BETWEEN)
    if negation is None or row.word(negation) not in english.NEGATIONS:
        return None
    if row.word(negation + 1) in ("being", "having") or (row.word(at - 1) == "not" and not row.after(at)):
        return negation
    return None if row.word(negation) == "not" and _opens_a_question(row, negation - 1) else negation


def is_affirmed(row: Pieces, at: int) -> bool:
    """True of "she is self-employed" and "with a phone", but not of "is the phone important"."""
    verb = row.past(at, -1, words("a an also still now already good"))
    if verb is None:
        return False
    if row.word(verb) == "and" and row.word(verb + 1) in ("a", "an"):  # "if I had savings and a phone"
        return True
    if row.word(verb) in english.BE:
        return row.word(verb) == "being" or (row.word(verb + 1) != "the" and not _opens_a_question(row, verb))
    is_question = row.word(verb) == "has" and bool(row.after(at)) and _opens_a_question(row, verb)
    return row.word(verb) in english.HAVE and not is_question


def _opens_a_question(row: Pieces, verb: int) -> bool:
    """The verb comes before its subject. After "and" it has the subject of the clause before."""
    if row.word(verb) not in ASKING:
        return False
    before = row.before(verb)
    if not before:
        return row.word(verb + 1) not in ("a", "an") and row.word(verb + 2) not in english.HAVE
    return before[-1] in english.QUESTION_WORDS or before[-1] in ("much", "important")
