"""A key for each recorded case, by which it is found in any spelling."""

import re
import unicodedata
from collections import Counter

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    case = sa.ForeignKey("cases.id", ondelete="CASCADE", name="fk_case_keys_case_row_id")
    keys = op.create_table(
        "case_keys",
        sa.Column("case_row_id", sa.String(32), case, nullable=False),
        sa.Column("system", sa.Text(), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("case_row_id", name="pk_case_keys"),
        sa.UniqueConstraint("system", "key", name="uq_case_keys_system_key"),
    )
    cases = op.get_bind().execute(sa.text("SELECT id, system, case_id FROM cases"))
    rows = [{"case_row_id": row, "system": system, "key": _key(case_id)} for row, system, case_id in cases]
    counts = Counter((row["system"], row["key"]) for row in rows)
    # Two cases whose ids differ only in spelling get no key, so each is found by its exact id alone.
    op.bulk_insert(keys, [row for row in rows if counts[row["system"], row["key"]] == 1])


def _key(case: str) -> str:
    """`id_key` as it was at this revision."""
    folded = unicodedata.normalize("NFKC", case).casefold()
    return " ".join(re.findall(r"\d+|[^\d\s._/\\:#@\-\u2010-\u2015\u2212]+", folded))
