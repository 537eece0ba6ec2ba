"""What every generator offers."""

from typing import Protocol

from numpy.random import Generator as Random

from explain_engine.needs.options import Options
from explain_engine.results.explanation import Explanation
from explain_engine.sampling.sampler import Sampler
from explain_engine.scope import Scope


class Generator(Protocol):
    def generate(self, scope: Scope, sampler: Sampler, options: Options, rng: Random) -> Explanation:
        """Draws from the sampler as often as it needs, and keeps to the options' sizes and features."""
