"""The public systems and their cases, which the demo page offers."""

from typing import Any

from fastapi import APIRouter

from actions.replies.templates import capital
from actions.systems.catalogue import Catalogue
from actions.systems.system import System

CASES_LISTED = 60


def demo_routes(catalogue: Catalogue) -> APIRouter:
    router = APIRouter()

    @router.get("/api/systems")
    def systems() -> dict[str, Any]:
        told = {"name", "title", "about", "credit", "subject", "example"}
        return {"systems": [described.model_dump(include=told) for described in catalogue.descriptions().values()]}

    @router.get("/api/systems/{name}/cases")
    def cases(name: str) -> dict[str, Any]:
        system = catalogue.public(name)
        decisions = system.population.decisions
        listed = list(dict.fromkeys([system.example, *decisions.index[:CASES_LISTED]]))[:CASES_LISTED]
        return {"total": len(decisions), "cases": [_decided(system, case) for case in listed]}

    @router.get("/api/systems/{name}/cases/{typed:path}")
    def case(name: str, typed: str) -> dict[str, Any]:
        system = catalogue.public(name)
        found = system.case(typed)
        record = system.record(found)
        details = [
            {"label": capital(term.label), "value": term.show(record[key])} for key, term in system.terms.items()
        ]
        if system.textual:
            details = [{"label": capital(system.description.subject), "value": system.text_of(record)}]
        return _decided(system, found) | {"details": details}

    return router


def _decided(system: System, case: str) -> dict[str, Any]:
    decision = system.population.decisions[case]
    return {"id": case, "outcome": system.outcome(decision), "favourable": system.is_favourable(decision)}
