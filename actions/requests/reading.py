"""What the parser finds in a message, and what grounding makes of it. Nothing here is decided or stored."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from pydantic import BaseModel

Ranking = dict[str, float]
"""The confidence in each label, the likeliest first. docs/examples.md lists the labels."""
LIMITS = ("min", "max", "max_plus", "max_minus", "no_more", "no_less", "keep", "refuse", "free")
"""The roles that say what can and cannot change."""


class Span(BaseModel):
    start: int
    end: int
    ranking: Ranking
    name: int | None = None
    """For a value: which of the act's spans names what it is of."""
    meaning: list[float] = []
    """The embedding of what a table would call it. The less its words show of that, the shorter it is."""
    literal: list[float] = []
    """The embedding of its own words, unless it has digits."""

    @property
    def role(self) -> str:
        return next(iter(self.ranking))

    def overlaps(self, start: int, end: int) -> bool:
        return start < self.end and self.start < end


class ParsedAct(BaseModel):
    start: int
    end: int
    ranking: Ranking
    tags: list[str] = []
    spans: list[Span] = []


class Parse(BaseModel):
    acts: list[ParsedAct] = []
    languages: Ranking = {}


@dataclass(frozen=True)
class Mention:
    """One thing said of one feature. "Between 2 and 3 years" is two mentions."""

    role: str
    words: str
    feature: str | None = None
    """None if the system has nothing like it, or several `rivals`."""
    value: Any = None
    """A level as the table spells it, or a number in the column's own unit. None if the feature is only named."""
    is_factor: bool = False
    """Whether the value is so many times the present one."""
    is_number: bool = False
    evidence: Literal["words", "meaning", "size", "guess", "clash"] = "words"
    """What ties it to the feature. A "guess" is asked about, and a limit by "size" needs a yes.

    With "clash", it is named and cannot take the value.
    """
    confidence: float = 1
    """In its role."""
    rivals: tuple["Mention", ...] = ()
    follows_or: bool = False


@dataclass(frozen=True)
class Act:
    """One thing that a message asks or tells."""

    label: str
    text: str = ""
    ranking: Ranking = field(default_factory=dict)
    tags: frozenset[str] = frozenset()
    mentions: tuple[Mention, ...] = ()
    cases: tuple[str, ...] = ()
    options: tuple[int, ...] = ()
    """Of the last advice, from 1. The last is -1."""
    outcome: str | None = None
    truth: str | None = None
    """These two are keys of the description's outcomes: the model's, and the true one."""
    choices: dict[str, Any] = field(default_factory=dict)
    """Settings in Askwhy's own terms, such as a profile, a format or a count."""
    loose: tuple[str, ...] = ()
    """The numbers that are in no span."""
    spoken_of: tuple[str, ...] = ()
    """What "that" would mean: the features that were named last, earlier in the message or before it."""
    likeness: tuple[float, ...] = ()
    """To the questions of each of the operator's own answers, from 0 to 1."""

    @property
    def grounded(self) -> list[Mention]:
        return [one for one in self.mentions if one.feature and one.evidence != "clash" and one.role != "old"]

    @property
    def features(self) -> list[str]:
        return list(dict.fromkeys(one.feature or "" for one in self.grounded))

    @property
    def unknown(self) -> list[str]:
        """The words that name something which is no feature."""
        return [one.words for one in self.mentions if not (one.feature or one.is_number)]

    def with_joined(self, labels: Collection[str]) -> "Act":
        """With the confidence in all of these given to its own label, since here they come to the same."""
        total = sum(self.ranking.get(label, 0) for label in labels)
        return replace(self, ranking=self.ranking | dict.fromkeys(labels, 0) | {self.label: total})


@dataclass(frozen=True)
class Reading:
    text: str
    acts: tuple[Act, ...]
    language: str
    """The one that it is written in, which may be none of ours."""
