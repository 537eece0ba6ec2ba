"""Conversations over HTTP."""

import asyncio
from collections.abc import Sequence
from typing import Annotated, Any
from urllib.parse import urlsplit

from fastapi import APIRouter, Depends, Request
from fastapi.responses import HTMLResponse, JSONResponse
from pydantic import Field

from actions.notices.notice import Notice
from actions.notices.page import notice_page
from bot.gateway.bodies import Bearer, Body, Name
from bot.gateway.conversations import Conversations
from bot.gateway.export import own_export
from bot.gateway.refusals import BadInput, NotAdmitted, NotFound

NOTICE_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'",
    "Cache-Control": "no-store",
    "Referrer-Policy": "no-referrer",
    "X-Robots-Tag": "noindex",
}


class Opening(Body):
    system: Name | None = None
    case: Name | None = None
    link: Name | None = None


class Sent(Body):
    # With any constraint, text that is not Unicode is refused.
    text: Annotated[str, Field(min_length=0, coerce_numbers_to_str=False)] | None = None
    button: Name | None = None
    key: Name | None = None


def conversation_routes(conversations: Conversations, origins: Sequence[str]) -> APIRouter:
    router, quotas, store = APIRouter(), conversations.quotas, conversations.services.store

    async def admitted(id: str, bearer: Bearer, request: Request) -> None:
        quotas.request(_address(request))
        if bearer is None:
            raise NotAdmitted("This needs the conversation's token, in the header “Authorization: Bearer TOKEN”.")
        await conversations.admit(id, bearer.credentials)

    @router.post("/api/conversations")
    async def open_conversation(request: Request, opening: Opening | None = None) -> dict[str, Any]:
        quotas.opening(_address(request))
        opening, origin = opening or Opening(), request.headers.get("Origin")
        own = (request.headers.get("Host"), urlsplit(conversations.services.url).netloc)
        if origin and (opening.link or origins) and origin not in origins and origin.partition("://")[2] not in own:
            raise NotAdmitted("This site may not show the assistant. Its operator can list it in ASKWHY_ORIGINS.")
        return await conversations.open(opening.system, opening.case, opening.link)

    @router.post("/api/conversations/{id}/messages", dependencies=[Depends(admitted)])
    async def send(id: str, sent: Sent) -> dict[str, Any]:
        if sent.text is not None and sent.button is None:
            return await conversations.say(id, sent.text, sent.key)
        if sent.button is not None and sent.text is None:
            return await conversations.press(id, sent.button, sent.key)
        raise BadInput("A message has either “text” or “button”.")

    @router.get("/api/conversations/{id}", dependencies=[Depends(admitted)])
    async def history(id: str) -> dict[str, Any]:
        return await conversations.history(id)

    @router.get("/api/conversations/{id}/download", dependencies=[Depends(admitted)])
    def download(id: str) -> dict[str, Any]:
        return own_export(store, id)

    @router.get("/notices/{token}")
    async def notice(token: str, request: Request) -> HTMLResponse:
        quotas.request(_address(request))
        content = await asyncio.to_thread(store.notice, token)
        if content is None:
            raise NotFound("There is no such notice. It may have been erased, or its link may have expired.")
        return HTMLResponse(notice_page(Notice(**content)), headers=NOTICE_HEADERS)

    @router.get("/downloads/{token}")
    def offered_download(token: str, request: Request) -> JSONResponse:
        quotas.request(_address(request))
        conversation = store.download(token)
        if conversation is None:
            raise NotFound("There is no such download. It may have been erased, or its link may have expired.")
        saved_as = {"Content-Disposition": 'attachment; filename="conversation.json"'}
        return JSONResponse(own_export(store, conversation), headers=NOTICE_HEADERS | saved_as)

    return router


def _address(request: Request) -> str:
    return request.client.host if request.client else ""
