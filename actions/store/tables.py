"""The tables. Every change to them needs a migration."""

import uuid
from datetime import UTC, datetime
from typing import Any, ClassVar

from sqlalchemy import JSON, DateTime, ForeignKey, MetaData, String, Text, UniqueConstraint
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column


class Base(DeclarativeBase):
    metadata = MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "ix": "ix_%(table_name)s_%(column_0_name)s",
        }
    )
    type_annotation_map: ClassVar = {
        dict[str, Any]: JSON,
        list[Any]: JSON,
        datetime: DateTime(timezone=True),
        str: Text,
    }


def new_id() -> str:
    return uuid.uuid4().hex


class Row(Base):
    __abstract__ = True

    id: Mapped[str] = mapped_column(String(32), primary_key=True, default=new_id, sort_order=-1)
    created_at: Mapped[datetime] = mapped_column(default=lambda: datetime.now(UTC))


class ConversationRow(Row):
    __tablename__ = "conversations"

    token_hash: Mapped[str] = mapped_column(String(64))


class TurnRow(Row):
    """A message and its reply. Until it is `answered`, the reply and the state are a draft that counts for nothing."""

    __tablename__ = "turns"
    __table_args__ = (UniqueConstraint("conversation_id", "number"), UniqueConstraint("conversation_id", "key"))

    conversation_id: Mapped[str] = mapped_column(ForeignKey("conversations.id", ondelete="CASCADE"))
    number: Mapped[int]
    key: Mapped[str | None]
    text: Mapped[str | None]
    """The person's own words, or a button's label. None for the opening turn."""
    reading: Mapped[dict[str, Any]]
    intent: Mapped[str | None]
    messages: Mapped[list[Any]] = mapped_column(default=list)
    state: Mapped[dict[str, Any]]
    """The conversation's state after this turn."""
    explanation_id: Mapped[str | None] = mapped_column(String(32))
    answered: Mapped[bool] = mapped_column(default=False)


class ExplanationRow(Row):
    __tablename__ = "explanations"

    turn_id: Mapped[str] = mapped_column(ForeignKey("turns.id", ondelete="CASCADE"), index=True)
    parent_id: Mapped[str | None] = mapped_column(ForeignKey("explanations.id", ondelete="SET NULL"), index=True)
    system: Mapped[str]
    case_id: Mapped[str | None]
    context: Mapped[dict[str, Any] | None]
    requirements: Mapped[dict[str, Any]]
    options: Mapped[dict[str, Any]]
    seed: Mapped[int]
    result: Mapped[dict[str, Any]]
    """The rest of the explanation's dictionary."""
    engine_version: Mapped[str]
    model_version: Mapped[str]
    population_version: Mapped[str]
    description_version: Mapped[str]


class ReviewRow(Row):
    """A request to have a person look at a decision. What was asked is the turn's text."""

    __tablename__ = "reviews"

    turn_id: Mapped[str] = mapped_column(ForeignKey("turns.id", ondelete="CASCADE"), index=True)
    reference: Mapped[str] = mapped_column(String(16), unique=True)
    system: Mapped[str | None]
    case_id: Mapped[str | None]


class EventRow(Base):
    """Rasa's tracker, in the shape that its SQL tracker store expects. Only Rasa writes here."""

    __tablename__ = "events"

    id: Mapped[int] = mapped_column(primary_key=True)
    sender_id: Mapped[str] = mapped_column(String(255), index=True)
    type_name: Mapped[str] = mapped_column(String(255))
    timestamp: Mapped[float | None]
    intent_name: Mapped[str | None] = mapped_column(String(255))
    action_name: Mapped[str | None] = mapped_column(String(255))
    data: Mapped[str | None]
