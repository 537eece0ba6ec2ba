"""Reads from a notice's own page which version wrote it, for one that the folder's database does not describe."""

import re
from collections.abc import Iterable, Mapping
from datetime import datetime
from pathlib import Path
from typing import Any

from markupsafe import escape

from actions.languages.folders import ENGLISH
from actions.systems.catalogue import Catalogue
from actions.systems.system import System
from actions.systems.versions.history import added_at


class Letters:
    def __init__(self, catalogue: Catalogue, system: System) -> None:
        self._catalogue, self.system = catalogue, system
        folder = catalogue.folder_of(system).parent
        self.versions = {key: added_at(folder / key) for key in catalogue.versions(system.name)}
        """When each was added, the latest first."""

    def version_of(self, page: Path) -> str:
        """Find the version whose model the page names. If several have it, the one in use when it was written."""
        text, written = page.read_text("utf-8", "replace"), datetime.fromtimestamp(page.stat().st_mtime)
        named = [key for key in self.versions if key.partition("-")[0] in text] or list(self.versions)
        return next((key for key in named if self.versions[key] <= written), named[-1])

    def latest_version(self, pages: Iterable[Path]) -> str | None:
        return max(map(self.version_of, pages), key=self.versions.__getitem__, default=None)

    def version_if_about(self, page: Path, values: Mapping[str, Any]) -> str | None:
        """Find the version that wrote the page. None if the details that it lists are not these."""
        text, version = page.read_text("utf-8", "replace"), self.version_of(page)
        language = re.search(r'<html lang="([\w-]+)"', text)
        system = self._catalogue.get(self.system.name, version)
        terms = self._catalogue.translated(system, language[1] if language else ENGLISH).terms
        is_about = all(
            name in values and f">{escape(term.show(values[name]))}<" in text for name, term in terms.items()
        )
        return version if is_about else None
