"""What Prometheus can read. No label holds anything about a person."""

from prometheus_client import CollectorRegistry, Counter, Histogram, ProcessCollector

from actions.store.tables import TurnRow


class Metrics:
    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self._seconds = Histogram("askwhy_turn_seconds", "Time to answer a turn", ["system"], registry=registry)
        self._turns = Counter("askwhy_turns", "Answered turns", ["system", "intent"], registry=registry)
        self._refusals = Counter("askwhy_refusals", "Refused requests", ["status"], registry=registry)

    def answered(self, turn: TurnRow, seconds: float) -> None:
        self._seconds.labels(turn.system or "").observe(seconds)
        self._turns.labels(turn.system or "", turn.intent).inc()

    def refused(self, status: int) -> None:
        self._refusals.labels(status).inc()
