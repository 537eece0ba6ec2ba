"""Why a request is not served. Each message is meant for the person who sent it."""

from actions.errors import UserFacingError


def with_contact(message: str, contact: str) -> str:
    return f"{message} For help, contact {contact}." if contact else message


class Refusal(UserFacingError):
    status: int

    def __init__(self, message: str, *, retry_after: int | None = None) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class NotAdmitted(Refusal):
    status = 401


class NotFound(Refusal):
    status = 404


class TooLong(Refusal):
    status = 413


class BadInput(Refusal):
    status = 422


class TooMany(Refusal):
    status = 429


class Unavailable(Refusal):
    status = 503

    def __init__(self, contact: str = "") -> None:
        said = (
            "Askwhy cannot answer just now: it is starting up, very busy or out of order. Please try again in a moment."
        )
        super().__init__(f"{said} If it goes on, contact {contact}." if contact else said, retry_after=2)
