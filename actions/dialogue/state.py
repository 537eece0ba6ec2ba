"""What a conversation remembers from turn to turn. It is stored, so a field that changes needs a migration."""

import math
from collections.abc import Mapping
from typing import Any, Literal

from pydantic import BaseModel

from actions.languages.folders import ENGLISH, code_of
from actions.replies.message import Button
from actions.requests.request import Request
from actions.systems.catalogue import Catalogue
from actions.systems.errors import ModelChanged
from actions.systems.system import System
from explain_engine import Limit, Requirement


class Revision(BaseModel):
    """What a person's decision made of the one before it."""

    number: int
    """How many decisions went before it."""
    reference: str | None = None
    """Of the request that it answers. None if the operator's own system posted it."""
    before: Any
    """The outcome until then."""
    corrected: dict[str, Any] = {}
    """The values that it corrects, as they would be posted."""
    follows_model: bool = False
    """Whether the model gives this outcome for these values, so that its reasons are the decision's too."""


class Decided(BaseModel):
    """A case as the operator recorded it."""

    values: dict[str, Any]
    decision: Any = None
    """What the operator says was decided."""
    reasons: list[str] = []
    """The operator's own, if a policy rule or a person decided and the model did not."""
    modelled: Any = None
    """What the model answered when the case was recorded, or when its table was added."""
    by_person: bool = False
    """Whether a person made the decision, or confirmed it."""
    revision: Revision | None = None
    """None for a case's first decision."""

    @property
    def outcome(self) -> Any:
        """The decision on record. None only for a case that was stored without one."""
        return self.modelled if self.decision is None else self.decision

    @property
    def number(self) -> int:
        """Its place in the case's history, from 0."""
        return self.revision.number if self.revision else 0

    @property
    def step(self) -> Literal["made", "upheld", "changed"]:
        """What was done, by whoever decided."""
        return "made" if self.revision is None else "upheld" if self.revision.before == self.outcome else "changed"

    @property
    def has_own_grounds(self) -> bool:
        """Whether it rests on the operator's reasons or a person's judgement, which no model can explain."""
        return bool(self.reasons) or (self.by_person and not (self.revision and self.revision.follows_model))

    def is_the_models(self, system: System) -> bool:
        """Whether the model's reasons are this decision's, and it still answers as the record says."""
        if self.has_own_grounds:
            return False
        try:
            modelled = system.decide(self.values).decision
            return self.outcome is None or system.are_same(self.outcome, modelled)
        except ModelChanged:
            if self.outcome is None:
                raise
            return False

    def has_values(self, values: Mapping[str, Any]) -> bool:
        return self.values.keys() == values.keys() and not self.differing(values)

    def differing(self, values: Mapping[str, Any]) -> list[str]:
        """List the features that have another value there, beyond the last digits that saving a file can change."""
        return [name for name, own in self.values.items() if not _is_same(own, values.get(name))]


def _is_same(one: Any, other: Any) -> bool:
    are_numbers = isinstance(one, int | float) and isinstance(other, int | float)
    return math.isclose(one, other, rel_tol=1e-12) if are_numbers else bool(one == other)


class Step(BaseModel):
    """A change to the what-if, the limits or the details, with what was in force before, so that it can be undone."""

    scenario: dict[str, Any] | None = None
    limits: dict[str, Limit] | None = None
    details: dict[str, Any] | None = None
    explanation: str | None = None
    """The latest one after the step. While no other has followed, "go back" undoes the step."""


class Removable(Button):
    """A limit, a change of the what-if or a correction, and the request that removes it."""

    kind: Literal["limit", "what_if", "correction"]
    text: str


class Person(BaseModel):
    """Who is asking. Starting over changes none of it."""

    access: Literal["public", "case", "staff"] = "public"
    """What the conversation was opened with: no link, a link to one case, or a staff link. It never changes."""
    language: str = ENGLISH
    languages: list[str] = [ENGLISH]
    """Those on offer after the last reply."""
    given_language: str | None = None
    """The one that the operator opened it in. It stays on offer, whether the system is translated or not."""
    opening_tag: str = ENGLISH
    """The language that it was opened in, with the region that came with it: "es-MX"."""
    groups_told: list[Request] = []
    """The latest groups that the public has had figures on, so that none is found by subtraction."""
    distress: str | None = None
    """The gravest kind that they have told of. It makes their request urgent."""
    distress_words: str = ""
    under_review: bool = False
    """Whether a reviewer may yet add to the conversation."""
    mail_awaits: Literal["address", "code"] | None = None
    """What they have been invited to type, so as to be told of an answer by mail."""
    may_be_polled: bool = True
    """False once they have been asked whether it helped, have said so, or may be in distress."""
    was_helped: bool | None = None

    @property
    def tag(self) -> str:
        """The language with its region. Another language than the first has none."""
        return self.opening_tag if code_of(self.opening_tag) == self.language else self.language


class Wishes(BaseModel):
    """How they want things explained."""

    focus: str | None = None
    profile: str | None = None
    objective: str | None = None
    numbers: bool | None = None
    """Whether they asked for percentages, or for none."""
    requirements: dict[str, Requirement] = {}
    """The grades of simplicity, generality and realism that they have set."""


class Subject(BaseModel):
    """Which system, and which case."""

    system: str | None = None
    version: str | None = None
    """Of the system: the one that decided the case, or without a case the one that the conversation was last on."""
    contact: str = ""
    """The system's, kept here for when the system itself is what fails."""
    case: str | None = None
    own_case: str | None = None
    """Once a question has named another case: the one that was theirs, or "" if there was none."""
    decided: Decided | None = None
    """The case's record. Without one, the case is a row of the system's table, which the model decided."""
    other_outcomes: list[str] = []
    """What earlier versions gave the case instead, where nothing records which version decided."""


class InForce(BaseModel):
    """What they have said of the case, which every answer goes by."""

    details: dict[str, Any] = {}
    """Values that the person stated: a whole case, or corrections to the record."""
    limits: dict[str, Limit] = {}
    """What they said they cannot change, by feature."""
    scenario: dict[str, Any] = {}
    """The changes of the what-if under way."""
    steps: list[Step] = []
    """What can be undone, the latest last."""
    listed: list[Removable] = []
    """As the last reply listed it."""


class Discussed(BaseModel):
    """What was last asked and answered, which a follow-up refers to."""

    explanations: list[str] = []
    """The ids of those that were shown, the latest last."""
    showing: bool = False
    """Whether the last reply was the latest of them."""
    reasons: list[str] = []
    """The features that were last given as reasons."""
    advice: list[dict[str, Any]] = []
    """The options that were last advised, each with its new values."""
    chosen: int | None = None
    """The number of the one that they last named alone."""
    in_use: str | None = None
    """The version that was in use when they were advised."""
    aim: int | float | str | None = None
    """The figure or the outcome's name that advice was last asked to reach."""
    topic: str | None = None
    """The intent of the last question that was answered."""
    features: list[str] = []
    """What that question was about."""
    asked_of_many: Request | None = None
    """That question, if it was about a group or everyone. "They" and "what about …?" go on from it."""
    said: list[str] = []
    """A digest of each of the latest answers, with one of its question, so that none is given twice."""
    tried_in: dict[str, str] = {}
    """By feature, the words in which its value in the what-if was asked for. "With my brother" goes back to them."""
    last: list[str] = []
    """A digest of each message of the last reply."""
    numbers: list[str] = []
    """The digits of each number in the last reply."""
    has_just_sent: bool = False
    """Whether the last request that was carried out put one in the operator's queue."""


class Awaited(BaseModel):
    """The question that they have been asked, and what depends on their answer."""

    form: str | None = None
    """The form that is under way."""
    asking: str | None = None
    """The slot or the feature that a form is waiting for."""
    settled: list[str] = []
    """The context form's questions that are answered, skipped or beside the point."""
    gathered: dict[str, Any] = {}
    """The details form's answers so far."""
    waiting: Request | None = None
    """The question to be answered once a form is done."""
    proposal: Request | None = None
    """What "yes" would ask for."""
    offered: dict[str, Request] = {}
    """After "which of these do you mean?": what each feature's name would ask."""
    feedback: Literal["answer", "comment"] | None = None
    """What the last reply invited, on whether it helped. Nothing waits for it."""


class Unsent(BaseModel):
    """The request for a review that they are putting together."""

    complaint: str = ""
    """The message that began the review form."""
    dispute: str | None = None
    corrections: dict[str, Any] = {}
    asides: int = 0
    """How many questions about the case have interrupted the review form."""


Awaiting = Literal["nothing", "context", "detail", "dispute", "confirmation", "proposal"]


class State(BaseModel, extra="forbid"):
    person: Person = Person()
    wishes: Wishes = Wishes()
    subject: Subject = Subject()
    in_force: InForce = InForce()
    discussed: Discussed = Discussed()
    awaited: Awaited = Awaited()
    unsent: Unsent = Unsent()

    @property
    def lay(self) -> bool:
        return self.wishes.profile in (None, "lay_user")

    @property
    def is_theirs(self) -> bool:
        """Whether the case is spoken of as the person's own."""
        case, own = self.subject.case, self.subject.own_case
        return self.lay and self.person.access != "staff" and (own is None or case in (None, own))

    @property
    def awaiting(self) -> Awaiting:
        """What the last reply asked for. Rasa's rules choose by it."""
        form = self.awaited.form
        if self.awaited.proposal:
            return "proposal"
        if form == "review_form":
            return "confirmation" if self.awaited.asking == "confirmation" else "dispute"
        return "context" if form == "context_form" else "detail" if form == "details_form" else "nothing"

    def record(self, system: System) -> dict[str, Any] | None:
        """The values that the case was decided on."""
        if self.subject.decided:
            return self.subject.decided.values
        return system.record(self.subject.case) if self.subject.case else None

    def is_own_case_only(self, catalogue: Catalogue) -> bool:
        """Whether this person may learn of their own case only: the system is private now, or was in their version."""
        system, version = self.subject.system, self.subject.version
        if self.person.access != "case" or system is None:
            return False
        return not (catalogue.get(system, version).description.public and catalogue.is_still_public(system))

    def view(self, catalogue: Catalogue, version: str | None = None) -> System:
        """The conversation's system or another version, as far as this person may see it, and in their language."""
        system = catalogue.get(self.subject.system or "", version or self.subject.version)
        return catalogue.translated(system.masked if self.is_own_case_only(catalogue) else system, self.person.tag)

    def restarted(self) -> "State":
        """A person on a case or a link stays on it."""
        stays = self.subject.case or self.person.access != "public"
        return State(person=self.person, subject=self.subject if stays else Subject()).model_copy(deep=True)

    def take_details(self, details: dict[str, Any]) -> None:
        """Earlier explanations and advice were of other values, so they are dropped."""
        self.in_force.details, self.discussed.explanations, self.discussed.advice = details, [], []

    def drop_claims(self) -> None:
        """Go back to the record, once a person has looked at what was said of it. Only the limits stay in force."""
        listed = [one for one in self.in_force.listed if one.kind == "limit"]
        self.in_force, self.unsent.corrections = InForce(limits=self.in_force.limits, listed=listed), {}
        self.discussed = Discussed()

    def switch_to(self, system: str | None, case: str | None) -> None:
        """Forget whatever belonged to the case before. What describes the last reply holds until the next."""
        before = self.subject
        version = before.version if system == before.system else None
        self.subject = Subject(
            system=system, case=case, version=version, contact=before.contact, own_case=before.own_case
        )
        self.in_force = InForce(listed=self.in_force.listed)
        self.discussed = Discussed(showing=self.discussed.showing, has_just_sent=self.discussed.has_just_sent)
        self.awaited.gathered = {}
