"""Opens the database, and brings it up to date."""

from pathlib import Path
from typing import Any

from alembic import command
from alembic.config import Config
from sqlalchemy import Engine, create_engine, event

MIGRATIONS = Path(__file__).with_name("migrations")


def open_database(url: str) -> Engine:
    # Parameters hold people's words and values, which do not belong in an error's text or a log.
    engine = create_engine(url, pool_pre_ping=True, hide_parameters=True)
    if engine.dialect.name == "sqlite":
        event.listen(engine, "connect", _tune_sqlite)
    with engine.begin() as connection:
        if engine.dialect.name == "sqlite":
            # The driver would commit each table on its own, and a crash could leave half a migration.
            connection.exec_driver_sql("BEGIN IMMEDIATE")
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
        command.upgrade(config, "head")
    return engine


def _tune_sqlite(connection: Any, _record: Any) -> None:
    """Rasa writes to the same file from another process."""
    for pragma in ("busy_timeout = 30000", "journal_mode = WAL", "foreign_keys = ON"):
        connection.execute(f"PRAGMA {pragma}")
