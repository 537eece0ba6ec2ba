"""From a description and the files that it names to a system."""

import hashlib
import runpy
from collections.abc import Collection, Iterable
from difflib import get_close_matches
from importlib.metadata import version
from pathlib import Path
from typing import Any

import joblib
import pandas as pd
from filelock import FileLock

from actions.systems.description import Description
from actions.systems.errors import DescriptionError
from actions.systems.limits import advice_limits
from actions.systems.system import System, Versions
from actions.systems.table import read_table
from explain_engine import ExplainError, Options


def load_system(path: Path, trained: Path) -> System:
    """A model that comes as a recipe is trained once, and kept in the folder `trained`."""
    description = Description.read(path)
    table_file, model_file = path.parent / description.data, path.parent / description.model
    for key, file in (("data", table_file), ("model", model_file)):
        if not file.is_file():
            raise DescriptionError(f"{key}: there is no file {file}.")
    table = read_table(table_file, description)
    features = table.drop(columns=[name for name in (description.id, description.target) if name] + description.ignore)
    _check_known("features", description.features, features.columns, "feature column")

    population_version = digest(table_file.read_bytes())
    if model_file.suffix == ".py":
        recipe = runpy.run_path(str(model_file))
        model_version = digest(model_file.read_bytes(), repr([population_version, version("scikit-learn")]).encode())
        unseen = recipe["unseen"](table)
        model_file = trained / f"{description.name}-{model_version}.joblib"
        _train_once(model_file, recipe["train"], features[~unseen], table.loc[~unseen, description.target])
    else:
        model_version, unseen = digest(model_file.read_bytes()), _declared_unseen(description, table)
    model = _classifier(model_file, description, features)
    features = features[list(getattr(model, "feature_names_in_", features.columns))]
    truth = table.loc[unseen, description.target].dropna() if description.target else pd.Series(dtype=object)
    versions = Versions(version("askwhy"), model_version, population_version, digest(path.read_bytes()))
    try:
        return System(description, features, truth, model, versions)
    except ExplainError as error:
        raise DescriptionError(str(error)) from error


def check_system(system: System) -> None:
    """Find what would otherwise only fail in front of a person."""
    for name, term in system.terms.items():
        for key in ("never_advise", "level_labels", "level_words"):
            known = [str(level).lower() if isinstance(level, bool) else str(level) for level in term.levels]
            _check_known(f"features.{name}.{key}", getattr(term.described, key), known, "level")
    try:
        point = system.record(system.population.decisions.index[0])
        limits = advice_limits(system.description, system.terms)
        system.explainer.explain(Options(format="counterfactual", point=point, limits=limits))
    except ExplainError as error:
        raise DescriptionError(str(error)) from error
    except Exception as error:
        raise DescriptionError(f"model: it fails on the table's rows: {error}") from error


def digest(*contents: bytes) -> str:
    return hashlib.sha256(b"\0".join(contents)).hexdigest()[:16]


def _train_once(file: Path, train: Any, features: pd.DataFrame, outcomes: pd.Series) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(file.with_suffix(".lock")):
        if not file.exists():
            joblib.dump(train(features, outcomes), file.with_suffix(".part"))
            file.with_suffix(".part").replace(file)


def _declared_unseen(description: Description, table: pd.DataFrame) -> pd.Series:
    if isinstance(description.unseen, bool):
        return pd.Series(description.unseen, table.index)
    try:
        return pd.Series(table.eval(description.unseen), table.index).astype(bool)
    except (NameError, SyntaxError, TypeError, ValueError) as error:
        raise DescriptionError(f"unseen: {description.unseen!r} is no condition on the table: {error}") from error


def _classifier(file: Path, description: Description, features: pd.DataFrame) -> Any:
    try:
        model = joblib.load(file)
    except Exception as error:
        raise DescriptionError(f"model: {file.name} cannot be loaded with joblib: {error!r}") from error
    if not (hasattr(model, "predict") and hasattr(model, "classes_")):
        raise DescriptionError(f"model: {file.name} must hold a fitted classifier, with `predict` and `classes_`.")
    _check_known("outcomes", description.outcomes, [str(label) for label in model.classes_], "class of the model")
    _check_known("model", getattr(model, "feature_names_in_", ()), features.columns, "feature column")
    if sum(outcome.favourable for outcome in description.outcomes.values()) != 1:
        raise DescriptionError("outcomes: exactly one outcome must have `favourable = true`.")
    return model


def _check_known(key: str, names: Iterable[str], known: Collection[str], what: str) -> None:
    for name in names:
        if name not in known:
            close = get_close_matches(name, list(known), n=1)
            hint = f"Did you mean {close[0]!r}?" if close else f"There are: {', '.join(list(known)[:30])}."
            raise DescriptionError(f"{key}: {name!r} is no {what}. {hint}")
