"""Conversations, turns, explanations, reviews, and Rasa's tracker."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    _create("conversations", _required("token_hash", sa.String(64)))
    _create(
        "turns",
        _link("turns", "conversation_id", "conversations"),
        _required("number", sa.Integer()),
        sa.Column("key", sa.Text()),
        sa.Column("text", sa.Text()),
        _required("reading", sa.JSON()),
        sa.Column("intent", sa.Text()),
        _required("messages", sa.JSON()),
        _required("state", sa.JSON()),
        sa.Column("explanation_id", sa.String(32)),
        _required("answered", sa.Boolean()),
        sa.UniqueConstraint("conversation_id", "number", name="uq_turns_conversation_id_number"),
        sa.UniqueConstraint("conversation_id", "key", name="uq_turns_conversation_id_key"),
    )
    parent = sa.ForeignKey("explanations.id", ondelete="SET NULL", name="fk_explanations_parent_id")
    _create(
        "explanations",
        _link("explanations", "turn_id", "turns"),
        sa.Column("parent_id", sa.String(32), parent),
        _required("system", sa.Text()),
        sa.Column("case_id", sa.Text()),
        sa.Column("context", sa.JSON()),
        *(_required(name, sa.JSON()) for name in ("requirements", "options", "result")),
        _required("seed", sa.Integer()),
        *(_required(f"{name}_version", sa.Text()) for name in ("engine", "model", "population", "description")),
    )
    _create(
        "reviews",
        _link("reviews", "turn_id", "turns"),
        _required("reference", sa.String(16)),
        sa.Column("system", sa.Text()),
        sa.Column("case_id", sa.Text()),
        sa.UniqueConstraint("reference", name="uq_reviews_reference"),
    )
    op.create_table(
        "events",
        _required("id", sa.Integer()),
        _required("sender_id", sa.String(255)),
        _required("type_name", sa.String(255)),
        sa.Column("timestamp", sa.Double()),
        sa.Column("intent_name", sa.String(255)),
        sa.Column("action_name", sa.String(255)),
        sa.Column("data", sa.Text()),
        sa.PrimaryKeyConstraint("id", name="pk_events"),
    )
    indexed = [("explanations", "turn_id"), ("explanations", "parent_id"), ("reviews", "turn_id")]
    for table, column in [*indexed, ("events", "sender_id")]:
        op.create_index(f"ix_{table}_{column}", table, [column])


def _create(table: str, *items: sa.schema.SchemaItem) -> None:
    identity = _required("id", sa.String(32)), _required("created_at", sa.DateTime(timezone=True))
    op.create_table(table, *identity, *items, sa.PrimaryKeyConstraint("id", name=f"pk_{table}"))


def _required(name: str, kind: sa.types.TypeEngine[Any]) -> sa.Column[Any]:
    return sa.Column(name, kind, nullable=False)


def _link(table: str, name: str, to: str) -> sa.Column[Any]:
    key = sa.ForeignKey(f"{to}.id", ondelete="CASCADE", name=f"fk_{table}_{name}")
    return sa.Column(name, sa.String(32), key, nullable=False)
