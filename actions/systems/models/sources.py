"""Where a model comes from, and loading it from there."""

import importlib
import io
import re
import sys
import warnings
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any, Literal
from uuid import uuid4

import joblib
from sklearn.exceptions import InconsistentVersionWarning

from actions.systems.description import Description
from actions.systems.errors import DescriptionError, suggestion
from actions.systems.models.remote import RemoteModel

Kind = Literal["joblib", "skops", "function", "remote", "recipe"]

FUNCTION = re.compile(r"(?P<module>[^\W\d][\w.]*):(?P<name>[^\W\d]\w*)")
MOST_BYTES = 2**31
TRUSTED_IN_SKOPS = re.compile(r"(sklearn|xgboost|lightgbm|scipy\.sparse)\..*|numpy\.dtype|collections\.OrderedDict")


@dataclass(frozen=True)
class Source:
    kind: Kind
    folder: Path
    """The description's own. Modules there can be imported, as a pickle or a function may need."""
    content: bytes = b""
    """What is kept of the model: nothing, if it is remote or an installed module."""

    @classmethod
    def named(cls, model: str, folder: Path) -> "Source":
        folder = folder.absolute()
        if model.startswith(("http://", "https://")):
            return cls("remote", folder)
        if found := FUNCTION.fullmatch(model):
            file = _module_file(folder, found["module"])
            return cls("function", folder, file.read_bytes() if file.is_file() else b"")
        file = folder / model
        if not file.is_file():
            beside = [one.name for one in file.parent.glob("*") if one.is_file()]
            raise DescriptionError(f"model: there is no file {file}. {suggestion(file.name, beside)}")
        if file.stat().st_size > MOST_BYTES:
            raise DescriptionError(f"model: {file.name} is over 2 GB, which is the limit. Serve it over HTTP instead.")
        kinds: dict[str, Kind] = {".skops": "skops", ".py": "recipe"}
        return cls(kinds.get(file.suffix.lower(), "joblib"), folder, file.read_bytes())

    @property
    def may_change(self) -> bool:
        """Whether it rests on something of which no copy is kept."""
        return self.kind in ("function", "remote")

    def load_new(self, description: Description) -> Any:
        """Load a model that is being added. It has no probe rows yet, so one from another scikit-learn is refused."""
        with warnings.catch_warnings():
            warnings.simplefilter("error", InconsistentVersionWarning)
            return self.load(description)

    def load(self, description: Description) -> Any:
        if self.kind == "remote":
            return RemoteModel(description.model, description.remote)
        if str(self.folder) not in sys.path:
            sys.path.append(str(self.folder))
        try:
            model = self._loaded(description.model)
        except DescriptionError:
            raise
        except InconsistentVersionWarning as other:
            saved, here = other.original_sklearn_version, other.current_sklearn_version
            raise DescriptionError(
                f"model: {description.model} was saved by scikit-learn {saved}, and Askwhy runs {here}, under which it "
                f"may decide otherwise. Fit and save it with {here}, or serve it over HTTP from its own environment."
            ) from None
        except ModuleNotFoundError as error:
            raise DescriptionError(
                f"model: {description.model} needs the module {error.name}. Install it where Askwhy runs, in the "
                "version that the model was made with, or put it beside the description."
            ) from error
        except Exception as error:
            raise DescriptionError(
                f"model: {description.model} cannot be loaded as {self.kind}: {error!r}. "
                "Was it made with other versions of its libraries?"
            ) from error
        if self.kind != "recipe" and not (hasattr(model, "predict") or callable(model)):
            raise DescriptionError(f"model: {description.model} is a {type(model).__name__}, which has no `predict`.")
        return model

    def _loaded(self, named: str) -> Any:
        if self.kind == "joblib":
            return joblib.load(io.BytesIO(self.content))
        if self.kind == "skops":
            return _skops(self.content, named)
        if self.kind == "recipe":
            return _executed(self.content, self.folder / named)
        path, _, name = named.partition(":")
        module = _executed(self.content, _module_file(self.folder, path)) if self.content else _imported(path)
        if not hasattr(module, name):
            offered = [key for key, one in vars(module).items() if callable(one) and not key.startswith("_")]
            raise DescriptionError(f"model: {path} has no {name!r}. {suggestion(name, offered)}")
        return getattr(module, name)


def _skops(content: bytes, named: str) -> Any:
    from skops import io as skops_io  # importing it imports every estimator of scikit-learn

    asked = skops_io.get_untrusted_types(data=content)
    if strange := [name for name in asked if not TRUSTED_IN_SKOPS.fullmatch(name)]:
        raise DescriptionError(
            f"model: {named} refers to {', '.join(strange)}, which could run any code. "
            "If you trust it, save it with joblib, or load it yourself in a `module:function`."
        )
    return skops_io.loads(content, trusted=asked)


def _module_file(folder: Path, module: str) -> Path:
    return folder / f"{module.replace('.', '/')}.py"


def _imported(module: str) -> ModuleType:
    importlib.invalidate_caches()
    return importlib.import_module(module)


def _executed(code: bytes, origin: Path) -> ModuleType:
    """Run kept code as a module at its original place, under a name of its own so that versions can coexist."""
    module = ModuleType(f"askwhy_model_{uuid4().hex}")
    module.__file__ = str(origin)
    # A dataclass looks its module up while it is being defined. Later, the entry would only keep the model in memory.
    sys.modules[module.__name__] = module
    try:
        exec(compile(code, origin, "exec"), vars(module))
    finally:
        del sys.modules[module.__name__]
    return module
