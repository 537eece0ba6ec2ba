"""A version of a system as files. Later releases must be able to open them, so only what has a default may be added."""

import hashlib
import shutil
import tempfile
from dataclasses import dataclass
from importlib.metadata import version as installed
from pathlib import Path
from typing import Literal

import pandas as pd
import pyarrow as pa
from pydantic import BaseModel

from actions.systems.describing.description import Description
from actions.systems.errors import DescriptionError
from actions.systems.models.adapter import Adapter, Layout
from actions.systems.models.outputs import scoring_method
from actions.systems.models.probes import ModelDriftCheck, Probes
from actions.systems.models.sources import Kind, Source
from actions.systems.system import System, Versions
from actions.systems.tables.columns import as_text

MANIFEST, MODEL, REQUIREMENTS = "system.json", "model", "requirements.toml"
CASES, OUTCOMES = "cases.parquet", "outcomes.parquet"
DRAFT_PREFIX = ".adding-"
AUDITED = "groups.parquet"
ENVIRONMENTS = ".environments"


class Manifest(BaseModel, frozen=True):
    format: Literal[1] = 1
    description: Description
    kind: Kind
    folder: Path
    layout: Layout
    probes: Probes


@dataclass(frozen=True)
class Version:
    key: str
    manifest: Manifest
    model: bytes
    cases: pd.DataFrame
    truth: pd.Series
    decisions: pd.Series
    requirements: Path | None
    recorded: pd.DataFrame | None = None
    audited: pd.DataFrame | None = None


def write_version(version: Version, folder: Path) -> None:
    """Writes a version into `systems/NAME/KEY`, whole or not at all, and readable by its owner only.

    A version that is there already is never touched. The caller must be the only writer under `systems`: any draft
    there was then left by a process that was killed, and is removed.
    """
    remove_drafts(folder.parents[1])
    if folder.exists():
        return
    folder.parent.mkdir(parents=True, exist_ok=True)
    draft = Path(tempfile.mkdtemp(prefix=DRAFT_PREFIX, dir=folder.parent))
    try:
        (draft / MANIFEST).write_text(version.manifest.model_dump_json(indent=1), "utf-8")
        (draft / MODEL).write_bytes(version.model)
        version.cases.to_parquet(draft / CASES, index=False)
        outcomes = pd.DataFrame({"decision": version.decisions}).assign(truth=version.truth)
        outcomes = outcomes if version.recorded is None else outcomes.join(version.recorded)
        outcomes.rename_axis("id").reset_index().to_parquet(draft / OUTCOMES, index=False)
        if version.audited is not None and not version.audited.empty:
            version.audited.to_parquet(draft / AUDITED, index=False)
        if version.requirements:
            shutil.copyfile(version.requirements, draft / REQUIREMENTS)
        draft.rename(folder)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def remove_drafts(systems: Path) -> None:
    for abandoned in systems.glob(f"*/{DRAFT_PREFIX}*"):
        shutil.rmtree(abandoned, ignore_errors=True)


def read_manifest(folder: Path) -> Manifest:
    try:
        return Manifest.model_validate_json((folder / MANIFEST).read_bytes())
    except (OSError, ValueError) as error:
        raise _damaged(folder) from error


def read_outcomes(folder: Path) -> pd.DataFrame:
    try:
        return pd.read_parquet(folder / OUTCOMES).set_index("id").rename_axis(None)
    except (OSError, pa.ArrowException) as error:
        raise _damaged(folder) from error


def read_version(folder: Path, *, is_at_home: bool = True, with_model: bool = True) -> System:
    """Away from its home, as on a cluster, a model's environment is made in the user's cache."""
    manifest, outcomes = read_manifest(folder), read_outcomes(folder)
    description = manifest.description
    try:
        source = Source(
            manifest.kind,
            manifest.folder,
            (folder / MODEL).read_bytes(),
            folder.parents[1] / ENVIRONMENTS if is_at_home else None,
        )
        stored = pd.read_parquet(folder / CASES).set_axis(outcomes.index)
        audited = pd.read_parquet(folder / AUDITED).set_axis(outcomes.index) if (folder / AUDITED).exists() else None
    except (OSError, pa.ArrowException) as error:
        raise _damaged(folder) from error
    cases = pd.DataFrame(
        {name: as_text(one) if one.dtype == "str" else one for name, one in stored.items()}, copy=False
    )
    layout, probes = manifest.layout, manifest.probes
    loaded = source.load(description, layout.has_scoring_method) if with_model else None
    if with_model and layout.has_scoring_method and not hasattr(loaded, layout.gives):
        # What was stored as probabilities is now known to be margins, so only the decisions can be compared.
        layout = layout.model_copy(update={"gives": scoring_method(loaded)})
        probes = probes.model_copy(update={"scores": []})
    model = Adapter(loaded, description, layout)
    model.before_call = ModelDriftCheck(description.name, model, cases, probes, may_change=source.may_change)
    return System.of(
        description,
        cases,
        outcomes["truth"].dropna(),
        model,
        Versions(installed("askwhy"), *folder.name.split("-")),
        decisions=outcomes["decision"],
        requirements=folder / REQUIREMENTS if description.requirements else None,
        recorded=outcomes[["recorded", "reasons"]].dropna() if "recorded" in outcomes else None,
        audited=audited,
    )


def digest(*contents: bytes | str) -> str:
    parts = (hashlib.sha256(one.encode() if isinstance(one, str) else one).digest() for one in contents)
    return hashlib.sha256(b"".join(parts)).hexdigest()[:16]


def _damaged(folder: Path) -> DescriptionError:
    return DescriptionError(f"The files in {folder} are damaged, or from a later Askwhy. Restore them from a backup.")
