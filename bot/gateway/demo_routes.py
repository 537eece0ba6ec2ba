"""The widget, its demo page, and the public systems and cases that the page offers."""

from typing import Any

from fastapi import APIRouter, Request, Response

from actions.replies.templates import capital
from actions.systems.catalogue import Catalogue
from actions.systems.system import System
from bot.widget.assets import demo_files, widget_script

CASES_LISTED = 60
PAGE_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


def demo_routes(catalogue: Catalogue) -> APIRouter:
    router = APIRouter()
    files = demo_files() | {"/widget.js": (widget_script(), "text/javascript")}

    async def file(request: Request) -> Response:
        content, media_type = files[request.scope["route"].path]
        return Response(content, media_type=media_type, headers=PAGE_HEADERS)

    for path in files:
        router.get(path)(file)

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
