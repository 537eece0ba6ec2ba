"""Finds the languages and reads their files. A language is a folder, named by its code."""

import tomllib
from collections.abc import Collection
from functools import cache
from pathlib import Path
from typing import Any

from babel import Locale, localedata
from babel.core import get_global

FOLDER = Path(__file__).parents[2] / "data" / "languages"
ENGLISH = "en"
CODES = (ENGLISH, *sorted({file.parent.name for file in FOLDER.glob("*/language.toml")} - {ENGLISH}))


@cache
def read_table(code: str, name: str) -> dict[str, Any]:
    return tomllib.loads((FOLDER / code / name).read_text(encoding="utf-8"))


def preferred(tags: str | None, offered: Collection[str] = CODES) -> str | None:
    """The first language on offer in a list such as "de-AT,de;q=0.9,en;q=0.8", which browsers send in order."""
    found = preferred_tag(tags, offered)
    return found and code_of(found)


def preferred_tag(tags: str | None, offered: Collection[str] = CODES) -> str | None:
    """The same with its region, as in "de-AT". A region that is unknown, or the language's usual one, is left out."""
    for tag in (tags or "").split(","):
        code, *parts = tag.partition(";")[0].strip().lower().replace("_", "-").split("-")
        if code in offered:
            return next((f"{code}-{part.upper()}" for part in parts if part.upper() in _other_regions(code)), code)
    return None


def known_tag(typed: str) -> str:
    """Take "de" and "DE" for the same language, and "de_at" for "de-AT"."""
    if (tag := preferred_tag(typed)) is None:
        raise ValueError(f"there is no such language. There are: {', '.join(CODES)}")
    return tag


def known_code(typed: str) -> str:
    return code_of(known_tag(typed))


def code_of(tag: str) -> str:
    return tag.partition("-")[0]


@cache
def _other_regions(code: str) -> set[str]:
    own = read_table(code, "language.toml")["locale"]
    usual = Locale.parse(get_global("likely_subtags").get(own, own)).territory
    parted = (name.partition("_") for name in localedata.locale_identifiers())
    return {region for language, _, region in parted if language == code} - {"", usual}
