"""What every turn has at hand."""

from dataclasses import dataclass

from actions.store.repository import Store
from actions.systems.catalogue import Catalogue


@dataclass(frozen=True)
class Services:
    store: Store
    catalogue: Catalogue
    url: str
    """Where people reach this Askwhy."""
    contact: str
    """For a system whose description names none."""
    probes: int | None
    """How often one person may try the model on values of their own."""
    answer_seconds: float
