"""The kind of fault that whoever meets it can mend."""


class UserFacingError(Exception):
    """Its message names the cause, in words that can be shown as they are."""
