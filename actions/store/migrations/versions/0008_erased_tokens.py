"""The tokens of what was erased, so that whoever holds one is told that it is done."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.create_table(
        "erased_tokens",
        sa.Column("token_hash", sa.String(64), nullable=False),
        sa.Column("with_case", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("token_hash", name="pk_erased_tokens"),
    )
