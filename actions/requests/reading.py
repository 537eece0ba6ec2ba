"""What a message says, apart from its intent. The gateway reads it, and the actions act on it."""

from typing import Any, Literal

from pydantic import BaseModel

Relation = Literal["is", "not", "at_least", "at_most", "above", "below", "plus", "times", "more", "less"]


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
    """Unless exactly one feature is meant: the value for each that could take it. A bare "700" is 700 as an amount,
    and "500 to 999 DM" as savings."""


class Reading(BaseModel):
    masked: str = ""
    """The text for Rasa: features, values and outcomes are placeholders, and it is never a command."""
    mentions: list[Mention] = []
    outcome: str | None = None
    """The outcome that the text names, as the description's key."""
    cases: list[str] = []
    """Cases that it names, as in "application 12"."""
    choices: dict[str, Any] = {}
    """Askwhy's own vocabulary: system, focus, profile, objective, format, simplicity, generality, realism,
    actionability, nature, method, samples, seed, count, preference, hard, statistic, term, talk. A word sets its
    choice wherever it occurs, so the intent decides which of them matter."""
    stance: Literal["fixed", "free"] | None = None
    """The stance of a message that names no feature: "I can't change that", "forget those limits"."""
    only: bool = False
    """The features that are called free are the only ones: "I can only change the amount"."""
    joined_by: Literal["and", "or"] = "and"
