"""The systems on offer: the built-in ones, and those added to the home folder."""

import json
import shutil
import tempfile
from collections.abc import Iterable
from pathlib import Path
from threading import Lock

from actions.systems.description import Description
from actions.systems.errors import DescriptionError, UnknownName
from actions.systems.loading import check_system, digest, load_system
from actions.systems.system import System

BUILT_IN = Path(__file__).parents[2] / "data"
BUILT_IN_NAMES = ("german_credit", "adult", "sms_spam")


class Catalogue:
    """An added system lives in `systems/NAME/VERSION/`, and `systems/NAME/current.json` names the version."""

    def __init__(self, home: Path, *, demos: bool = True) -> None:
        self._built_in = BUILT_IN_NAMES if demos else ()
        self._added, self._trained = home / "systems", home / "models"
        self._descriptions: dict[Path, Description] = {}
        self._systems: dict[Path, System] = {}
        self._locks: dict[Path, Lock] = {}

    def descriptions(self) -> dict[str, Description]:
        """Of the public systems. Others are never named to a stranger."""
        described = {}
        for name, path in self._paths().items():
            if path not in self._descriptions:
                self._descriptions[path] = Description.read(path)
            described[name] = self._descriptions[path]
        return {name: description for name, description in described.items() if description.public}

    def public(self, name: str) -> System:
        """A private system is refused in the same words as one that does not exist."""
        if name not in self.descriptions():
            raise _unknown(name, self.descriptions())
        return self.get(name)

    def get(self, name: str, version: str | None = None) -> System:
        """Loaded, and if need be trained, on first use. `version` is a `Versions.key`; by default the current."""
        path = self._paths().get(name)
        if path is None:
            raise _unknown(name, self._paths())
        with self._locks.setdefault(path, Lock()):
            if path not in self._systems:
                self._systems[path] = load_system(path, self._trained)
        if version not in (None, self._systems[path].versions.key):
            raise UnknownName(f"The version of “{name}” that decided this case is no longer here.")
        return self._systems[path]

    def add(self, path: Path) -> System:
        """Check a system, then copy its files and make them the current version. A failure changes nothing."""
        with tempfile.TemporaryDirectory() as scratch:
            system = load_system(path, Path(scratch))
        check_system(system)
        description = system.description
        if system.name in BUILT_IN_NAMES:
            raise DescriptionError(f"name: {system.name!r} is a built-in system. Choose another name.")
        folder = self._added / system.name / digest(repr(system.versions).encode())
        folder.mkdir(parents=True, exist_ok=True)
        files = {}
        for key, source in (("data", description.data), ("model", description.model)):
            files[key] = key + "".join(Path(source).suffixes[-2:])
            shutil.copyfile(path.parent / source, folder / files[key])
        (folder / "system.json").write_text(description.model_copy(update=files).model_dump_json(indent=2), "utf-8")
        (folder / "current.json").write_text(json.dumps({"version": folder.name}))
        (folder / "current.json").replace(folder.parent / "current.json")
        return system

    def _paths(self) -> dict[str, Path]:
        paths = {name: BUILT_IN / name / "system.toml" for name in self._built_in}
        for pointer in sorted(self._added.glob("*/current.json")):
            paths[pointer.parent.name] = pointer.parent / json.loads(pointer.read_text())["version"] / "system.json"
        return paths


def _unknown(name: str, known: Iterable[str]) -> UnknownName:
    return UnknownName(f"There is no system called “{name}”. There are: {', '.join(known)}.")
