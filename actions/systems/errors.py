"""What can be wrong with a system, or with a request for one. Each message says how to mend it."""

from actions.errors import Mendable


class DescriptionError(Mendable):
    """A description, or a file that it names, cannot be used."""


class UnknownName(Mendable):
    """There is no such system, or no such case."""
