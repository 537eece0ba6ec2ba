"""From a description and the files that it names to a checked version of a system. Nothing is written here."""

import io
import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from importlib.metadata import version
from pathlib import Path
from typing import Any

import joblib
import numpy as np
import pandas as pd

from actions.errors import UserFacingError
from actions.systems.cases.decisions import table_decisions
from actions.systems.cases.features import UNDESCRIBED, Cases, named_columns, read_cases
from actions.systems.describing.checks import (
    feature_faults,
    percentage_faults,
    reason_faults,
    rule_faults,
    with_rules_on_features,
)
from actions.systems.describing.description import Description
from actions.systems.describing.limits import advice_limits
from actions.systems.describing.terms import terms_of
from actions.systems.errors import DescriptionError, RowsRefused, TableError, refuse, suggestion
from actions.systems.models.adapter import Adapter, Layout
from actions.systems.models.first_answers import first_answers
from actions.systems.models.inputs import Input, Inputs
from actions.systems.models.outputs import described_outcomes, outputs_of, score_faults
from actions.systems.models.policies import policy_faults, with_classes
from actions.systems.models.portable.expectations import expectations_of
from actions.systems.models.price import price_faults, rounded_figures, with_sides
from actions.systems.models.probes import Probes
from actions.systems.models.process import ModelRaised
from actions.systems.models.sources import Source
from actions.systems.spelling import KnownSpellings
from actions.systems.system import System, Versions
from actions.systems.tables.columns import as_text, cell_error, read_column, written
from actions.systems.tables.whole import Table, read_table
from actions.systems.versions.storage import Manifest, Version, digest
from explain_engine import BadExpression, ExplainError, Expression, Options, obvious_codes


@dataclass(frozen=True)
class Candidate:
    """A version that has passed every check, and is not yet registered."""

    system: System
    version: Version
    notes: list[str]
    """What was made of the table that its author might not expect."""


def prepare(path: Path, environments: Path | None = None) -> Candidate:
    description = Description.read(path)
    refuse(price_faults(description))
    source = Source.named(description.model, path.parent, environments)
    model, expected = source.load_new(description)
    with _reporting_table_errors():
        table = read_table(path.parent / description.data, named_columns(description, expected), description.decimal)
        unseen = _unseen(model, source, table, description)
        cases = read_cases(table, description, expected)
    terms = {} if description.text else terms_of(cases.description, cases.features)
    refuse(
        [*feature_faults(terms, cases.features), *rule_faults(description, terms), *reason_faults(description, terms)]
    )
    population = digest(*(_fingerprint(part) for part in (cases.features, cases.ids.to_frame(), unseen.to_frame())))
    if source.kind == "recipe":
        model, source = _trained(model, source, table, cases, unseen)
        expected = expectations_of(model)

    with reporting_model_errors(cases.features):
        first = first_answers(model, cases.description, expected, cases.inputs, cases.features)
        gives, classes = outputs_of(first.model, first.answers, first.description)
        description = with_sides(first.description, first.answers) if description.priced else first.description
        outcomes = described_outcomes(description, gives, classes)
        description = with_classes(with_rules_on_features(description.model_copy(update={"outcomes": outcomes})))
        refuse(policy_faults(description, terms, Inputs(cases.inputs, description), cases.features))
        layout = first.layout.model_copy(update={"gives": gives, "classes": classes})
        adapter = Adapter(first.model, description, layout)
        if layout.has_scoring_method:
            refuse(score_faults(adapter, cases.features, first.answers.iloc[:, 0]))
        modelled = first.answers.iloc[:, 0].to_numpy() if adapter.takes_labels else adapter.modelled(cases.features)
        decisions = adapter.policies.applied(cases.features, modelled, adapter.classes_)
        if description.priced:
            decisions = np.array(rounded_figures(description, adapter.quantities(cases.features)))
        probes = Probes.record(adapter, cases.features)
        if not probes.still_match(adapter, cases.features):
            raise DescriptionError("model: it gives other answers when it is asked again. Fix its random seed.")
    with _reporting_table_errors():
        truth = _truth(table, description, layout)[unseen].set_axis(cases.ids[unseen]).dropna()
        recorded, remarks = _recorded(table, description, classes, cases.ids)
    recording = [] if recorded is None else [_fingerprint(recorded.reset_index())]
    audited = cases.audited.set_axis(cases.ids)
    recording += [] if audited.empty else [_fingerprint(audited)]

    requirements = path.parent / description.requirements if description.requirements else None
    if requirements and not requirements.is_file():
        raise DescriptionError(f"requirements: there is no file {requirements}.")
    told = description.model_dump_json(exclude={"data", "decimal", "requirements"}, exclude_defaults=True)
    versions = Versions(
        version("askwhy"),
        digest(source.content, layout.model_dump_json(), probes.model_dump_json() if source.may_change else ""),
        digest(population, _fingerprint(truth.to_frame()), _fingerprint(pd.DataFrame(decisions)), *recording),
        digest(told, requirements.read_bytes() if requirements else ""),
    )
    manifest = Manifest(description=description, kind=source.kind, folder=source.folder, layout=layout, probes=probes)
    features, decided = cases.features.set_axis(cases.ids), pd.Series(decisions, cases.ids)
    with reporting_model_errors():
        system = System.of(
            description,
            features,
            truth,
            adapter,
            versions,
            decisions=decided,
            requirements=requirements,
            recorded=recorded,
            audited=audited,
        )
        refuse(percentage_faults(system, cases.percentages))
        _check_by_explaining(system)
    notes = [*cases.notes, *first.notes, *remarks, *_warnings(system, source.kind, layout.form, cases.inputs)]
    kept = Version(versions.key, manifest, source.content, features, truth, decided, requirements, recorded, audited)
    return Candidate(system, kept, notes)


@contextmanager
def reporting_model_errors(features: pd.DataFrame | None = None) -> Iterator[None]:
    """Turn whatever an operator's model raises into an error that says what to mend."""
    try:
        yield
    except RowsRefused as error:
        raise RowsRefused("\n".join([str(error), *_blanks(features)])) from None
    except UserFacingError:
        raise
    except ExplainError as error:
        raise DescriptionError(str(error)) from error
    except Exception as error:
        cause = str(error) if isinstance(error, ModelRaised) else f"{type(error).__name__}: {error}"
        told = f"model: it fails on the table's rows, with {cause}".partition("\n")[0]
        raise DescriptionError("\n".join([told, *_blanks(features)])) from error


def _blanks(features: pd.DataFrame | None) -> list[str]:
    columns = () if features is None else features.items()
    blanks = [(name, column.isna().idxmax()) for name, column in columns if column.hasnans]
    return [f"Can it take a missing value? Row {row} has one in column {name!r}." for name, row in blanks[:5]]


@contextmanager
def _reporting_table_errors() -> Iterator[None]:
    try:
        yield
    except TableError as error:
        raise TableError(f"data: {error}") from None


def _fingerprint(frame: pd.DataFrame) -> str:
    """Hash a table's values, so that the same table is the same version in whichever way it was saved."""
    rows = pd.util.hash_pandas_object(frame, index=False).to_numpy().tobytes()
    return digest(rows, json.dumps(list(map(str, frame.columns))))


def _values(table: Table, name: str, description: Description) -> pd.Series:
    if name in (description.id, description.text):
        return as_text(table.cells[name])
    return read_column(table.cells[name], table.notation, UNDESCRIBED, []).values


def _unseen(model: Any, source: Source, table: Table, description: Description) -> pd.Series:
    if source.kind == "recipe":
        if not (description.target in table.cells and hasattr(model, "unseen") and hasattr(model, "train")):
            raise DescriptionError(
                "model: a Python file is a recipe, which needs `unseen(table)`, `train(features, outcomes)` and a "
                f'`target` column. For a function in it, write "{Path(description.model).stem}:FUNCTION".'
            )
        whole = pd.DataFrame({name: _values(table, name, description) for name in table.cells})
        with reporting_model_errors():
            return pd.Series(model.unseen(whole), table.rows, bool)
    if isinstance(description.unseen, bool):
        return pd.Series(description.unseen, table.rows)
    condition = Expression(description.unseen)
    for name in set(condition.names) - table.cells.keys():
        raise DescriptionError(f"unseen: {name!r} is no column. {suggestion(name, table.cells)}")
    # Ids are texts, except in a condition such as `id > 2000`.
    read_by = description if condition.has_text else description.model_copy(update={"id": None})
    try:
        return pd.Series(condition({name: _values(table, name, read_by) for name in condition.names}) == 1, table.rows)
    except BadExpression as error:
        raise DescriptionError(f"unseen: {error}.") from None


def _trained(recipe: Any, source: Source, table: Table, cases: Cases, unseen: pd.Series) -> tuple[Any, Source]:
    """Train a recipe's model. The fitted model is what is kept, so a later recipe or library cannot change it."""
    outcomes = _values(table, cases.description.target or "", cases.description)
    saved = io.BytesIO()
    with reporting_model_errors():
        model = recipe.train(Inputs(cases.inputs, cases.description)(cases.features[~unseen]), outcomes[~unseen])
        joblib.dump(model, saved)
    return model, replace(source, kind="joblib", content=saved.getvalue())


def _truth(table: Table, description: Description, layout: Layout) -> pd.Series:
    """Read the true outcomes as the model names them, or a regressor's true values."""
    if description.target is None:
        return pd.Series(None, table.rows, object)
    cells = table.cells[description.target]
    if layout.gives == "quantity" and (values := _values(table, description.target, description)).dtype.kind in "if":
        return values.astype(float)
    names = {spelling: label for label in layout.classes for spelling in (str(label), written(label))}
    names |= {
        one.label: names[key] for key, one in description.outcomes.items() if one.label and one.label not in names
    }
    names |= {f"{label:d}{end}": label for label in layout.classes if isinstance(label, int) for end in ("", ".0")}
    spell, texts = KnownSpellings(names), as_text(cells)
    known = {text: spell(text) for text in texts.dropna().unique() if text.strip()}
    for text in (text for text in known if known[text] is None):
        hint = f"{suggestion(text, list(map(str, layout.classes)))} An outcome's `label` is also understood."
        raise cell_error(texts, texts == text, f"is no outcome of the model, as those of the `target` must be. {hint}")
    return texts.astype(object).map({text: str(names[name or ""]) for text, name in known.items()})


def _recorded(
    table: Table, description: Description, classes: list[Any], ids: pd.Index
) -> tuple[pd.DataFrame | None, list[str]]:
    """Read the recorded decisions by id. A column that only happens to have the usual name is passed over."""
    try:
        recorded = table_decisions(table, description, classes)
    except TableError as error:
        if "decision" in description.model_fields_set:
            raise
        return None, [f"The table's own decisions are not used: {error}"]
    return None if recorded is None else recorded.set_axis(ids[table.rows.get_indexer(recorded.index)]), []


def _check_by_explaining(system: System) -> None:
    example = system.description.example
    if example and system.find(example) is None:
        raise DescriptionError(
            f"example: there is no case {example!r}. {suggestion(example, system.cases.index[:1000].tolist())}"
        )
    point = system.record(system.example)
    limits = advice_limits(system.description, system.terms, point)
    system.explainer.explain(Options(format="counterfactual", point=point, limits=limits))


def _warnings(system: System, kind: str, form: str, inputs: list[Input]) -> Iterator[str]:
    if kind == "xgboost" and system.description.model_missing is None:
        yield "XGBoost's file does not keep `missing=`. If the model was fitted with it, add it as `model_missing`."
    if form == "array":
        order = ", ".join(one.column for one in inputs)
        yield f"The model knows no column names. Check that it was fitted on this order: {order}."
    for name, term in system.terms.items():
        for code in obvious_codes(term.on_line(system.cases[name]).dropna().to_numpy(float)) if term.numeric else ():
            yield f'{name}: {code:g} looks like a code. If it is one, add special = {{ "{code:g}" = "its meaning" }}.'
    if system.population.decisions.nunique() == 1:
        yield f"The model gives every case the same outcome, {system.outcome(system.population.decisions.iloc[0])}."
