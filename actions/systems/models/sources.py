"""Where a model comes from, and in which process it runs."""

import logging
import re
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from platformdirs import user_cache_path

from actions.systems.describing.description import Description
from actions.systems.errors import DescriptionError, suggestion
from actions.systems.models.environments import environment_for, other_release, uncompressed
from actions.systems.models.portable import formats
from actions.systems.models.portable.expectations import Expectations, expectations_of
from actions.systems.models.process import ModelProcess

Kind = Literal["joblib", "skops", "function", "remote", "recipe", "lightgbm", "xgboost", "catboost", "onnx"]
FUNCTION = re.compile(r"(?P<module>[^\W\d][\w.]*):(?P<name>[^\W\d]\w*)")
MOST_BYTES = 2**31
BY_SUFFIX: dict[str, Kind] = {".skops": "skops", ".py": "recipe", ".onnx": "onnx"}
BY_START: dict[bytes, Kind] = {b"tree": "lightgbm", b"CBM1": "catboost", b"{": "xgboost"}

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Source:
    kind: Kind
    folder: Path
    """The description's own. Modules there can be imported, as a pickle or a function may need."""
    content: bytes = b""
    """What is kept of the model: nothing, if it is remote or an installed module."""
    environments: Path | None = None
    """Where those for other releases of scikit-learn are kept. By default in the user's cache."""

    @classmethod
    def named(cls, model: str, folder: Path, environments: Path | None = None) -> "Source":
        folder = folder.absolute()
        if model.startswith(("http://", "https://")):
            return cls("remote", folder)
        if found := FUNCTION.fullmatch(model):
            file = formats.module_file(folder, found["module"])
            return cls("function", folder, file.read_bytes() if file.is_file() else b"")
        file = folder / model
        if not file.is_file():
            beside = [one.name for one in file.parent.glob("*") if one.is_file()]
            raise DescriptionError(f"model: there is no file {file}. {suggestion(file.name, beside)}")
        if file.stat().st_size > MOST_BYTES:
            raise DescriptionError(f"model: {file.name} is over 2 GB, which is the limit. Serve it over HTTP instead.")
        content = file.read_bytes()
        by_start: Kind = next((kind for start, kind in BY_START.items() if content.startswith(start)), "joblib")
        return cls(BY_SUFFIX.get(file.suffix.lower(), by_start), folder, content, environments)

    @property
    def may_change(self) -> bool:
        """Whether it rests on something of which no copy is kept."""
        return self.kind in ("function", "remote")

    def load_new(self, description: Description) -> tuple[Any, Expectations]:
        """Load a model that is being added. A booster gives its classes, unless the description cuts its number."""
        names_its_own = self.kind in ("joblib", "function") and not all(map(str.isdecimal, description.outcomes))
        # The number that CatBoost would give is log-odds, where bands are likely meant for a probability.
        classify = self.kind == "catboost" or not (description.has_a_regressor or names_its_own)
        model = self.load(description, classify, is_new=True)
        try:
            return model, model.expectations() if isinstance(model, ModelProcess) else expectations_of(model)
        except formats.LoadingError as error:
            raise DescriptionError(f"model: {error}") from None

    def load(self, description: Description, classify: bool, *, is_new: bool = False) -> Any:
        if self.kind == "remote":
            from actions.systems.models.remote import RemoteModel  # httpx is slow to import

            return RemoteModel(description.model, description.remote)
        source = self.kind, self.content, description.model, str(self.folder), classify
        python = None
        try:
            if self.kind == "recipe" and str(self.folder) not in sys.path:
                sys.path.append(str(self.folder))
            python = None if self.kind == "recipe" else self._python(description, is_new)
            return ModelProcess(python, self.folder, source) if python else formats.load(*source)
        except formats.LoadingError as error:
            raise DescriptionError(f"model: {error}") from error
        except ModuleNotFoundError as error:
            raise DescriptionError(_lacking(description, error.name or "", python)) from error

    def _python(self, description: Description, is_new: bool) -> Path | None:
        """Choose the Python of the model's own process. None if it can run in Askwhy's."""
        if description.model_python:
            # Not resolved: a virtual environment's Python is a link to one that lacks its packages.
            named = shutil.which(self.folder / Path(description.model_python).expanduser())
            if named is None:
                raise DescriptionError(f"model_python: there is no program {self.folder / description.model_python}.")
            return Path(named)
        plain = uncompressed(self.content) if self.kind in ("joblib", "skops") else b""
        if release := other_release(plain):
            needed = [
                one for module, one in formats.PACKAGES.items() if _names(plain, f"{module}.") and module != "sklearn"
            ]
            folder = self.environments or user_cache_path("askwhy") / "environments"
            try:
                return environment_for(release, sorted({*needed, *(["skops"] if self.kind == "skops" else [])}), folder)
            except DescriptionError as error:
                if is_new:
                    raise
                logger.warning("%s is tried in Askwhy's own environment, under its probes: %s", description.name, error)
        code = {"joblib": plain, "function": self.content or description.model.encode()}.get(self.kind, b"")
        own = description.model.partition(":")[0] if self.content else None
        has_helpers = any(name != own and _names(code, name) for name in _modules_in(self.folder))
        return Path(sys.executable) if has_helpers else None


def _modules_in(folder: Path) -> set[str]:
    return {file.stem for file in folder.glob("*.py")} | {file.parent.name for file in folder.glob("[!.]*/*.py")}


def _names(code: bytes, module: str) -> bool:
    """Whether a pickle or a module's code has this name. To take a chance word for one only costs a process."""
    return module.encode() in code and bool(
        re.search(rb"(?<![a-bd-z_])" + re.escape(module.encode()) + rb"(?:(?<=\.)|\b)", code)
    )


def _lacking(description: Description, module: str, python: Path | None) -> str:
    told = f"model: {description.model} needs the module {module}."
    if package := formats.PACKAGES.get(module.partition(".")[0]):
        return f"{told} Install it with: uv pip install --python {python or sys.executable} {package}"
    return (
        f"{told} Put it beside the description, install it where Askwhy runs, "
        "or name the Python that the model was made with as `model_python`."
    )
