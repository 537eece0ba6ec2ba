"""What can be wrong with a system, or with a request for one. Each message says how to mend it."""


class DescriptionError(Exception):
    """A description, or a file that it names, cannot be used."""


class UnknownName(Exception):
    """There is no such system, or no such case."""
