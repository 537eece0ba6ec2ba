"""Requests for erasure, urgent and withdrawn requests, and addresses for downloads."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("reviews", sa.Column("kind", sa.Text(), nullable=False, server_default="review"))
    op.add_column("reviews", sa.Column("urgent", sa.Text()))
    op.add_column("reviews", sa.Column("withdrawn", sa.Boolean(), nullable=False, server_default=sa.false()))
    turn = sa.ForeignKey("turns.id", ondelete="CASCADE", name="fk_downloads_turn_id")
    op.create_table(
        "downloads",
        sa.Column("id", sa.String(32), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("token_hash", sa.String(64), nullable=False),
        sa.Column("turn_id", sa.String(32), turn, nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_downloads"),
        sa.UniqueConstraint("token_hash", name="uq_downloads_token_hash"),
    )
    op.create_index("ix_downloads_turn_id", "downloads", ["turn_id"])
