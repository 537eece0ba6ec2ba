"""Admits an operator's request by its key and the key's scopes."""

from collections.abc import Callable

from actions.store.repository import Store
from actions.store.tables import KeyRow
from bot.gateway.bodies import Bearer
from bot.gateway.refusals import NotAdmitted


def key_with_scope(store: Store, scope: str) -> Callable[..., KeyRow]:
    """A route's dependency, which gives the key."""

    def key(bearer: Bearer) -> KeyRow:
        found = bearer and store.keys.valid(bearer.credentials)
        if not found:
            raise NotAdmitted("This needs a valid operator's key, in the header “Authorization: Bearer KEY”.")
        check_scope(found, scope)
        return found

    return key


def check_scope(key: KeyRow, scope: str) -> None:
    if scope not in key.scopes:
        raise NotAdmitted(f"The key “{key.name}” does not have the scope “{scope}”.")
