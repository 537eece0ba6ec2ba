"""Askwhy's database URL, as the arguments of Rasa's SQL tracker store."""

from pathlib import Path
from typing import Any

from actions.store.database import parse_url

BUSY_SECONDS = 10


def tracker_store_arguments(database_url: str) -> dict[str, Any]:
    """Splits the URL into its parts, because Rasa's older SQLAlchemy escapes a whole one differently."""
    url = parse_url(database_url)
    dialect = url.get_backend_name()  # without the driver: Rasa's environment has its own
    if dialect == "sqlite":
        # Rasa works in another folder, and waits its turn to write to the file that it shares with the store.
        path = Path(url.database or "").absolute()
        return {"dialect": dialect, "db": str(path), "query": {"timeout": str(BUSY_SECONDS), **url.query}}
    return {
        "dialect": dialect,
        "host": f"[{url.host}]" if ":" in (url.host or "") else url.host,
        "port": url.port,
        "db": url.database,
        "username": url.username,
        "password": url.password,
        "query": dict(url.query),
    }
