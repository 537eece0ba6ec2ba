"""Keys, cases and links; conversations and what they make; and Rasa's tracker."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

MOMENT, TEXT, JSON, FLAG = sa.DateTime(timezone=True), sa.Text(), sa.JSON(), sa.Boolean()
INDEXED = {
    "links": ["case_row_id"],
    "conversations": ["link_id"],
    "turns": ["case_id"],
    "explanations": ["turn_id", "parent_id"],
    "reviews": ["turn_id"],
    "notices": ["turn_id"],
    "events": ["sender_id"],
}


def upgrade() -> None:
    _access()
    _conversations()
    op.create_table(
        "events",
        *_required(id=sa.Integer(), sender_id=sa.String(255), type_name=sa.String(255)),
        *_optional(timestamp=sa.Double(), intent_name=sa.String(255), action_name=sa.String(255), data=TEXT),
        sa.PrimaryKeyConstraint("id", name="pk_events"),
    )
    for table, columns in INDEXED.items():
        for column in columns:
            op.create_index(f"ix_{table}_{column}", table, [column])


def _access() -> None:
    _create(
        "keys",
        _required(token_hash=sa.String(64), name=TEXT, scopes=JSON, systems=JSON),
        _optional(revoked_at=MOMENT),
        unique=["token_hash", "name"],
    )
    _create("cases", _required(system=TEXT, case_id=TEXT, version=TEXT, decided=JSON), unique=["system case_id"])
    _create(
        "links",
        _required(token_hash=sa.String(64), system=TEXT, staff=FLAG, expires_at=MOMENT),
        _optional(revoked_at=MOMENT),
        _reference("links", "case_row_id", "cases", nullable=True),
        unique=["token_hash"],
    )


def _conversations() -> None:
    _create(
        "conversations",
        _required(token_hash=sa.String(64)),
        _reference("conversations", "link_id", "links", nullable=True),
    )
    _create(
        "turns",
        _reference("turns", "conversation_id", "conversations"),
        _required(number=sa.Integer(), reading=JSON, messages=JSON, state=JSON, answered=FLAG, probed=FLAG),
        _optional(key=TEXT, text=TEXT, intent=TEXT, explanation_id=sa.String(32), system=TEXT, case_id=TEXT),
        unique=["conversation_id number", "conversation_id key"],
    )
    _create(
        "explanations",
        _reference("explanations", "turn_id", "turns"),
        _reference("explanations", "parent_id", "explanations", nullable=True, ondelete="SET NULL"),
        _required(system=TEXT, requirements=JSON, options=JSON, result=JSON, seed=sa.Integer()),
        _required(engine_version=TEXT, model_version=TEXT, population_version=TEXT, description_version=TEXT),
        _optional(case_id=TEXT, context=JSON),
    )
    _create(
        "reviews",
        _reference("reviews", "turn_id", "turns"),
        _required(reference=sa.String(16), dispute=TEXT, corrections=JSON, announced=FLAG),
        _optional(system=TEXT, case_id=TEXT, answer=TEXT, answered_by=TEXT, closed_at=MOMENT),
        unique=["reference"],
    )
    _create(
        "notices",
        _reference("notices", "turn_id", "turns"),
        _required(token_hash=sa.String(64), content=JSON),
        unique=["token_hash"],
    )


def _create(table: str, *columns: list[sa.Column[Any]], unique: list[str] | None = None) -> None:
    op.create_table(
        table,
        *_required(id=sa.String(32), created_at=MOMENT),
        *(column for some in columns for column in some),
        sa.PrimaryKeyConstraint("id", name=f"pk_{table}"),
        *(sa.UniqueConstraint(*names.split(), name="_".join(["uq", table, *names.split()])) for names in unique or ()),
    )


def _required(**kinds: sa.types.TypeEngine[Any]) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=False) for name, kind in kinds.items()]


def _optional(**kinds: sa.types.TypeEngine[Any]) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind) for name, kind in kinds.items()]


def _reference(
    table: str, name: str, to: str, *, nullable: bool = False, ondelete: str = "CASCADE"
) -> list[sa.Column[Any]]:
    key = sa.ForeignKey(f"{to}.id", ondelete=ondelete, name=f"fk_{table}_{name}")
    return [sa.Column(name, sa.String(32), key, nullable=nullable)]
