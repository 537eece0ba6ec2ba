"""Takes a case's id out of a stored version. Its row stays, unnamed, so that other cases' explanations still replay."""

import json
import os
import secrets
from contextlib import suppress
from pathlib import Path

import pandas as pd

from actions.systems.cases.ids import ERASED, KnownIds, id_key
from actions.systems.errors import DescriptionError
from actions.systems.versions.storage import MANIFEST, OUTCOMES, read_outcomes


def listed_id(version: Path, typed: str) -> str | None:
    """The id as the table in this version's folder spells it, if it has it. A damaged table has none."""
    try:
        return KnownIds(read_outcomes(version).index)(typed)
    except DescriptionError:
        return None


def erase_id(version: Path, typed: str) -> None:
    """The caller must be the only writer. The table goes last, so a run that was cut short is finished by the next."""
    if (case := listed_id(version, typed)) is None:
        return
    with suppress(json.JSONDecodeError):  # a damaged description must not stop an erasure
        _erase_example(version / MANIFEST, case)
    outcomes = pd.read_parquet(version / OUTCOMES)
    outcomes.loc[outcomes["id"] == case, "id"] = f"{ERASED}{secrets.token_hex(4)}"
    outcomes.to_parquet(draft := version / f"{OUTCOMES}.part", index=False)
    draft.replace(version / OUTCOMES)


def ids_stamp(version: Path) -> tuple[int, int] | None:
    """A value that changes whenever an id is erased, by any process. None if the version is not there."""
    try:
        found = (version / OUTCOMES).stat()
    except FileNotFoundError:
        return None
    return found.st_ino, found.st_mtime_ns


def _erase_example(file: Path, case: str) -> None:
    manifest, added = json.loads(file.read_bytes()), file.stat()
    if id_key(manifest["description"].get("example") or "") == id_key(case):
        del manifest["description"]["example"]
        (draft := file.with_suffix(".part")).write_text(json.dumps(manifest, indent=1), "utf-8")
        os.utime(draft, ns=(added.st_atime_ns, added.st_mtime_ns))  # it says when the version was added
        draft.replace(file)
