"""Explains many rows, some at a time, so that they share calls and memory stays bounded."""

import sys
import zlib
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from rich.console import Console
from rich.progress import Progress

from explain_engine.choice.inquiry import Setting
from explain_engine.errors import ExplainError, check_choice
from explain_engine.exact.values import Backgrounds
from explain_engine.features.feature import Floats
from explain_engine.features.schema import Schema
from explain_engine.generation.shapley import ShapleyValues
from explain_engine.model.black_box import BlackBox, Scale
from explain_engine.model.outcome import Outcome
from explain_engine.model.shared_calls import side_by_side
from explain_engine.reading.structures import Unreadable
from explain_engine.results.tables import ShapleyTable
from explain_engine.sampling.selection import GivenRows, RealRows
from explain_engine.scopes.population import Tabular
from explain_engine.scopes.scope import Scope

RESCALED = "They are the exact values of the log-odds, rescaled to probabilities against each background row."
FEW_ENOUGH_TO_PLAY = 14_000
"""Mixtures of a row with the background. Up to here, trying them all gives the probability's own Shapley values."""
ROWS_SIDE_BY_SIDE = 32
FEWEST_AT_ONCE, EXACT_ROWS_AT_ONCE = 300, 10_000

Item = TypeVar("Item")
Result = TypeVar("Result")


def for_each(items: Sequence[Item], explain: Callable[[Item], Result], progress: bool | None) -> list[Result]:
    parts = _parts(len(items), ROWS_SIDE_BY_SIDE, progress)
    return [result for part in parts for result in side_by_side([partial(explain, one) for one in items[part]])]


def shapley_table(
    setting: Setting,
    rows: pd.DataFrame,
    background: pd.DataFrame | None,
    target: Any,
    scale: str,
    progress: bool | None,
) -> ShapleyTable:
    """`rows` and `background` have the columns' names as texts."""
    check_choice("scale", scale, ("probability", "raw"))
    if not isinstance(setting.population, Tabular):
        raise ExplainError("Texts have no columns in common. Ask for each text's `shapley`.")
    scope = setting.population.scope(setting.box, None, rows, background)
    schema, toward = scope.schema, _toward(setting.box, target)
    theirs = None if background is None else schema.encode(background)
    try:
        weights, base, used, is_rescaled = _read(
            setting.box, setting.backgrounds, scope, theirs, toward, scale, progress
        )
        errors, notes = np.zeros(weights.shape), {"rescaled": RESCALED} if is_rescaled else {}
    except Unreadable as cause:
        box = setting.box.on_raw_scale() if scale == "raw" else setting.box
        weights, errors, base, is_exact = _sampled(box, scope, background, toward, setting.seed, progress)
        used, notes = box.scale, {} if is_exact else {"sampled": f"They are sampled, because {cause}."}
    labels = _labels(schema)
    values = {at: _values(rows, scope, at) for at in range(len(schema))}
    return ShapleyTable(
        weights=pd.DataFrame(weights, rows.index, labels),
        errors=pd.DataFrame(errors, rows.index, labels),
        values=pd.DataFrame(values, copy=False).set_axis(rows.index).set_axis(labels, axis=1),
        base=base,
        exact=not notes,
        target=toward.label,
        scale=used,
        notes={**setting.population.notes, **notes} if background is None else notes,
    )


def _toward(box: BlackBox, target: Any) -> Outcome:
    if box.classes is None:
        return Outcome()
    return box.outcome(target) if target is not None else box.favourable or Outcome(box.classes[-1])


def _read(
    box: BlackBox,
    backgrounds: Backgrounds,
    scope: Scope,
    theirs: Floats | None,
    toward: Outcome,
    scale: str,
    progress: bool | None,
) -> tuple[Floats, float, Scale, bool]:
    """The values from the model's structure, their base and scale, and whether they had to be rescaled."""
    schema, rows = scope.schema, scope.subjects
    if scale != "raw" and (members := box.members):
        parts = [_read(one, backgrounds.of(one), scope, theirs, toward, scale, progress) for _, one in members]
        shares, (values, bases, _, are_rescaled) = [share for share, _ in members], zip(*parts, strict=True)
        return np.tensordot(shares, values, 1), float(np.dot(shares, bases)), box.scale, any(are_rescaled)
    prepared = (
        backgrounds.of_population(scope.reference, schema) if theirs is None else backgrounds.given(theirs, schema)
    )
    is_rescaled = scale != "raw" and prepared.scale != box.scale
    if is_rescaled and len(scope.reference if theirs is None else theirs) << len(schema) <= FEW_ENOUGH_TO_PLAY:
        raise Unreadable("every mixture can be tried")
    weights = np.empty(rows.shape)
    for part in _parts(len(rows), min(EXACT_ROWS_AT_ONCE, max(FEWEST_AT_ONCE, prepared.rows_at_once)), progress):
        found = (prepared.rescaled if is_rescaled else prepared.values)(rows[part], schema, toward)
        weights[part] = found.weights
    return weights, found.base, found.scale, is_rescaled


def _sampled(
    box: BlackBox, whole: Scope, background: pd.DataFrame | None, toward: Outcome, seed: int, progress: bool | None
) -> tuple[Floats, Floats, float, bool]:
    """Each row gets the samples that `shapley` would give it. Its values are then made to add up to one base.

    They are exact if every row had samples enough for every coalition with every background row.
    """
    schema, generator = whole.schema, ShapleyValues()
    sampler = RealRows() if background is None else GivenRows(background)
    scoring = Scope(box, schema, whole.reference)
    base = float(scoring.score(whole.reference if background is None else schema.encode(background), toward).mean())

    def explain(row: Floats) -> tuple[Floats, Floats, bool]:
        scope = Scope(box, schema, whole.reference, row)
        scope.replicas = whole.replicas if box is whole.box else None
        rng = np.random.default_rng([seed, zlib.crc32(b"shapley")])
        weights, errors, quality = generator.sampled(scope, sampler, toward, rng)
        doubt = errors**2 if errors.any() else np.abs(weights)
        gap = scope.score(row[None], toward)[0] - base - weights.sum()
        return weights + gap * doubt / (doubt.sum() or 1), errors, quality["exact"]

    weights, errors, exact = zip(*for_each(list(whole.subjects), explain, progress), strict=True)
    return np.array(weights), np.array(errors), base, all(exact)


def _labels(schema: Schema) -> pd.Index:
    """The columns' own labels, and for a group of dummies its name."""
    own = {str(label): label for label in schema.columns}
    labels: pd.Index = pd.Index([own.get(name, name) for name in schema.names])
    return labels


def _values(rows: pd.DataFrame, scope: Scope, at: int) -> Any:
    feature = scope.schema[at]
    if feature.name in rows:
        return rows[feature.name].array
    return np.array(feature.levels, object)[scope.subjects[:, at].astype(int)]


def _parts(count: int, size: int, progress: bool | None) -> Iterator[slice]:
    """By default the bar shows in a terminal or a notebook, and only for more than one part."""
    console = Console(stderr=True)
    shown = count > size and (console.is_jupyter or sys.stderr.isatty()) if progress is None else progress
    with Progress(console=console, disable=not shown, transient=progress is None) as bar:
        task = bar.add_task("Explaining", total=count)
        for start in range(0, count, size):
            yield slice(start, start + size)
            bar.update(task, completed=min(count, start + size))
