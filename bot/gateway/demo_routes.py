"""The public systems and their cases, which the demo page offers."""

from typing import Any

from fastapi import APIRouter

from actions.dialogue.cases import find_cases, require_case
from actions.dialogue.services import Services
from actions.languages.folders import ENGLISH
from bot.gateway.bodies import LanguageCode
from bot.gateway.case_views import case_view, decision_view, system_view

CASES_LISTED = 60


def demo_routes(services: Services) -> APIRouter:
    router, store, catalogue = APIRouter(), services.store, services.catalogue

    @router.get("/api/systems")
    def systems(language: LanguageCode = ENGLISH) -> dict[str, Any]:
        listed = [
            system_view(catalogue.description(name, language)) | {"example": one.example}
            for name, one in catalogue.descriptions().items()
        ]
        return {"systems": listed}

    @router.get("/api/systems/{name}/cases")
    def cases(name: str, language: LanguageCode = ENGLISH) -> dict[str, Any]:
        system = catalogue.public(name)
        decisions = system.population.decisions
        listed = list(dict.fromkeys([system.example, *decisions.index[:CASES_LISTED]]))[:CASES_LISTED]
        found = find_cases(store, catalogue, name, listed, public=True)
        deciding = {one: catalogue.translated(catalogue.get(name, found[one].version), language) for one in listed}
        shown = [decision_view(deciding[one], one, found[one].decided) for one in listed]
        return {"total": len(decisions), "cases": shown}

    @router.get("/api/systems/{name}/cases/{typed:path}")
    def case(name: str, typed: str, language: LanguageCode = ENGLISH) -> dict[str, Any]:
        catalogue.public(name)
        found = require_case(store, catalogue, name, typed, public=True)
        system = catalogue.translated(catalogue.get(name, found.version), language)
        return case_view(system, found.id, found.decided, versions_differ=bool(found.other_outcomes))

    return router
