"""Conversations over HTTP."""

import asyncio
import re
from collections.abc import AsyncIterator, Sequence
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Request
from fastapi.responses import HTMLResponse, JSONResponse
from pydantic import AfterValidator, Field

from actions.dialogue.cases import with_latest_record
from actions.dialogue.state import State
from actions.notices.notice import Notice
from actions.notices.page import notice_page
from actions.store.tokens import TOKEN_LENGTH
from bot.gateway.bodies import Bearer, Body, LanguageCode, Name, accepted_language
from bot.gateway.case_views import subject_view
from bot.gateway.closed_access import ClosedAccess
from bot.gateway.conversations import Conversations
from bot.gateway.export import own_export
from bot.gateway.page_routes import PRIVATE_PAGE_HEADERS
from bot.gateway.refusals import BadInput, NotAdmitted, NotFound, Worded
from bot.gateway.sites import Sites

TOKEN_AT_THE_END = re.compile(rf"([0-9a-f]{{{TOKEN_LENGTH}}})(?:%[0-9A-Fa-f]{{2}}|[\W_])*$")


def _token_in(address: str) -> str:
    """Leaves out the punctuation that is copied along with an address from a sentence."""
    found = TOKEN_AT_THE_END.search(address)
    return found[1] if found else address


Token = Annotated[str, AfterValidator(_token_in)]


class Opening(Body):
    system: Name | None = None
    case: Name | None = None
    link: Annotated[Name, AfterValidator(_token_in)] | None = None
    language: LanguageCode | None = None


class Sent(Body):
    # With any constraint, text that is not Unicode is refused.
    text: Annotated[str, Field(min_length=0, coerce_numbers_to_str=False)] | None = None
    button: Name | None = None
    language: LanguageCode | None = None
    key: Name | None = None


def conversation_routes(conversations: Conversations, origins: Sequence[str]) -> APIRouter:
    router, quotas, services = APIRouter(), conversations.quotas, conversations.services
    store, closed, sites = services.store, ClosedAccess(services), Sites(origins, services.url, services.contact)

    async def admitted(id: str, bearer: Bearer, request: Request) -> AsyncIterator[None]:
        quotas.request(_address(request))
        if bearer is None:
            raise NotAdmitted("This needs the conversation's token, in the header “Authorization: Bearer TOKEN”.")
        async with closed.noticing(id, bearer.credentials):
            await conversations.admit(id, bearer.credentials)
            yield

    @router.get("/api/site")
    async def site(request: Request) -> JSONResponse:
        """To an unlisted site, every other reply looks like an outage, since its browser withholds them."""
        quotas.request(_address(request))
        objection = sites.objection(request)
        refusal = objection and objection.told(accepted_language(request))
        return JSONResponse({"refusal": refusal}, headers={"Access-Control-Allow-Origin": "*"})

    @router.post("/api/conversations")
    async def open_conversation(request: Request, opening: Opening | None = None) -> dict[str, Any]:
        quotas.opening(_address(request))
        opening = opening or Opening()
        if objection := sites.objection(request, to_a_link=opening.link is not None):
            raise NotAdmitted(objection)
        try:
            accepted = request.headers.get("Accept-Language")
            return await conversations.open(opening.system, opening.case, opening.link, opening.language, accepted)
        except NotFound:
            if opening.link is None:
                raise
            raise await closed.refusal("no_link", opening.link) from None

    @router.post("/api/conversations/{id}/messages", dependencies=[Depends(admitted)])
    async def send(id: str, sent: Sent) -> dict[str, Any]:
        match sent.text, sent.button, sent.language:
            case str(text), None, None:
                return await conversations.say(id, text, sent.key)
            case None, str(button), None:
                return await conversations.press(id, button, sent.key)
            case None, None, str(language):
                return await conversations.switch(id, language, sent.key)
        raise BadInput("A message has either “text” or “button”, or else “language”.")

    @router.get("/api/conversations/{id}", dependencies=[Depends(admitted)])
    async def history(id: str) -> dict[str, Any]:
        return await conversations.history(id)

    @router.get("/api/conversations/{id}/case", dependencies=[Depends(admitted)])
    def case(id: str) -> dict[str, Any]:
        last = store.last_turn(id)
        if last is None:
            raise NotFound(Worded("no_conversation"))
        state = State(**last.state)
        return subject_view(services.catalogue, with_latest_record(store, services.catalogue, state) or state)

    @router.get("/api/conversations/{id}/download", dependencies=[Depends(admitted)])
    def download(id: str) -> dict[str, Any]:
        return own_export(store, id)

    @router.get("/notices/{token}")
    async def notice(token: Token, request: Request) -> HTMLResponse:
        quotas.request(_address(request))
        content = await asyncio.to_thread(store.notice, token)
        if content is None:
            raise await closed.refusal("gone", token, what="notice")
        return HTMLResponse(notice_page(Notice(**content)), headers=PRIVATE_PAGE_HEADERS)

    @router.get("/downloads/{token}")
    async def offered_download(token: Token, request: Request) -> JSONResponse:
        quotas.request(_address(request))
        conversation = await asyncio.to_thread(store.download, token)
        if conversation is None:
            raise await closed.refusal("gone", token, what="download")
        async with closed.noticing(conversation):
            exported = await asyncio.to_thread(own_export, store, conversation)
        saved_as = {"Content-Disposition": 'attachment; filename="conversation.json"'}
        return JSONResponse(exported, headers=PRIVATE_PAGE_HEADERS | saved_as)

    return router


def _address(request: Request) -> str:
    return request.client.host if request.client else ""
