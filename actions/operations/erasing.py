"""Finds what is stored of a case, whose id may be in any spelling."""

from contextlib import suppress

from actions.dialogue.cases import find_case
from actions.errors import UserFacingError
from actions.store.erasure import ToErase
from actions.store.repository import Store
from actions.systems.catalogue import Catalogue
from actions.systems.ids import id_key


def stored_of_case(store: Store, catalogue: Catalogue, system: str | None, typed: str) -> ToErase:
    """The system is needed only if several have something under that id."""
    found = {name: _stored(store, catalogue, name, typed) for name in ([system] if system else store.erasure.systems())}
    found = {name: one for name, one in found.items() if one.conversations or one.cases}
    if len(found) > 1:
        raise UserFacingError(f"Several systems have a case “{typed}”. Name one with --system: {', '.join(found)}.")
    return next(iter(found.values()), ToErase([]))


def _stored(store: Store, catalogue: Catalogue, system: str, typed: str) -> ToErase:
    case = None
    with suppress(UserFacingError):  # erasure must not depend on a system that is damaged or gone
        case = find_case(store, catalogue, system, typed)
    own = case.id if case else typed.strip()
    return store.erasure.of_case(system, own, lambda other: id_key(other) == id_key(own))
