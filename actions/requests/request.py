"""What a person asks, as a typed value. Buttons and states store these, so fields may be added but not changed."""

from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field

from explain_engine import Limit

Operator = Literal["=", "!=", ">", ">=", "<", "<="]
Variant = Literal[
    # help, and out_of_scope
    "who_decided",
    "what_next",
    "how_review",
    "how_erasure",
    "puzzled",
    "process",
    "language",
    # decision, why and what_to_change
    "margin",
    "scenario",
    "turning_point",
    "others",
    "stay",
    # about_advice
    "easiest",
    "how_long",
    "how_sure",
    "downside",
    "recap",
    # about_model
    "kind",
    "data",
    "sees",
    "changed",
    "output",
    "beyond",
    # what_if
    "alone",
    "instead",
    "each",
    # feature_effect
    "fairness",
    # limit_changes
    "only",
    "lift_all",
    # go_back
    "last_limit",
    "last_what_if",
    "no_what_ifs",
    # give_case
    "record",
    "text",
    "part_of_text",
    # review_status, and set_requirements
    "withdraw",
    "reset",
    # any question about the whole table
    "everyone",
]
DISTRESS = ("crisis", "hardship", "fraud")
REFINEMENTS = ("simpler", "more_detail", "more_general", "more_realistic", "other_format")
ABOUT_THE_TABLE = ("ask_data", "mistakes", "interactions", "fairness")
DECISION, TRUTH = "@decision", "@truth"
"""In a condition, the model's outcome and the true one."""


class Value(BaseModel):
    model_config = ConfigDict(frozen=True, validate_by_name=True, serialize_by_alias=True)

    def but(self, **changes: Any) -> Self:
        return self.model_copy(update=changes)


class Condition(Value):
    feature: str
    operator: Operator = Field(alias="is")
    value: Any
    always: bool = Field(default=False, exclude_if=lambda always: not always)
    """Whether it has to hold although one of the others is enough."""
    joined: bool = Field(default=False, exclude_if=lambda joined: not joined)
    """Whether, where one of several is enough, it only counts together with the condition before it."""
    side: int = Field(default=0, exclude_if=lambda side: not side)
    """Where groups are set side by side: the one that it picks, from 1. With 0 it holds for all of them."""


class Change(Value):
    """Has one of `set`, `add` and `times`. On a system of texts, a word that is set to False is removed."""

    feature: str
    set: Any = None
    add: int | float | None = None
    times: float | None = None

    def applied_to(self, now: Any) -> Any:
        """The new value, or column. None if it is relative to a value that is missing."""
        if self.set is not None:
            return self.set
        return None if now is None else now * (1 if self.times is None else self.times) + (self.add or 0)


class Question(Value):
    """What has to be asked back before a request can be carried out."""

    kind: Literal[
        "which_intent",
        "which_feature",
        "which_option",
        "which_value",
        "wrong_unit",
        "impossible",
        "unusual",
        "computed",
        "confirm",
        "old_button",
    ]
    feature: str | None = None
    words: list[str] = []
    value: Any = None
    answers: dict[str, "Request"] = {}
    """What each answer would ask: by feature, by intent, or under "yes"."""


class Request(Value):
    intent: str
    variant: Variant | None = None
    """Which kind of it, where an intent has several."""
    cases: list[str] = []
    """Those that are named. With none and no group, it is about the case at hand, or else about everyone."""
    group: list[Condition] = []
    any: bool = False
    """Whether one of the conditions is enough."""
    or_group: list[Condition] = []
    """What `group` would be, with `any`, on the other reading of an "and" beside an "or"."""
    by: list[str] = []
    """Those of `features` whose levels divide the group."""
    changes: list[Change] = []
    features: list[str] = []
    """Those that it asks about."""
    directions: dict[str, Limit] = {}
    """Features to be moved by no stated amount: "if I earned more"."""
    limits: dict[str, Limit | None] = {}
    """By feature, or by the expression of a description's rule. None lifts a limit."""
    outcome: str | None = None
    """The one that the person takes for granted, or counts. It is "" where they name a price's figure as such."""
    choices: dict[str, Any] = {}
    """Settings in Askwhy's own terms, such as a profile, a format or a count."""
    words: str = ""
    """To be passed on and never interpreted: a dispute, a text to be judged, or the operator's answer."""
    question: Question | None = None

    @property
    def is_about_many(self) -> bool:
        return bool(self.group) or self.variant == "everyone" or (self.intent in ABOUT_THE_TABLE and not self.cases)

    def asking(self, question: Question) -> "Request":
        """What is left of this request while the question is open. It changes nothing."""
        return Request(intent=self.intent, cases=self.cases, features=self.features, question=question)


class Resolution(Value):
    """All that a message comes to."""

    requests: list[Request]
    unused: list[str] = []
    """The words of whatever was found and went into no request."""
    features: list[str] = []
    """Those that the message mentions."""
    values: dict[str, Any] = {}
    """Those that it states."""
    offer: Request | None = None
    """To correct the record by what was told in passing. It is put to the person after the answers."""
    feedback: Request | None = None
    """Whether it helped, if that was told in passing. It is counted, and gets no reply."""
    is_worrying: bool = False
    """Whether it may hint at a crisis, though that is not its likeliest reading."""
