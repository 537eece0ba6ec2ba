"""The language of a case, of a link, of a request for a person, and of a platform's user."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    for table in ("cases", "links", "arrivals"):
        op.add_column(table, sa.Column("language", sa.Text()))
    op.add_column("reviews", sa.Column("language", sa.Text(), nullable=False, server_default="en"))
