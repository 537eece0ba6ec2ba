"""A folder of costly things, each made once for its inputs, that several processes may share."""

import hashlib
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

FINISHED = ".finished"
VERSIONS_KEPT = 3
"""A server that started earlier may still be using an older version."""


@dataclass(frozen=True)
class BuildCache:
    root: Path
    progress: Callable[[str], None]

    def get(self, kind: str, inputs: object, product: str, make: Callable[[Path], None]) -> Path:
        """The folder that `make` fills from these inputs. It is made again if the file `product` has gone."""
        folder = self.root / f"{kind}-{hashlib.sha256(repr(inputs).encode()).hexdigest()[:16]}"

        def finished() -> bool:
            return (folder / FINISHED).exists() and (folder / product).exists()

        if finished():
            return folder
        self.root.mkdir(parents=True, exist_ok=True)
        lock = FileLock(self.root / "lock")
        try:
            held = lock.acquire(blocking=False)
        except Timeout:
            self.progress("Waiting for another Askwhy that is setting up Rasa")
            held = lock.acquire()
        with held:
            if not finished():
                _remove(folder)
                folder.mkdir()
                make(folder)
                (folder / FINISHED).touch()
                self._prune(kind)
        return folder

    def _prune(self, kind: str) -> None:
        marks = sorted(self.root.glob(f"{kind}-*/{FINISHED}"), key=lambda mark: mark.stat().st_mtime_ns)
        for folder in set(self.root.glob(f"{kind}-*")) - {mark.parent for mark in marks[-VERSIONS_KEPT:]}:
            _remove(folder)


def _remove(folder: Path) -> None:
    # The mark goes first, so that a removal cut short leaves nothing that looks finished.
    (folder / FINISHED).unlink(missing_ok=True)
    shutil.rmtree(folder, ignore_errors=True)
