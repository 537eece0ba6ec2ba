"""Which turns were not understood, and which of those a reviewer has dealt with."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column("turns", sa.Column("not_understood", sa.Text()))
    op.add_column("turns", sa.Column("dealt_with", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.execute("UPDATE turns SET not_understood = intent WHERE intent IN ('unclear', 'out_of_scope')")
    op.create_index("ix_turns_not_understood", "turns", ["not_understood"])
