"""A client that is light, since it shares the cores with what it measures."""

import json
import time
from collections.abc import Callable
from http.client import HTTPConnection
from itertools import count
from statistics import median
from typing import Any

IDLE = "what can you do?"
"""A message whose answer computes nothing."""


class Line:
    """One connection, kept open. Any refusal ends the run."""

    def __init__(self, url: str) -> None:
        self._connection = HTTPConnection(url.removeprefix("http://"), timeout=130)

    def post(self, path: str, body: dict[str, Any], token: str = "") -> Any:
        headers = {"Content-Type": "application/json", "Authorization": f"Bearer {token}"}
        try:
            self._connection.request("POST", path, json.dumps(body), headers)
            response = self._connection.getresponse()
        except ConnectionError:
            self._connection.close()
            raise
        content = response.read()
        if response.status != 200:
            raise RuntimeError(f"{path} answered {response.status}: {content.decode()}")
        return json.loads(content)


class Caller:
    """One conversation with Askwhy."""

    def __init__(self, url: str, system: str = "german_credit", case: str | None = "286", **opening: str) -> None:
        self._line, self._keys = Line(url), count()
        opened = self._line.post("/api/conversations", {"system": system, "case": case, **opening})
        self.id, self._token = opened["id"], opened["token"]

    def say(self, text: str = IDLE) -> Any:
        body = {"text": text, "key": str(next(self._keys))}
        return self._line.post(f"/api/conversations/{self.id}/messages", body, self._token)


def timed(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def interleaved(rounds: int, *sides: Callable[[], float]) -> list[float]:
    """Each side's median. They take turns, so that a change in the machine's load falls on all alike."""
    samples = [[side() for side in sides] for _ in range(rounds)]
    return [median(column) for column in zip(*samples, strict=True)]
