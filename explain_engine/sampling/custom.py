"""A caller's own sampler: a function of DataFrames, so that it need not know how rows are coded."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import pandas as pd
from numpy.random import Generator as Random

from explain_engine.errors import ExplainError
from explain_engine.features.conditions import Condition
from explain_engine.features.feature import Floats
from explain_engine.features.tables import named
from explain_engine.sampling.sampler import Sampler, Traits
from explain_engine.scopes.scope import Scope

Draw = Callable[[pd.DataFrame, pd.DataFrame, int, Random], pd.DataFrame]
"""From the rows in question, the population, a number and a source of randomness to about that many samples."""


@dataclass(frozen=True)
class Custom(Sampler):
    traits = Traits(data=("table", "text"))

    function: Draw

    def draw(self, scope: Scope, count: int, rng: Random, within: Sequence[Condition] = ()) -> Floats:
        schema = scope.schema
        drawn = self.function(schema.decode(scope.subjects), schema.decode(scope.population), count, rng)
        if not isinstance(drawn, pd.DataFrame) or drawn.empty:
            raise ExplainError("A sampler must return a DataFrame with at least one row.")
        # Generators hold out the last rows, so an order that the function left in them would bias what is measured.
        drawn = named(drawn.iloc[rng.permutation(len(drawn))[:count]])
        if not schema.textual:
            for was, needed in zip(schema, schema.admitting_all(drawn), strict=True):
                if needed.levels != was.levels or needed.dtype != was.dtype:
                    raise ExplainError(f"The sampler gave {was.name!r} a value that this feature cannot have.")
        return schema.encode(drawn)
