"""What the reader finds in a message, and what Rasa makes of it. Nothing here is decided yet."""

from dataclasses import dataclass, field
from typing import Any, Literal

from pydantic import BaseModel

from actions.languages.folders import ENGLISH

Relation = Literal["is", "not", "at_least", "at_most", "above", "below", "plus", "times", "more", "less"]
BOUNDS: tuple[Relation, ...] = ("at_least", "at_most", "above", "below")
Role = Literal["own", "condition", "old", "aside", "setting"]
"""Whose a value is: the person's own, a group's, one that is being replaced, part of a story, or Askwhy's."""
Evidence = Literal["name", "unit", "context", "none", "story", "clash"]
"""What ties a number to its feature. "context" is the feature under discussion. "story" is none, among words that
speak of something else. "clash" is a named feature that cannot take it."""
Cue = Literal[
    "question",  # it is worded as one
    "asking",  # a question, an order or a wish
    "negated",
    "fragment",  # only features and values: "and my savings?"
    "points_back",  # "is that bad?"
    "mattering",
    "bare_why",
    "goes_on_supposing",  # "what would the reasons be?"
    "bare_no",
    "cancelling",
    "scrapping",  # "nah, scrap that"
    "meant",  # "sorry, I meant …"
    "introduces",  # "I am an …"
    "others",  # "anything else?"
    "alone",
    "instead",
    "that",
    "those",
    "last",
    "everything",
    "limits",
    "lifting",  # "forget the limit"
    "as_it_is",  # "my age is really 36"
    "what_ifs",
    "names_something",  # it has a noun or verb that is nothing of the system's
    "foreign",
    "self_harm",
    "mine",  # it speaks of the writer's own case
    "of_another",  # "she owns her house"
    "many",  # "people", "the data"
    "them",  # "they", "that group"
    "follows",  # "what about …?"
    "outcome_picks",  # "those who were rejected"
    "among",  # "its predictions for women"
    "truly",  # "the true labels", "who really repaid"
    "rows",  # "list them"
]
"""What the reader's language shows of a clause, so that the resolver needs none of its words."""


class Mention(BaseModel):
    """One thing said of one feature. "Between 2 and 3 years" is two mentions."""

    features: list[str]
    """The column that is meant. Several if the words are ambiguous; none for a bare number or "a bit more"."""
    relation: Relation | None = None
    """None if the feature is only named. "plus" and "times" are relative to the present value; "more" and "less"
    are vague, and have no value. A negation is folded in: "not below 8000" is "at_least". On levels, bounds
    and directions follow the description's order."""
    value: Any = None
    """A level as the table spells it, or a number in the column's own unit. Negative for "2k less"."""
    stance: Literal["fixed", "free"] | None = None
    """Whether the person says that they cannot, or can, change it. "I can't borrow less" is "less" and "fixed"."""
    by_feature: dict[str, Any] = {}
    """Unless one feature is named: the value for each that could take it. A bare "700" is 700 as an amount, and
    "500 to 999 DM" as savings."""
    words: str = ""
    place: int = -1
    """Of its word in the masked text."""
    is_number: bool = False
    evidence: Evidence = "name"
    bound: Literal["at_least", "at_most"] | None = None
    """On the size of a relative change: "by 2000 at most"."""
    negated: bool = False
    """By a negation that the relation and the value do not hold already."""
    role: Role = "own"
    is_supposed: bool = False
    """Whether it is what people would be, as in "if they were renters", and not who they are."""
    affirmed: Any = None
    """For a yes-or-no feature that is only named: its yes."""

    @property
    def is_a_bound(self) -> bool:
        """On the value, or on the size of its change."""
        return self.bound is not None or self.relation in BOUNDS


class Clause(BaseModel):
    """A part of a message that may ask something of its own."""

    text: str = ""
    """As typed."""
    masked: str = ""
    """The text for Rasa: features, values and outcomes are placeholders, and it is never a command."""
    plain: str = ""
    """The same with the names of features left in, to be compared with the operator's own questions."""
    native: str = ""
    """In another language than English, `masked` is of a gloss, and this is the same in the person's own words."""
    glossed: float = 1
    """The share of its words that the gloss has."""
    mentions: list[Mention] = []
    hints: list[str] = []
    """Features that a word points to without naming them: "an account", "lend"."""
    outcome: str | None = None
    """The outcome that the text names, as the description's key."""
    cases: list[str] = []
    """Cases that it names, as in "application 12"."""
    options: list[int] = []
    """Of the last advice, from 1. The last is -1."""
    option_words: list[str] = []
    dates: list[str] = []
    unknown: list[str] = []
    """Words that seem to pick a group of people by something that the system does not know."""
    choices: dict[str, Any] = {}
    """Askwhy's own vocabulary: system, focus, profile, objective, format, simplicity, generality, realism,
    actionability, nature, method, samples, seed, count, preference, hard, statistic, term, talk. A word sets its
    choice wherever it occurs, so the intent decides which of them matter."""
    stance: Literal["fixed", "free"] | None = None
    """The stance of a clause that names no feature: "I can't change that", "forget those limits"."""
    only: bool = False
    """The features that are called free are the only ones: "I can only change the amount"."""
    joined_by: Literal["and", "or", "both"] = "and"
    cues: set[Cue] = set()
    quoted: list[str] = []
    """On a system of texts: the single words that it quotes, in lower case."""
    content: list[str] = []
    """There too: its other words, but for those that any question has."""

    @property
    def length(self) -> int:
        return len(self.text.split())


@dataclass(frozen=True)
class Reading:
    whole: Clause
    parts: list[Clause] = field(default_factory=list)
    """Empty for a message of one clause."""
    unread: str = ""
    """What follows the most clauses that are read."""
    marked_text: str | None = None
    """On a system of texts: one that is handed over for judging, as in "check this: …"."""
    language: str = ENGLISH
    """The one that it is written in."""
    gloss: str = ""
    """Unless that is English: the message word for word in the reader's English."""
    wanted: str | None = None
    """The language that the person asks for."""

    @property
    def clauses(self) -> list[Clause]:
        return [self.whole, *self.parts]


@dataclass(frozen=True)
class Labels:
    """What Rasa makes of one clause."""

    ranking: dict[str, float]
    """The confidence in each label, the likeliest first."""
    roles: dict[int, Role] = field(default_factory=dict)
    """By the place of a number or level in the masked text."""
    likeness: list[float] = field(default_factory=list)
    """To the questions of each of the operator's own answers, from 0 to 1."""

    @property
    def best(self) -> str:
        return next(iter(self.ranking))
