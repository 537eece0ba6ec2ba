"""From a model's file, or its module's code, to the model."""

from __future__ import annotations

import importlib
import io
import json
import re
import sys
import tempfile
import warnings
from difflib import get_close_matches
from pathlib import Path
from types import ModuleType
from typing import Any
from uuid import uuid4

from explain_engine.reading.boosters import XGBOOST_CLASSIFIERS, xgboost_learner
from explain_engine.reading.estimators import as_estimator

PACKAGES = {
    "catboost": "catboost",
    "category_encoders": "category-encoders",
    "feature_engine": "feature-engine",
    "imblearn": "imbalanced-learn",
    "lightgbm": "lightgbm",
    "onnx": "onnx onnxruntime",
    "onnxruntime": "onnx onnxruntime",
    "optbinning": "optbinning",
    "pyarrow": "pyarrow",
    "sklearn": "scikit-learn",
    "skops": "skops",
    "statsmodels": "statsmodels",
    "xgboost": "xgboost",
}
"""What installs each module that models often need. No other name is ever installed or suggested."""
TRUSTED_IN_SKOPS = re.compile(
    r"sklearn\.(?:_loss\.(?:_loss|link|loss)|tree\._tree|neighbors\._(?:kd|ball)_tree|metrics\._dist_metrics"
    r"|ensemble\._hist_gradient_boosting\.(?:binning|predictor)|gaussian_process\.kernels|calibration"
    r"|compose\._column_transformer|model_selection\._split|metrics\._scorer|neural_network\._stochastic_optimizers"
    r"|linear_model\._sgd_fast|utils\._bunch|utils\._encode)\.(?:_?[A-Z]\w+|make_column_selector)"
    r"|sklearn\.metrics\._(?:classification|ranking|regression)\.[a-z]\w+_(?:score|error|loss)"
    r"|sklearn\.feature_selection\._\w+\.(?:f_|chi2|mutual_info_)\w*|sklearn\.utils\.validation\.check_array"
    r"|xgboost\.(?:core\.Booster|sklearn\.XGB\w+)|lightgbm\.(?:basic\.Booster|sklearn\.LGBM\w+)"
    r"|scipy\.sparse\._\w+\.\w+_(?:matrix|array)|numpy\.dtype|collections\.OrderedDict|functools\.partial"
)
"""The parts of estimators. skops itself trusts scikit-learn's estimators."""

OTHER_JSON = {
    b'"features_info"': 'CatBoost\'s JSON export. Save the model in its own format, with `save_model("model.cbm")`',
    b'"tree_structure"': 'LightGBM\'s JSON dump, which it cannot load. Save the model with `save_model("model.txt")`',
}
"""By a key that XGBoost's files do not have."""


class LoadingError(Exception):
    """Its message follows "model: "."""


def load(kind: str, content: bytes, named: str, folder: str, classify: bool) -> Any:
    """`classify` is as for `as_estimator`. A missing module is left to the caller."""
    try:
        with warnings.catch_warnings():
            # The caller has chosen the environment by the release that saved the file.
            warnings.filterwarnings("ignore", "Trying to unpickle estimator")
            model = _loaded(kind, content, named, Path(folder), classify)
        model = model if kind == "recipe" else as_estimator(model, classify=classify)
    except (LoadingError, ModuleNotFoundError):
        raise
    except Exception as error:
        cause = repr(error).partition("\\n")[0][:300]
        raise LoadingError(
            f"{named} cannot be loaded as {kind}: {cause}. Was it made with other versions of its libraries? "
            "Then name that environment's Python as `model_python`."
        ) from error
    if kind != "recipe" and not (hasattr(model, "predict") or callable(model)):
        raise LoadingError(f"{named} is a {type(model).__name__}, which has no `predict`.")
    return model


def module_file(folder: Path, module: str) -> Path:
    return folder / f"{module.replace('.', '/')}.py"


def _loaded(kind: str, content: bytes, named: str, folder: Path, classify: bool) -> Any:
    if kind == "joblib":
        return importlib.import_module("joblib").load(io.BytesIO(content))
    if kind == "skops":
        return _skops(content, named)
    if kind == "lightgbm":
        return importlib.import_module(kind).Booster(model_str=content.decode().replace("\r\n", "\n"))
    if kind == "xgboost":
        return _xgboost(content, named, classify)
    if kind == "catboost":
        return _catboost(content, classify)
    if kind == "onnx":
        from .onnx_models import onnx_model

        return onnx_model(content)
    if kind == "recipe":
        return _executed(content, folder / named)
    path, _, name = named.partition(":")
    importlib.invalidate_caches()
    module = _executed(content, module_file(folder, path)) if content else importlib.import_module(path)
    if not hasattr(module, name):
        offered = [key for key, one in vars(module).items() if callable(one) and not key.startswith("_")]
        close = get_close_matches(name, offered, n=1)
        hint = f"Did you mean {close[0]!r}?" if close else f"There are: {', '.join(offered[:30]) or 'none'}."
        raise LoadingError(f"{path} has no {name!r}. {hint}")
    return getattr(module, name)


def _xgboost(content: bytes, named: str, classify: bool) -> Any:
    """An estimator's file is loaded as an estimator, since only that stops at the best round."""
    for key, what in OTHER_JSON.items():
        if key in content:
            raise LoadingError(f"{named} is {what}.")
    xgboost = importlib.import_module("xgboost")
    booster = xgboost.Booster(model_file=bytearray(content))
    saved = booster.attr("scikit_learn")
    if saved is None:
        return booster
    is_classifier = json.loads(saved).get("_estimator_type") == "classifier"
    is_classifier |= xgboost_learner(booster)["objective"]["name"] in XGBOOST_CLASSIFIERS
    # A regressor gives a classifier's probability as a number, once the file no longer says what saved it.
    estimator = xgboost.XGBClassifier() if classify and is_classifier else xgboost.XGBRegressor()
    booster.set_attr(scikit_learn=None)
    estimator.load_model(booster.save_raw())
    return estimator


def _catboost(content: bytes, classify: bool) -> Any:
    """From a file, since a model that is loaded from bytes does not know its own settings.

    It is loaded as an estimator, since only that applies the stored threshold, or the objective's link.
    """
    catboost = importlib.import_module("catboost")
    with tempfile.NamedTemporaryFile() as file:
        Path(file.name).write_bytes(content)
        plain = catboost.CatBoost().load_model(file.name)
        if not len(plain.classes_):
            return catboost.CatBoostRegressor().load_model(file.name)
        return catboost.CatBoostClassifier().load_model(file.name) if classify else plain


def _skops(content: bytes, named: str) -> Any:
    skops = importlib.import_module("skops.io")  # importing it imports every estimator of scikit-learn
    asked = skops.get_untrusted_types(data=content)
    if strange := [name for name in asked if not TRUSTED_IN_SKOPS.fullmatch(name)]:
        raise LoadingError(
            f"{named} refers to {', '.join(strange)}, which could run any code. "
            "If you trust it, save it with joblib, or load it yourself in a `module:function`."
        )
    return skops.loads(content, trusted=asked)


def _executed(code: bytes, origin: Path) -> ModuleType:
    """Run kept code as a module at its original place, under a name of its own so that versions can coexist."""
    module = ModuleType(f"askwhy_model_{uuid4().hex}")
    module.__file__ = str(origin)
    # A dataclass looks its module up while it is being defined. Later, the entry would only keep the model in memory.
    sys.modules[module.__name__] = module
    try:
        exec(compile(code, origin, "exec", dont_inherit=True), vars(module))
    finally:
        del sys.modules[module.__name__]
    return module
