"""Why a request is not served. Each message is meant for the person who sent it."""

from typing import Any

from actions.errors import UserFacingError
from actions.languages.folders import ENGLISH
from actions.replies.templates import render
from actions.systems.errors import UnknownCase, UnknownName


class Worded:
    """A message of `wording/refusals.toml`, until the person's language is known."""

    def __init__(self, name: str, /, *, helped_by: str = "", **values: Any) -> None:
        """`helped_by` is a contact to be named after it."""
        self._name, self._contact, self._values = name, helped_by, values

    def told(self, language: str) -> str:
        message = render(f"refusals.{self._name}", language, **self._values)
        return render("refusals.with_contact", language, message=message, contact=self._contact)


class Refusal(UserFacingError):
    status: int
    language: str | None = None
    """The conversation's, where that is known."""

    def __init__(self, message: str | Worded, *, retry_after: int | None = None) -> None:
        """A plain message is one that only a program or an operator gets, or that is in the person's language."""
        self._message, self.retry_after = message, retry_after
        super().__init__(self.told(ENGLISH))

    def told(self, language: str) -> str:
        return self._message if isinstance(self._message, str) else self._message.told(self.language or language)


class NotAdmitted(Refusal):
    status = 401


class NotFound(Refusal):
    status = 404


class Erased(NotFound):
    pass


class TooLong(Refusal):
    status = 413


class BadInput(Refusal):
    status = 422


class TooMany(Refusal):
    status = 429


class Unavailable(Refusal):
    status = 503

    def __init__(self, contact: str = "") -> None:
        super().__init__(Worded("unavailable", contact=contact), retry_after=2)


class PostTimedOut(Refusal):
    status = 503

    def __init__(self, system: str, seconds: float) -> None:
        told = (
            f"The model of “{system}” did not answer within {seconds:g} s. Nothing was stored, so post the case again."
        )
        super().__init__(told, retry_after=2)


def not_found(error: UnknownName) -> NotFound:
    return NotFound(Worded("no_case", **error.named) if isinstance(error, UnknownCase) else str(error))
