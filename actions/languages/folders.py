"""Finds the languages and reads their files. A language is a folder, named by its code."""

import tomllib
from collections.abc import Collection
from functools import cache
from pathlib import Path
from typing import Any

from babel import negotiate_locale

FOLDER = Path(__file__).parents[2] / "data" / "languages"
ENGLISH = "en"
CODES = (ENGLISH, *sorted({file.parent.name for file in FOLDER.glob("*/language.toml")} - {ENGLISH}))


@cache
def read_table(code: str, name: str) -> dict[str, Any]:
    return tomllib.loads((FOLDER / code / name).read_text(encoding="utf-8"))


def preferred(tags: str | None, offered: Collection[str] = CODES) -> str | None:
    """The first language on offer in a list such as "de-AT,de;q=0.9,en;q=0.8", which browsers send in order."""
    wanted = [tag.partition(";")[0].strip().replace("_", "-").partition("-")[0] for tag in (tags or "").split(",")]
    found = negotiate_locale(wanted, offered, aliases={})
    return found and found.lower()


def known_code(typed: str) -> str:
    """Take "de", "DE" and "de-AT" for the same language."""
    if (code := preferred(typed)) is None:
        raise ValueError(f"there is no such language. There are: {', '.join(CODES)}")
    return code
