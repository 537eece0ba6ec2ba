"""Chooses among the meanings of each matched phrase, by its neighbours."""

from collections.abc import Mapping

from bot.understanding import english
from bot.understanding.amounts import FACTOR, FACTORS
from bot.understanding.lexicon import RELATED, STATED, Entry
from bot.understanding.pieces import APPROVED, FEATURE, NUMBER, REJECTED, SYSTEM, VALUE, Piece, Pieces
from bot.understanding.scales import Scale
from bot.understanding.tokens import STOPS, singular, stem, tokenize, words

SIZES = (english.UP | english.DOWN) - english.OF_AGE - english.OF_MERIT - {"up", "down"}
AFTER_A_TOPIC = english.BE | words("""
    of for over it back off out a bit little much lot slightly somewhat too very so quite rather seems looks has have
    had to must should would only just at least most by exactly above below under exceeding > < >= <=
""")
MEASURES = words("big large huge small tiny high low long short size length") | words("""
    biggest largest smallest highest lowest longest shortest maximum max
""")
"""They measure a thing, as in "a large loan", but not a verb or "a long time"."""
BEFORE_A_RECORD = words("good bad poor no any better worse my his her their")


def choose_senses(row: Pieces, scales: Mapping[str, Scale]) -> None:
    alone = sum(piece.word not in STOPS for piece in row.pieces) == 1
    for at, piece in enumerate(row.pieces):
        if piece.entries:
            _choose(row, at, alone)
    for at, piece in enumerate(row.pieces):
        if not piece.word.startswith("@"):
            _choose_by_size(row, at, scales)
        if piece.word == "credit":
            _choose_as_record(row, at, scales)


def _choose(row: Pieces, at: int, alone: bool) -> None:
    piece = row.pieces[at]
    if own := _levels_of_neighbour(row, at):
        _set_levels(piece, own)
        return
    is_key = row.word(at + 1) in (":", "=") or _is_followed_by_own_level(row, at)
    if is_key and (names := _best([e for e in piece.entries if e.kind == "feature" and e.rank == STATED])):
        piece.word, piece.features = FEATURE, _names(names)
        return
    if whole := _feature_continued(row, at):
        piece.word, piece.features = FEATURE, whole
        return

    usable = _best([entry for entry in piece.entries if _stands_alone(entry, piece.word, alone)])
    for kind in ("plain", "level", "feature", "outcome", "system"):
        if chosen := [entry for entry in usable if entry.kind == kind]:
            if kind == "level":
                _set_levels(piece, chosen)
            elif kind == "feature":
                piece.word, piece.features, piece.is_loose = FEATURE, _names(chosen), chosen[0].rank == RELATED
            elif kind == "system" and _is_common_noun(row, at):
                pass
            elif kind != "plain":
                piece.word = SYSTEM if kind == "system" else APPROVED if chosen[0].value else REJECTED
                piece.name = chosen[0].name
            return


def _is_common_noun(row: Pieces, at: int) -> bool:
    """As in "I am an adult", where a system is called so."""
    return row.word(at - 1) in ("a", "an") and row.word(at + 1) not in ("system", "model", "case", "record")


def _feature_continued(row: Pieces, at: int) -> list[str]:
    """In "the co-applicant has an income of 3000" the income is the co-applicant's."""
    left = row.past(at, -1, english.HAVE | english.ARTICLES)
    if left == at - 1 and row.word(at - 1) == FEATURE:  # "a co-applicant earning 3000"
        kinds = {tokenize(entry.name or "")[-1] for entry in row.pieces[at].entries if entry.kind == "feature"}
        return [name for name in row.pieces[at - 1].features if kinds & set(tokenize(name)[1:])]
    if left is None or row.word(left) != FEATURE or not english.HAVE.intersection(map(row.word, range(left, at))):
        return []
    return [name for name in row.pieces[left].features if row.word(at) in tokenize(name)]


def _stands_alone(entry: Entry, said: str, is_whole_message: bool) -> bool:
    """An everyday word counts only as the very name of a feature, or as a bare answer."""
    if entry.kind in ("topic", "hint"):
        return False
    is_everyday = all(word in english.EVERYDAY or len(word) == 1 for word in said.split())
    if entry.kind == "plain" or not (is_everyday or entry.phrase.lower() in english.EVERYDAY):
        return True
    if " " in said:
        return entry.rank == STATED or not english.FUNCTION_WORDS.intersection(said.split()[:1])
    is_exact = singular(entry.phrase.lower()) == singular(said)
    if entry.kind == "level":
        return is_whole_message and is_exact and said not in english.YES | english.NO | {"other", "unknown"}
    return entry.kind == "feature" and entry.rank == STATED and is_exact


def _levels_of_neighbour(row: Pieces, at: int) -> list[Entry]:
    """The levels that this phrase is of a feature named right beside it: "housing: free", "private sector"."""
    piece = row.pieces[at]
    levels = [entry for entry in piece.entries if entry.kind == "level"]
    if not levels or row.word(at + 1) in (":", "="):
        return []
    is_small = piece.word in english.FUNCTION_WORDS | english.YES | english.NO
    left = row.past(at, -1, english.LINKS | {"not"})
    if left is not None and row.word(left) == FEATURE:
        opens_a_phrase = is_small and row.word(at - 1) not in (":", "=") and _opens_a_phrase(row, at)
        if not opens_a_phrase and (own := [e for e in levels if e.name in row.pieces[left].features]):
            return _best(own)
    if is_small or at + 1 == len(row.pieces):
        return []
    named = [entry.name for entry in row.pieces[at + 1].entries if entry.kind == "feature"]
    return _best([entry for entry in levels if entry.name in named])


def _opens_a_phrase(row: Pieces, at: int) -> bool:
    """In "is the phone no help" the "no" is not an answer."""
    following = next(row.near(at, 1), None)
    return (
        following is not None
        and not row.pieces[following].entries
        and row.word(following)
        not in english.LINKS
        | {
            "instead",
            "then",
            "please",
        }
    )


def _is_followed_by_own_level(row: Pieces, at: int) -> bool:
    """In "married is no" the first word names the feature, though elsewhere it is a level."""
    right = row.past(at, 1, english.LINKS)
    if right is None or (right == at + 1 and next(row.near(right, 1), None) is not None):
        return False
    named = [entry.name for entry in row.pieces[at].entries if entry.kind == "feature"]
    return any(entry.kind == "level" and entry.name in named for entry in row.pieces[right].entries)


def _choose_by_size(row: Pieces, at: int, scales: Mapping[str, Scale]) -> None:
    """A topic names a feature when a size comes with it: "a shorter loan", "a loan of 5000"."""
    piece = row.pieces[at]
    topics = _names([entry for entry in piece.entries if entry.kind == "topic"])
    topics = [name for name in topics if scales[name].term.numeric]
    if not topics or (piece.word == "money" and _is_spoken_for(row, at)):
        return
    is_thing = stem(piece.word) not in map(stem, (*english.REPAID, *english.ASKED_FOR, "credit"))
    sizes = SIZES | MEASURES if is_thing else SIZES
    left, right = row.past(at, -1, english.ARTICLES), row.past(at, 1, AFTER_A_TOPIC)
    if left is not None and row.word(left) == "of" and row.word(left - 1) in FACTORS:  # "half of the money"
        left -= 1
    for other in (left, right):
        if other is None:
            continue
        word, amount = row.word(other), row.pieces[other].amount
        if other == right and row.word(other + 1) == FEATURE:
            continue
        if amount and (word == NUMBER or amount.unit == FACTOR):
            of_time = amount.unit is not None and amount.unit.dimension in ("time", "hour")
            if piece.word in english.REPAID and not of_time:
                continue
        elif word in sizes and (other == left or _ends_the_thought(row, other)):
            of_time = word in english.OF_TIME or piece.word == "time"
            if piece.word in english.REPAID and not of_time:
                continue
        else:
            continue
        fitting = [name for name in topics if scales[name].is_duration == of_time]
        if fitting := fitting or (topics if len(topics) == 1 and not of_time else []):
            piece.word, piece.features = FEATURE, fitting
            return


def _is_spoken_for(row: Pieces, at: int) -> bool:
    """The money of "earns more money" or "makes more money" is not the loan."""
    before = [row.pieces[other] for other in row.near(at, -1)][:3]
    return any(piece.word == FEATURE or piece.word in ("make", "makes", "made", "making") for piece in before)


def _choose_as_record(row: Pieces, at: int, scales: Mapping[str, Scale]) -> None:
    """As in "he has bad credit" and "what about her credit", but not "my credit application"."""
    piece = row.pieces[at]
    records = _names([e for e in piece.entries if e.kind == "topic" and e.name and not scales[e.name].term.numeric])
    is_whole = set(row.after(at)[:1]) <= english.FUNCTION_WORDS | words("matter matters good bad")
    if records and is_whole and row.word(at - 1) in BEFORE_A_RECORD:
        piece.word, piece.features = FEATURE, records


def _ends_the_thought(row: Pieces, at: int) -> bool:
    """Unlike "ask more questions"."""
    following = row.after(at)[:1]
    return not following or following[0] in english.FUNCTION_WORDS | words("money help change period time")


def _set_levels(piece: Piece, entries: list[Entry]) -> None:
    piece.word, piece.features = VALUE, _names(entries)
    for name in piece.features:
        levels = {entry.value for entry in entries if entry.name == name}
        piece.levels[name] = levels.pop() if len(levels) == 1 else None


def _best(entries: list[Entry]) -> list[Entry]:
    rank = min((entry.rank for entry in entries), default=0)
    return [entry for entry in entries if entry.rank == rank]


def _names(entries: list[Entry]) -> list[str]:
    return list(dict.fromkeys(entry.name for entry in entries if entry.name))
