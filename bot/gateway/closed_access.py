"""What a person is told whose link, conversation, notice or download no longer opens: why, and whom to contact."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass

from actions.dialogue.services import Services
from actions.errors import UserFacingError
from actions.store.token_systems import system_of_token
from actions.store.tokens import hashed
from bot.gateway.refusals import Erased, NotFound, Refusal, Worded


@dataclass(frozen=True)
class ClosedAccess:
    services: Services

    async def refusal(self, why: str, token_hash: str, **values: str) -> NotFound:
        """With the contact of the system that the token was for. `why` names the wording, unless it was erased."""
        return await asyncio.to_thread(self._refusal, why, token_hash, **values)

    @asynccontextmanager
    async def noticing(self, conversation: str, token: str | None = None) -> AsyncIterator[None]:
        """Turns any failure into a 404 if the conversation is closed by then, as when an erasure overtakes a read."""
        try:
            yield
        except Exception as error:
            is_explained = isinstance(error, Refusal) and not isinstance(error, NotFound)
            if is_explained or not (refusal := await asyncio.to_thread(self._if_closed, conversation, token)):
                raise
            raise refusal from None

    def _refusal(self, why: str, token_hash: str, **values: str) -> NotFound:
        system = system_of_token(self.services.store.sessions, token_hash)
        return self._if_erased(token_hash) or self._naming_contact(why, system, **values)

    def _if_closed(self, conversation: str, token: str | None) -> NotFound | None:
        store, system = self.services.store, None
        if conversation.isalnum():
            # An erasure deletes the turns and the conversation in one transaction, so this sees both gone.
            if store.admits(conversation, token):
                return None
            if token and (erased := self._if_erased(hashed(token))):
                return erased
            system = system_of_token(store.sessions, hashed(token), conversation) if token else None
        return self._naming_contact("no_link" if system else "no_conversation", system)

    def _if_erased(self, token_hash: str) -> Erased | None:
        erased = self.services.store.erasure.erased_token(token_hash)
        if erased is None:
            return None
        return Erased(Worded("case_erased" if erased.with_case else "erased", helped_by=self.services.contact))

    def _naming_contact(self, why: str, system: str | None, **values: str) -> NotFound:
        contact = ""
        with suppress(UserFacingError):  # the system may be gone too
            contact = self.services.catalogue.description(system).contact if system else ""
        return NotFound(Worded(why, helped_by=contact or self.services.contact, **values))
