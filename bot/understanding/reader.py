"""Reads a message: its clauses, what each says of a system's features, and the masked text that Rasa labels."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Literal

from actions.requests.reading import Clause, Mention, Reading
from actions.systems.description import Description
from actions.systems.terms import Term
from bot.understanding import clauses, english, texts
from bot.understanding.amounts import FACTOR, MULTIPLIERS, amount_at
from bot.understanding.cases import CaseFinder, LookUp
from bot.understanding.choices import ChoiceFinder
from bot.understanding.cues import cues_of, unknown_groups
from bot.understanding.dates import take_dates, with_date_as_value
from bot.understanding.lexicon import Entry, entries_of, spellings
from bot.understanding.matcher import Matcher
from bot.understanding.mentions import MentionFinder
from bot.understanding.numbers import with_loose_periods
from bot.understanding.options import take_options
from bot.understanding.pieces import APPROVED, FEATURE, NOTHING, NUMBER, REJECTED, Piece, Pieces
from bot.understanding.records import with_column_names
from bot.understanding.scales import Scale, units_of
from bot.understanding.senses import choose_senses
from bot.understanding.spelling import Speller
from bot.understanding.stances import Stance, stances
from bot.understanding.tokens import STOPS, tokenize, words
from bot.understanding.vocabulary import OTHER_WORDS, VOCABULARY

LONGEST_MESSAGE = 2000
MOST_CLAUSES = 8
RASA_COMMAND = re.compile(r"\s*/\S*\s*\{")
"""Rasa never sees it as typed. It is not read as words either, or its payload would set a case or a profile."""
BEFORE_AN_OUTCOME = (
    english.BE | english.HAVE | english.PERSONS | english.ARTICLES | words("it this you loan application")
)


class Reader:
    """Built once for a system, or for none. It keeps nothing from one message to the next."""

    def __init__(
        self,
        description: Description | None,
        terms: Mapping[str, Term],
        systems: Mapping[str, Sequence[str]],
        more: Iterable[Entry] = (),
    ) -> None:
        """`terms` has the description's rules as well as the features."""
        self._terms = {name: term for name, term in terms.items() if not term.made_of}
        self._is_textual = bool(description and description.text)
        self._outcomes = list(description.outcomes) if description else []
        self._units = units_of(terms)
        self._scales = {name: Scale(term, self._units) for name, term in terms.items()}

        meanings = [*entries_of(description, self._scales, systems), *more]
        entries = [(said, entry) for entry in meanings for said in spellings(entry.phrase)]
        known = {word for said, entry in entries if entry.kind not in ("plain", "hint") for word in said}
        known |= {phrase for phrase, _ in VOCABULARY} | {*OTHER_WORDS, *MULTIPLIERS, *self._units}
        self._speller = Speller(known)
        self._matcher = Matcher((self._speller.joined(said), entry) for said, entry in entries)
        self._cases = CaseFinder(description, self._units, known, self._speller)
        self._choices = ChoiceFinder()

    def read(self, text: str, look_up: LookUp | None = None) -> Reading:
        text = readable(text)
        named = with_column_names(text, self._terms)
        ids = self.ids_in(named, look_up)
        whole = self.clause(named, ids).model_copy(update={"text": text})
        parts = clauses.split(named)
        return Reading(
            whole,
            [self.clause(part, ids) for part in parts[:MOST_CLAUSES]] if len(parts) > 1 else [],
            " ".join(parts[MOST_CLAUSES:]),
            texts.handed_over(text) if self._is_textual else None,
        )

    def ids_in(self, text: str, look_up: LookUp | None) -> dict[str, str]:
        return self._cases.named(text, look_up) if look_up and not self._is_textual else {}

    def clause(self, typed: str, ids: Mapping[str, str] | None = None) -> Clause:
        text = typed.replace("@", " ")  # so that nobody can type a placeholder
        text, quoted = texts.take_marked_words(text) if self._is_textual else (text, [])
        text, options, option_words = take_options(text)
        text, cases = self._cases.take(text, {one.replace("@", " "): own for one, own in (ids or {}).items()})
        text, dates = take_dates(text)
        tokens = self._speller.joined(tokenize(text))
        row = self._pieces(tokens)
        choose_senses(row, self._scales)

        choices, settings = self._choices.find(row)
        found = MentionFinder(row, self._scales, settings).mentions()
        by_clause, only = stances(row)
        spoken = [at for at, piece in enumerate(row.pieces) if re.search(r"\w", piece.word)]
        masked = " ".join(row.word(at) for at in spoken) or NOTHING
        for at, mention in found:
            mention.stance = _stance_of(mention, by_clause.get(row.pieces[at].clause))
            mention.words = _as_typed(row.pieces[at].tokens, typed)
            mention.place = sum(len(row.word(other).split()) for other in spoken if other < at)
        mentions = [mention for _, mention in found]
        dates = with_date_as_value(mentions, dates, self._terms)
        names_a_feature = any(mention.features or mention.value is not None for mention in mentions)
        cues = cues_of(typed, masked)
        if self._is_foreign(tokens):
            cues.add("foreign")
        return Clause(
            text=typed,
            masked=masked,
            plain=" ".join(_plain(row.pieces[at]) for at in spoken) or NOTHING,
            mentions=mentions,
            hints=_hints(row),
            outcome=self._outcome(row),
            cases=cases,
            options=options,
            option_words=option_words,
            dates=dates,
            unknown=unknown_groups(masked),
            choices=choices,
            stance=None if names_a_feature else next(reversed(by_clause.values()), None),
            only=only,
            joined_by=_joint(row, [at for at, _ in found]),
            cues=cues,
            quoted=quoted,
            content=texts.content_words(typed) if self._is_textual else [],
        )

    def _pieces(self, tokens: list[str]) -> Pieces:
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
                piece = Piece(mended[at] if is_word else NUMBER, amount=amount)
            elif at in matches:
                end, entries = matches[at]
                piece = Piece(" ".join(mended[at:end]), entries)
            else:
                end, piece = at + 1, Piece(mended[at])
            piece.tokens = tokens[at:end]
            pieces.append(piece)
            at = end
        return with_loose_periods(Pieces(pieces), self._units)

    def _outcome(self, row: Pieces) -> str | None:
        for at, piece in enumerate(row.pieces):
            if piece.word in (APPROVED, REJECTED) and piece.name:
                negation = row.past(at, -1, BEFORE_AN_OUTCOME)
                if negation is None or row.word(negation) not in ("not", "never", "avoid"):
                    return piece.name
                others = [key for key in self._outcomes if key != piece.name]
                return others[0] if len(others) == 1 else None
        return None

    def _is_foreign(self, tokens: list[str]) -> bool:
        spelt = [token for token in tokens if token.isalpha() and len(token) > 2]
        strange = [token for token in spelt if not self._speller.is_word(self._speller.mended(token))]
        is_other_script = any(ord(max(token)) > 0x24F for token in strange)
        return len(strange) > len(spelt) / 2 and (len(strange) > 2 or is_other_script)


def readable(text: str) -> str:
    return "" if RASA_COMMAND.match(text) else text[:LONGEST_MESSAGE].strip()


def _counts_a_feature(matches: Mapping[int, tuple[int, list[Entry]]], tokens: Sequence[str], at: int) -> bool:
    place = at + 1 + (tokens[at + 1 : at + 2] in (["more"], ["less"], ["fewer"], ["extra"]))
    return place in matches and any(entry.kind == "feature" for entry in matches[place][1])


def _is_pronoun(tokens: Sequence[str], start: int, end: int, before_a_feature: bool) -> bool:
    """As in "that one" and "one more thing", but not "one child" or "realism one"."""
    if tokens[start:end] != ["one"] or set(tokens) <= STOPS | {"one"}:
        return False
    previous = tokens[start - 1] if start else ""
    is_set = (
        previous in ("to", "just") and "to" in tokens[max(0, start - 2) : start] and set(tokens[end : end + 1]) <= STOPS
    )
    is_a_bound = tokens[end : end + 1] == ["or"] and tokens[end + 1 : end + 2] in (["more"], ["less"], ["fewer"])
    if is_set or is_a_bound or previous in (":", "=", "simplicity", "generality", "realism"):
        return False
    return not before_a_feature or previous in ("this", "that", "which", "the", "no", "other")


def _stance_of(mention: Mention, stance: Stance | None) -> Stance | None:
    """In "I can't go below 8000" the negation has gone into the bound, and the feature is not fixed."""
    return None if mention.is_a_bound and stance == "fixed" else stance


def _joint(row: Pieces, places: list[int]) -> Literal["and", "or", "both"]:
    between = range(places[0], places[-1]) if places else ()
    joints = {row.word(at) for at in between if row.pieces[at].clause != row.pieces[at - 1].clause}
    return "and" if "or" not in joints else "both" if "and" in joints else "or"


def _hints(row: Pieces) -> list[str]:
    loose = [piece for piece in row.pieces if not piece.word.startswith("@")]
    # A verb such as "give" points to a feature only where there is a number for it to draw.
    kinds = ("feature", "hint") if any(piece.amount for piece in row.pieces) else ("feature",)
    pointing = [entry for piece in loose for entry in piece.entries if entry.kind in kinds]
    return list(dict.fromkeys(entry.name for entry in pointing if entry.name))


def _plain(piece: Piece) -> str:
    return " ".join(piece.tokens) if piece.word == FEATURE else piece.word


def _as_typed(tokens: list[str], text: str) -> str:
    """The words of a piece with their capitals and spacing, where tokenizing has not rewritten them."""
    found = re.search(r"[\s_-]?".join(map(re.escape, tokens)), text, re.IGNORECASE)
    return found[0] if found else " ".join(tokens)
