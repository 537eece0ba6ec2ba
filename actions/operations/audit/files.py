"""Writes an audit as one page that needs no other file, and as JSON."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from actions.errors import UserFacingError, writing
from actions.replies.templates import capital
from actions.systems.system import System

PAGE, DATA = "audit.html", "audit.json"


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UserFacingError(f"The folder {folder} cannot be made: {error.strerror}.") from None


def write_audit(system: System, report: Mapping[str, Any], folder: Path) -> None:
    environment = Environment(
        loader=PackageLoader(__package__, "."), autoescape=True, undefined=StrictUndefined, trim_blocks=True
    )
    environment.filters |= {
        "capital": capital,
        "share": lambda share: "–" if share is None else f"{share:.1%}",
        "thousands": "{:,}".format,
        "label": lambda name: system.terms[name].label,
    }
    with writing(folder):
        (folder / DATA).write_text(json.dumps(report, indent=1, ensure_ascii=False, allow_nan=False), encoding="utf-8")
        (folder / PAGE).write_text(environment.get_template("page.html").render(report), encoding="utf-8")
