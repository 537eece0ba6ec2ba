"""Reads a message: what it says of a system's features, and the masked text from which Rasa takes its intent."""

import re
from collections.abc import Mapping, Sequence

from actions.requests.reading import Mention, Reading
from actions.systems.description import Description
from actions.systems.terms import Term
from bot.understanding import english
from bot.understanding.amounts import FACTOR, MULTIPLIERS, amount_at
from bot.understanding.cases import CaseFinder
from bot.understanding.choices import ChoiceFinder
from bot.understanding.lexicon import Entry, entries_of, spellings
from bot.understanding.matcher import Matcher
from bot.understanding.mentions import Binder
from bot.understanding.pieces import APPROVED, NOTHING, NUMBER, REJECTED, Piece, Pieces
from bot.understanding.records import with_column_names
from bot.understanding.scales import Scale, units_of
from bot.understanding.senses import choose_senses
from bot.understanding.spelling import Speller
from bot.understanding.stances import Stance, stances
from bot.understanding.tokens import STOPS, tokenize, words
from bot.understanding.vocabulary import OTHER_WORDS, VOCABULARY

LONGEST_MESSAGE = 2000
BEFORE_AN_OUTCOME = (
    english.BE | english.HAVE | english.PERSONS | english.ARTICLES | words("it this you loan application")
)


class Reader:
    """Built once for a system, or for none. It keeps nothing from one message to the next."""

    def __init__(
        self, description: Description | None, terms: Mapping[str, Term], systems: Mapping[str, Sequence[str]]
    ) -> None:
        self._terms = terms
        self._outcomes = list(description.outcomes) if description else []
        self._units = units_of(terms)
        self._scales = {name: Scale(term, self._units) for name, term in terms.items()}

        entries = [(said, e) for e in entries_of(description, self._scales, systems) for said in spellings(e.phrase)]
        known = {word for said, entry in entries if entry.kind not in ("plain", "hint") for word in said}
        known |= {phrase for phrase, _ in VOCABULARY} | {*OTHER_WORDS, *MULTIPLIERS, "months", "years"}
        self._speller = Speller(known)
        self._matcher = Matcher((self._speller.joined(said), entry) for said, entry in entries)
        self._cases = CaseFinder(description, self._units, known)
        self._choices = ChoiceFinder()

    def read(self, text: str) -> Reading:
        text = text[:LONGEST_MESSAGE].replace("@", " ")  # so that nobody can type a placeholder
        text, cases = self._cases.take(with_column_names(text, self._terms))
        row = self._row(self._speller.joined(tokenize(text)))
        choose_senses(row, self._scales)

        choices, reserved = self._choices.find(row, [self._speller.mended(piece.word) for piece in row.pieces])
        found = Binder(row, self._scales, reserved).mentions()
        by_clause, only = stances(row)
        for at, mention in found:
            mention.stance = _stance_of(mention, by_clause.get(row.pieces[at].clause))
        mentions = [mention for _, mention in found]
        names_a_feature = any(mention.features or mention.value is not None for mention in mentions)
        return Reading(
            masked=" ".join(piece.word for piece in row.pieces if re.search(r"\w", piece.word)) or NOTHING,
            mentions=mentions,
            outcome=self._outcome(row),
            cases=cases,
            choices=choices,
            stance=None if names_a_feature else next(reversed(by_clause.values()), None),
            only=only,
            joined_by="or" if _is_either(row, [at for at, _ in found]) else "and",
        )

    def _row(self, tokens: list[str]) -> Pieces:
        mended = [self._speller.mended(token) for token in tokens]
        matches = self._matcher.find(mended)
        # A number may not run into a phrase of several words, such as "hours per week" or "over 50k".
        free = list(mended)
        for start, (end, _) in matches.items():
            if end - start > 1 and mended[start] not in ("hours", "hour"):
                free[start:end] = "@" * (end - start)

        pieces: list[Piece] = []
        at = 0
        while at < len(tokens):
            found = amount_at(free, at, self._units)
            if found and not _is_pronoun(mended, at, found[1], _counts_a_feature(matches, mended, at)):
                amount, end = found
                is_word = amount.unit == FACTOR and end == at + 1
                piece = Piece(tokens[at] if is_word else NUMBER, amount=amount)
            elif at in matches:
                end, entries = matches[at]
                piece = Piece(" ".join(tokens[at:end]), entries)
            else:
                end, piece = at + 1, Piece(tokens[at])
            pieces.append(piece)
            at = end
        return Pieces(pieces)

    def _outcome(self, row: Pieces) -> str | None:
        for at, piece in enumerate(row.pieces):
            if piece.word in (APPROVED, REJECTED) and piece.name:
                negation = row.past(at, -1, BEFORE_AN_OUTCOME)
                if negation is None or row.word(negation) not in ("not", "never", "avoid"):
                    return piece.name
                others = [key for key in self._outcomes if key != piece.name]
                return others[0] if len(others) == 1 else None
        return None


def _counts_a_feature(matches: Mapping[int, tuple[int, list[Entry]]], tokens: Sequence[str], at: int) -> bool:
    place = at + 1 + (tokens[at + 1 : at + 2] in (["more"], ["less"], ["fewer"], ["extra"]))
    return place in matches and any(entry.kind == "feature" for entry in matches[place][1])


def _is_pronoun(tokens: Sequence[str], start: int, end: int, before_a_feature: bool) -> bool:
    """As in "that one" and "one more thing", but not "one child" or "realism one"."""
    if tokens[start:end] != ["one"] or set(tokens) <= STOPS | {"one"}:
        return False
    previous = tokens[start - 1] if start else ""
    is_set = previous == "to" and set(tokens[end : end + 1]) <= STOPS
    if is_set or previous in (":", "=", "simplicity", "generality", "realism"):
        return False
    return not before_a_feature or previous in ("this", "that", "which", "the", "no", "other")


def _stance_of(mention: Mention, stance: Stance | None) -> Stance | None:
    """In "I can't go below 8000" the negation has gone into the bound, and the feature is not fixed."""
    is_bound = mention.relation in ("at_least", "at_most", "above", "below")
    return None if is_bound and stance == "fixed" else stance


def _is_either(row: Pieces, places: list[int]) -> bool:
    between = range(places[0], places[-1]) if places else ()
    return any(row.word(at) == "or" and row.pieces[at].clause != row.pieces[at - 1].clause for at in between)
