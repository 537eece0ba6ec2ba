"""What can go wrong with Rasa, in words fit to show."""

from actions.errors import UserFacingError


class SetupError(UserFacingError):
    """Rasa could not be installed, trained or started. The message says what failed and what to do."""


class DialogueUnavailable(Exception):
    """Rasa cannot take a message now. It may be able to shortly."""
