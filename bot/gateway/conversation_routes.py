"""Conversations over HTTP."""

from typing import Annotated, Any

from fastapi import APIRouter, Depends
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from pydantic import BaseModel, ConfigDict, Field

from bot.gateway.conversations import Conversations
from bot.gateway.refusals import BadInput, NotFound

Name = Annotated[str, Field(min_length=1, max_length=200)]
Bearer = Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))]


class Opening(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    system: Name | None = None
    case: Name | None = None
    link: Name | None = None


class Sent(BaseModel):
    model_config = ConfigDict(extra="forbid")

    text: Annotated[str, Field(min_length=0)] | None = None  # with any constraint, text that is not Unicode is refused
    button: Name | None = None
    key: Name | None = None


def conversation_routes(conversations: Conversations) -> APIRouter:
    router = APIRouter(prefix="/api/conversations")

    async def admitted(id: str, bearer: Bearer) -> None:
        await conversations.admit(id, bearer.credentials if bearer else None)

    @router.post("")
    async def open_conversation(opening: Opening | None = None) -> dict[str, Any]:
        opening = opening or Opening()
        if opening.link is not None:
            raise NotFound("This link is not known here.")
        return await conversations.open(opening.system, opening.case)

    @router.post("/{id}/messages", dependencies=[Depends(admitted)])
    async def send(id: str, sent: Sent) -> dict[str, Any]:
        if sent.text is not None and sent.button is None:
            return await conversations.say(id, sent.text, sent.key)
        if sent.button is not None and sent.text is None:
            return await conversations.press(id, sent.button, sent.key)
        raise BadInput("A message has either “text” or “button”.")

    @router.get("/{id}", dependencies=[Depends(admitted)])
    async def history(id: str) -> dict[str, Any]:
        return await conversations.history(id)

    return router
