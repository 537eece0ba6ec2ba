"""A cache of the engine's answers. A question always has the same answer, so asking again need not call the model."""

import json
from collections.abc import Callable, Mapping
from dataclasses import replace
from threading import Lock
from typing import Any

from cachetools import LRUCache

from explain_engine import Explainer, Explanation, Options, Requirements, to_json

CACHE_SIZE = 256


class CachingExplainer:
    def __init__(self, explainer: Explainer) -> None:
        self._explainer = explainer
        self._answers: LRUCache[str, Explanation] = LRUCache(CACHE_SIZE)
        self._lock = Lock()
        self.requirements, self.shapley_table = explainer.requirements, explainer.shapley_table
        self.check = explainer.check

    def explain(self, question: Requirements | Options) -> Explanation:
        return self._once(_key(vars(question)), lambda: self._explainer.explain(question))

    def refine(self, explanation: Explanation, wish: str) -> Explanation:
        limits = explanation.requirements and explanation.requirements.limits
        key = _key([_identity(explanation.to_dict()), limits, wish])
        return self._once(key, lambda: self._explainer.refine(explanation, wish))

    def keep(self, explanation: Explanation) -> None:
        """Spares `replay` the work, for as long as this process lives."""
        with self._lock:
            self._answers[_identity(explanation.to_dict())] = explanation

    def replay(self, stored: Mapping[str, Any]) -> Explanation:
        return self._once(_identity(stored), lambda: self._explainer.replay(stored))

    def _once(self, key: str, compute: Callable[[], Explanation]) -> Explanation:
        with self._lock:
            known = self._answers.get(key)
        if known is not None:
            return replace(known, cost=type(known.cost)())
        answer = compute()
        with self._lock:
            self._answers[key] = answer
        return answer


def _identity(told: Mapping[str, Any]) -> str:
    return _key({name: value for name, value in told.items() if name not in ("cost", "id", "parent")})


def _key(question: object) -> str:
    return json.dumps(to_json(question), sort_keys=True)
