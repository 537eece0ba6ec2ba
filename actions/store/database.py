"""Opens the database, and brings it up to date."""

from pathlib import Path
from typing import Any

from sqlalchemy import URL, Engine, create_engine, event, inspect, make_url
from sqlalchemy.engine import ExceptionContext
from sqlalchemy.exc import InterfaceError, OperationalError, SQLAlchemyError
from sqlalchemy.exc import TimeoutError as NoFreeConnection

from actions.errors import UserFacingError
from actions.store.permissions import make_private

MIGRATIONS = Path(__file__).with_name("migrations")
OUTAGES = (OperationalError, InterfaceError, NoFreeConnection)
"""What a database that is down or overwhelmed raises."""
POSTGRESQL = {"connect_timeout": 5, "tcp_user_timeout": 20_000, "keepalives_idle": 10, "keepalives_interval": 5}
"""A database that has gone silent must become an error, and not a wait without end."""
SESSION = {"timezone": "UTC", "tcp_keepalives_idle": 10, "tcp_keepalives_interval": 5, "tcp_keepalives_count": 3}
"""Likewise a replica that has gone silent, whose locks the server would keep for hours."""


def parse_url(url: str) -> URL:
    """Parses a database's URL. `postgres://`, which libpq and many hosts use, stands for `postgresql://`."""
    parsed = make_url(url)
    return parsed.set(drivername="postgresql") if parsed.get_backend_name() == "postgres" else parsed


def failure_cause(error: SQLAlchemyError) -> str:
    """The error's first line, without the statement that follows it."""
    return str(error).splitlines()[0]


def open_database(url: str, revision: str = "head") -> Engine:
    try:
        engine = _engine(url)
        if not _is_up_to_date(engine):
            _upgrade(engine, revision)
    except ImportError as error:
        raise UserFacingError(
            f"The database needs a driver: {error}. For PostgreSQL, install askwhy[postgresql]."
        ) from None
    except SQLAlchemyError as error:
        raise UserFacingError(
            f"The database cannot be opened: {failure_cause(error)}. "
            "Check ASKWHY_DATABASE_URL, and that its disk has room."
        ) from None
    if engine.dialect.name == "sqlite":
        for suffix in ("", "-wal", "-shm"):
            make_private(Path(f"{engine.url.database}{suffix}"))
    return engine


def _engine(url: str) -> Engine:
    parsed = parse_url(url)
    # Parameters hold people's words and values, which do not belong in an error's text or a log.
    if parsed.get_backend_name() == "postgresql":
        parsed = parsed.set(drivername="postgresql+psycopg")
        engine = create_engine(parsed, pool_pre_ping=True, hide_parameters=True, pool_size=10, connect_args=POSTGRESQL)
        event.listen(engine, "connect", _configure_postgresql)
        return engine
    if parsed.get_backend_name() != "sqlite" or parsed.database in (None, "", ":memory:"):
        raise UserFacingError("The database must be a SQLite file or PostgreSQL. Check ASKWHY_DATABASE_URL.")
    engine = create_engine(parsed, hide_parameters=True, pool_size=10)
    event.listen(engine, "connect", _configure_sqlite)
    event.listen(engine, "handle_error", _name_the_file)
    return engine


def _is_up_to_date(engine: Engine) -> bool:
    """Each migration's file begins with its number."""
    with engine.connect() as connection:
        if not inspect(connection).has_table("alembic_version"):
            return False
        found = connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()
    return bool(found == max(file.name.partition("_")[0] for file in MIGRATIONS.glob("versions/[0-9]*.py")))


def _upgrade(engine: Engine, revision: str) -> None:
    from alembic import command  # most commands never need it, and it is slow to import
    from alembic.config import Config
    from alembic.util import CommandError

    with engine.begin() as connection:
        # One process at a time, and all or nothing: SQLite's driver would commit each table on its own.
        connection.exec_driver_sql(
            "BEGIN IMMEDIATE" if engine.dialect.name == "sqlite" else "SELECT pg_advisory_xact_lock(0)"
        )
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
        try:
            command.upgrade(config, revision)
        except CommandError as error:
            raise UserFacingError(f"The database is from a newer Askwhy, and was left as it is: {error}") from None


def _configure_postgresql(connection: Any, _record: Any) -> None:
    """Sets up a new connection by statements, since PgBouncer refuses the startup parameter `options`."""
    connection.execute("; ".join(f"SET {name} = '{value}'" for name, value in SESSION.items()))
    connection.commit()  # a rollback would undo them


def _configure_sqlite(connection: Any, _record: Any) -> None:
    """Sets up a new connection to a file that Rasa writes to as well, from another process."""
    for pragma in ("busy_timeout = 10000", "journal_mode = WAL", "foreign_keys = ON", "secure_delete = ON"):
        connection.execute(f"PRAGMA {pragma}")


def _name_the_file(context: ExceptionContext) -> None:
    """Adds the file's path to an error, since SQLite says only that "the disk" is full."""
    if context.sqlalchemy_exception and context.engine:
        context.sqlalchemy_exception.add_detail(str(context.engine.url.database))
