"""Why a request is not served. Each message is meant for the person who sent it."""


class Refusal(Exception):
    status: int


class NotAdmitted(Refusal):
    status = 401


class NotFound(Refusal):
    status = 404


class TooLong(Refusal):
    status = 413


class BadInput(Refusal):
    status = 422


class Unavailable(Refusal):
    status = 503

    def __init__(self) -> None:
        super().__init__("Askwhy is starting up, or is briefly out of order. Please try again in a moment.")
