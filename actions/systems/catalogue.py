"""The systems on offer: the built-in ones, and those added to the home folder, each with all its versions."""

import json
import logging
import re
from collections.abc import Callable, Iterable, Mapping
from datetime import UTC, datetime
from functools import lru_cache
from importlib.metadata import version as installed
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING

from cachetools import LRUCache
from filelock import FileLock

from actions.errors import writing
from actions.languages.folders import ENGLISH, code_of
from actions.systems.describing.description import Description
from actions.systems.describing.translations import translated_description
from actions.systems.errors import DescriptionError, UnknownName
from actions.systems.system import System
from actions.systems.versions.erased_ids import erase_id, ids_stamp, listed_id
from actions.systems.versions.history import VersionOutcome, added_at, changed_outcomes
from actions.systems.versions.periods import Period, read_periods, write_periods
from actions.systems.versions.storage import (
    ENVIRONMENTS,
    MANIFEST,
    digest,
    read_manifest,
    read_version,
    remove_drafts,
    write_version,
)

if TYPE_CHECKING:
    from actions.systems.versions.preparing import Candidate

BUILT_IN = Path(__file__).parents[2] / "data"
BUILT_IN_NAMES = ("german_credit", "adult", "sms_spam", "health_cover")
KEY = re.compile(r"[0-9a-f]{16}(-[0-9a-f]{16}){2}")
EARLIER_VERSIONS_IN_MEMORY = 4
DESCRIPTIONS_IN_MEMORY = 1024
COMPARISONS_IN_MEMORY = 16

Index = dict[str, dict[str, str]]

logger = logging.getLogger(__name__)


class Catalogue:
    """A version lives in `systems/NAME/KEY/`, where only an erasure changes it. `index.json` names the current ones."""

    def __init__(self, home: Path, *, demos: bool | None = None, with_models: bool = True) -> None:
        """By default the built-in systems are offered only while no other has been added.

        They can be loaded even then, for the conversations and links that exist. With `demos=False` they cannot.
        Without its model, a system loads much sooner, and can only be asked about its table.
        """
        self._folder, self._demos, self._with_models = home / "systems", demos, with_models
        self.environments = self._folder / ENVIRONMENTS
        self._built_in = {
            name: Description.read(BUILT_IN / name / "system.toml") for name in BUILT_IN_NAMES if demos is not False
        }
        self._up_to_date: set[str] = set()
        self._current: dict[str, System] = {}
        self._earlier: LRUCache[tuple[str, str], System] = LRUCache(EARLIER_VERSIONS_IN_MEMORY)
        self._stamps: dict[tuple[str, str], object] = {}
        self._descriptions = lru_cache(DESCRIPTIONS_IN_MEMORY)(self._read_description)
        self._changed = lru_cache(COMPARISONS_IN_MEMORY)(self._changed_outcomes)
        self._memory = Lock()
        self._loading: dict[str, Lock] = {}
        self.on_model_call: Callable[[str, int], None] = lambda _system, _rows: None

    def descriptions(self) -> dict[str, Description]:
        """Give the descriptions of the public systems on offer. Others are never named to a stranger."""
        offered = self.names()
        return {name: one for name, one in self._public_descriptions().items() if name in offered}

    def names(self) -> list[str]:
        """List the systems on offer, private ones too. None is loaded."""
        added = self._added()
        return [*(self._built_in if self._demos or not added else ()), *added]

    def stored_names(self) -> list[str]:
        """List the systems that have a folder, whatever the index says."""
        return [folder.name for folder in self._folder.glob("[!.]*/")]

    def check_name(self, name: str) -> None:
        if name not in (*self._built_in, *self._added()):
            raise _unknown(name, self.names())

    def current_version(self, name: str) -> str | None:
        return self._index().get(name, {}).get("version")

    def versions(self, name: str) -> list[str]:
        """List the keys of a system's versions, the one that was added last first."""
        folders = [file.parent for file in (self._folder / name).glob(f"*/{MANIFEST}")]
        return [one.name for one in sorted(folders, key=added_at, reverse=True) if KEY.fullmatch(one.name)]

    def version_named(self, name: str, typed: str) -> str:
        """Find a version's key by its start, or as "current"."""
        current, keys = self.get(name).versions.key if typed == "current" else None, self.versions(name)
        matching = [key for key in keys if key == current or (typed and key.startswith(typed))]
        if len(matching) != 1:
            self.check_name(name)
            told = "Several versions start" if matching else "No version starts"
            raise UnknownName(f"{told} with “{typed[:80]}”. There are: {', '.join(matching or keys)}.")
        return matching[0]

    def added_at(self, name: str, version: str) -> datetime:
        return added_at(self._folder / name / version).astimezone(UTC)

    def periods(self, name: str) -> list[Period]:
        """Which version was in use when, the oldest first."""
        current, index = self.current_version(name), self._folder / "index.json"
        return read_periods(self._folder / name, self.versions(name), current, index) if current else []

    def other_outcomes(self, system: System) -> Mapping[str, tuple[VersionOutcome, ...]]:
        """By id, the other versions whose tables have a case of this one's, with another outcome."""
        return self._changed(system.name, system.versions.key, tuple(self.versions(system.name)))

    def is_public(self, name: str, version: str) -> bool:
        described = self._described(name, version)
        return described is not None and described.public

    def is_still_public(self, name: str) -> bool:
        """Whether a conversation that was opened on it as a public system may go on, though it may not be on offer."""
        return name in self._public_descriptions()

    def check_still_public(self, name: str) -> None:
        if not self.is_still_public(name):
            raise _unknown(name, self.descriptions())

    def description(self, name: str, language: str = ENGLISH) -> Description:
        """The current version's, whose answers and contacts also serve the cases of earlier ones."""
        added = self._added().get(name)
        described = self._described(name, added["version"]) if added else self._built_in.get(name)
        return translated_description(described or self.get(name).description, language)

    def translated(self, system: System, tag: str) -> System:
        """Any version in the words of the current one's translation."""
        if tag == ENGLISH:
            return system
        return system.translated(tag, self.description(system.name).languages.get(code_of(tag)))

    def public(self, name: str) -> System:
        """Get a public system. A private one is refused in the same words as one that does not exist."""
        if name not in self.descriptions():
            raise _unknown(name, self.descriptions())
        return self.get(name)

    def get(self, name: str, version: str | None = None) -> System:
        """Get a system, which is loaded or trained on first use.

        `version` is a `Versions.key`; by default the current.
        """
        if name in self._built_in and name not in self._up_to_date:
            self._add_built_in(name)
        offered = self._index() if name in self._built_in else self._added()
        if name not in offered:
            # With a version, it is a conversation that asks, and its person must not learn of private systems.
            raise _unknown(name, [] if version else self.names())
        current = offered[name]["version"]
        key = version or current
        if not (KEY.fullmatch(key) and (self._folder / name / key).is_dir()):
            raise UnknownName(f"The version of “{name}” that decided this case is no longer here.")
        if (system := self._remembered(name, key, current)) is not None:
            return system
        with self._loading.setdefault(name, Lock()):
            if (system := self._remembered(name, key, current)) is None:
                stamp = ids_stamp(self._folder / name / key)
                system = read_version(self._folder / name / key, with_model=self._with_models)
                system.model.on_call = lambda rows: self.on_model_call(name, rows)
                with self._memory:
                    self._earlier[name, key], self._stamps[name, key] = system, stamp
            return self._remembered(name, key, current) or system

    def folder_of(self, system: System) -> Path:
        return self._folder / system.name / system.versions.key

    def register(self, candidate: "Candidate", **noted: str) -> System:
        """Keeps a checked system as the current version. A failure changes nothing."""
        name, key = candidate.system.name, candidate.version.key
        self._make_folder()
        with writing(self._folder / name), FileLock(self._folder / "index.lock"):
            periods, is_new = self.periods(name), key not in self.versions(name)
            write_version(candidate.version, self._folder / name / key)
            since = self.added_at(name, key) if is_new else datetime.now(UTC)
            self._make_current(name, periods, Period(version=key, since=since), noted)
        return candidate.system

    def use(self, name: str, version: str) -> None:
        """Make a stored version the current one. It must load, and its model must still answer as it did."""
        system = self.get(name, version)
        system.decide(system.record(system.example))
        with writing(self._folder / name), FileLock(self._folder / "index.lock"):
            period = Period(version=version, since=datetime.now(UTC))
            self._make_current(name, self.periods(name), period, self._index()[name])

    def _make_current(self, name: str, periods: list[Period], period: Period, noted: Mapping[str, str]) -> None:
        if not periods or periods[-1].version != period.version:
            write_periods(self._folder / name, [*periods, period])
        draft, entry = self._folder / "index.part", {**noted, "version": period.version}
        draft.write_text(json.dumps(self._index() | {name: entry}, indent=1, sort_keys=True))
        draft.replace(self._folder / "index.json")

    def tables_with(self, name: str, case: str) -> list[Path]:
        """The folders of the versions whose tables have this id. Those of a built-in system are nobody's."""
        folders = [self._folder / name / key for key in self.versions(name) if name not in BUILT_IN_NAMES]
        return [folder for folder in folders if listed_id(folder, case) is not None]

    def erase_id(self, name: str, case: str) -> None:
        """Take an id out of every version's table, and remove any copy that a killed `add` has left."""
        with FileLock(self._folder / "index.lock"):
            remove_drafts(self._folder)
            for folder in self.tables_with(name, case):
                erase_id(folder, case)

    def _add_built_in(self, name: str) -> None:
        """Train and register a built-in system, and again whenever its files or the library that trains it change."""
        files = sorted(file for file in (BUILT_IN / name).iterdir() if file.is_file())
        source = digest(installed("scikit-learn"), *(file.read_bytes() for file in files))
        self._make_folder()
        with FileLock(self._folder / f"{name}.training.lock"):
            if self._index().get(name, {}).get("source") != source:
                from actions.systems.versions.preparing import prepare  # few commands need all that reads a table

                self.register(prepare(BUILT_IN / name / "system.toml"), source=source)
        self._up_to_date.add(name)

    def _remembered(self, name: str, key: str, current: str) -> System | None:
        """Find a version in memory. The current one always stays there, and earlier ones only while they are in use."""
        stamp = ids_stamp(self._folder / name / key)
        with self._memory:
            held = self._current.get(name)
            if held is not None and held.versions.key != current:
                self._earlier[name, held.versions.key] = self._current.pop(name)
            if (name, current) in self._earlier:
                self._current[name] = self._earlier.pop((name, current))
            if self._stamps.get((name, key)) != stamp:  # an id has been erased since it was read
                return None
            return self._current.get(name) if key == current else self._earlier.get((name, key))

    def _index(self) -> Index:
        """Read the index anew: it is small, and a file's time is too coarse to tell two quick changes apart."""
        file = self._folder / "index.json"
        try:
            index: Index = json.loads(file.read_bytes())
        except FileNotFoundError:
            return {}
        except ValueError:
            raise DescriptionError(f"{file} is damaged. Restore it, or remove it and add each system again.") from None
        return index

    def _added(self) -> Index:
        return {name: entry for name, entry in self._index().items() if name not in BUILT_IN_NAMES}

    def _make_folder(self) -> None:
        for folder in (self._folder.parent, self._folder):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)

    def _public_descriptions(self) -> dict[str, Description]:
        added = {name: self._described(name, entry["version"]) for name, entry in self._added().items()}
        return {name: one for name, one in (self._built_in | added).items() if one is not None and one.public}

    def _changed_outcomes(self, name: str, key: str, keys: tuple[str, ...]) -> dict[str, tuple[VersionOutcome, ...]]:
        # The middle of a key is a digest of the cases with their outcomes. A damaged version decides nothing.
        by_cases = {one.split("-")[1]: one for one in reversed(keys) if self._described(name, one)}
        by_cases.pop(key.split("-")[1], None)
        earlier = [self._folder / name / one for one in keys if one in by_cases.values()]
        return changed_outcomes(self._folder / name / key, earlier) if earlier else {}

    def _described(self, name: str, key: str) -> Description | None:
        return self._descriptions(name, key, ids_stamp(self._folder / name / key))

    def _read_description(self, name: str, key: str, _stamp: object) -> Description | None:
        try:
            return read_manifest(self._folder / name / key).description
        except DescriptionError as error:
            logger.error("The system %s is not offered: %s", name, error)
            return None


def _unknown(name: str, known: Iterable[str]) -> UnknownName:
    listed = ", ".join(known)
    return UnknownName(f"There is no system called “{name}”.{f' There are: {listed}.' if listed else ''}")
