"""Chats on other platforms, and what arrives from them."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "chats",
        *_belonging_to_a_conversation("chats", nullable=False),
        sa.Column("address", sa.Text(), nullable=False),
        sa.Column("current", sa.Boolean(), nullable=False),
        *(sa.Column(name, sa.Integer(), nullable=False) for name in ("owed", "sent", "parts_sent")),
        sa.UniqueConstraint("conversation_id", name="uq_chats_conversation_id"),
    )
    behind = sa.text("owed > sent")
    op.create_index("ix_chats_behind", "chats", ["channel"], sqlite_where=behind, postgresql_where=behind)
    op.create_index("ix_chats_address", "chats", ["address"])
    op.create_table(
        "arrivals",
        *_belonging_to_a_conversation("arrivals", nullable=True),
        sa.Column("key", sa.String(64), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("address", sa.Text()),
        sa.Column("content", sa.Text()),
        sa.UniqueConstraint("key", name="uq_arrivals_key"),
    )
    for columns in (["channel", "address"], ["created_at"], ["conversation_id"]):
        op.create_index(f"ix_arrivals_{columns[0]}", "arrivals", columns)


def _belonging_to_a_conversation(table: str, *, nullable: bool) -> list[sa.schema.SchemaItem]:
    key = sa.ForeignKey("conversations.id", ondelete="CASCADE", name=f"fk_{table}_conversation_id")
    return [
        sa.Column("id", sa.String(32), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("conversation_id", sa.String(32), key, nullable=nullable),
        sa.Column("channel", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=f"pk_{table}"),
    ]
