"""Logs, as one JSON object a line. They hold no token and nothing that a person said or a case holds."""

import logging
import traceback
from collections.abc import MutableMapping
from typing import Any

import structlog


def start_logging(level: int) -> None:
    handler = logging.StreamHandler()
    before = [structlog.stdlib.add_log_level, structlog.stdlib.ExtraAdder(), structlog.processors.TimeStamper("iso")]
    after = [
        structlog.stdlib.ProcessorFormatter.remove_processors_meta,
        _redact_exception,
        structlog.processors.JSONRenderer(),
    ]
    handler.setFormatter(structlog.stdlib.ProcessorFormatter(foreign_pre_chain=before, processors=after))  # type: ignore[arg-type]
    # Libraries say at lower levels which addresses they call, and a bot's address holds its token.
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    for package in ("bot", "actions"):
        logging.getLogger(package).setLevel(level)
    # A model's warnings quote values too.
    logging.captureWarnings(True)
    logging.getLogger("py.warnings").disabled = True


def _redact_exception(_logger: Any, _level: str, entry: MutableMapping[str, Any]) -> MutableMapping[str, Any]:
    """An exception's own text may quote the values that caused it, so only its kind and its place are kept."""
    _, error, trace = entry.pop("exc_info", None) or (None, None, None)
    if error is not None:
        entry["error"] = type(error).__name__
        entry["where"] = [
            f"{frame.filename}:{frame.lineno} {frame.name}" for frame in traceback.extract_tb(trace)[-12:]
        ]
    return entry
