"""A message as a row of pieces: each a plain word, or a placeholder with what it stands for."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from bot.understanding.amounts import Amount
from bot.understanding.lexicon import Entry
from bot.understanding.tokens import STOPS

FEATURE, VALUE, NUMBER, CASE, SYSTEM = "@feature", "@value", "@number", "@case", "@system"
APPROVED, REJECTED, OPTION, NOTHING = "@approved", "@rejected", "@option", "@nothing"

JOINTS = STOPS | {"and", "or", "but", "while", "although", "though", "because", "whereas", "except", "so"}
REACH = 10
"""How far one piece looks for another. A fixed reach keeps the time linear."""


@dataclass
class Piece:
    word: str
    entries: list[Entry] = field(default_factory=list)
    """What it could mean, before its neighbours are taken into account."""
    features: list[str] = field(default_factory=list)
    levels: dict[str, Any] = field(default_factory=dict)
    """By feature. None where the words fit several levels."""
    name: str | None = None
    """The outcome or system."""
    amount: Amount | None = None
    is_loose: bool = False
    """It names its feature by a related word, so "no" or "has" beside it states no value."""
    clause: int = 0
    """Which stretch between commas and conjunctions it is in."""
    tokens: list[str] = field(default_factory=list)
    """Before they were mended and masked."""


class Pieces:
    def __init__(self, pieces: list[Piece]) -> None:
        self.pieces = pieces
        clause = 0
        for at, piece in enumerate(pieces):
            ends_a_bound = piece.word in ("or", "and") and self.word(at - 1) == NUMBER and self._is_open_end(at + 1)
            ends_a_bound |= piece.word == "or" and bool({self.word(at - 1), self.word(at + 1)} & {"at", "equal"})
            clause += piece.word in JOINTS and not ends_a_bound
            piece.clause = clause

    def word(self, at: int) -> str:
        return self.pieces[at].word if 0 <= at < len(self.pieces) else ""

    def near(self, at: int, step: int) -> Iterator[int]:
        """Places in the same clause, going away from this one."""
        for other in range(at + step, at + step * (REACH + 1), step):
            if not 0 <= other < len(self.pieces) or self.pieces[other].clause != self.pieces[at].clause:
                return
            if self.word(other) not in STOPS:
                yield other

    def before(self, at: int) -> list[str]:
        return [self.word(other) for other in self.near(at, -1)][::-1]

    def after(self, at: int) -> list[str]:
        return [self.word(other) for other in self.near(at, 1)]

    def past(self, at: int, step: int, skipped: frozenset[str]) -> int | None:
        """The nearest place in the clause whose word is not one of these."""
        return next((other for other in self.near(at, step) if self.word(other) not in skipped), None)

    def _is_open_end(self, at: int) -> bool:
        """As in "3 or more", but not "above 3 and below 5" or "5000 and more income"."""
        ends = ("more", "less", "fewer", "above", "below", "over", "under", "up", "higher", "lower")
        is_end = self.word(at) in (*ends, "older", "younger", "longer", "shorter")
        is_alone = self.word(at - 1) == "or" or self.word(at + 1) != FEATURE
        return is_end and is_alone and self.word(at + 1) not in (NUMBER, "than")
