"""What a platform's file provides. Everything that platforms have in common is the bridge's."""

from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import ClassVar, Literal

from fastapi import APIRouter

from actions.replies.message import Link

Kind = Literal["text", "button", "attachment", "edit", "shared"]
"""`shared` is anything that was said to the bot where others can read along."""


@dataclass(frozen=True)
class Arrival:
    address: str
    """The platform's id of the chat."""
    key: str
    """The same when the platform delivers it again, and different for anything else."""
    kind: Kind
    content: str = ""
    """The text, or the button's data."""
    language: str | None = None
    """The person's, as a tag such as "de-AT", if the platform sends it along."""


Receive = Callable[[Arrival], Awaitable[bool]]
"""Stores an arrival, and tells whether it could. Only then may it be acknowledged."""


@dataclass(frozen=True)
class Choice:
    label: str
    data: str
    """At most 64 ASCII characters."""


@dataclass(frozen=True)
class Text:
    """Plain text, which must not be taken for markup."""

    text: str
    choices: Sequence[Choice] = ()
    link: Link | None = None
    """Its address is the text's last paragraph too."""


@dataclass(frozen=True)
class Image:
    png: bytes
    title: str
    alt: str


class PlatformError(Exception):
    """Its message is a code for the log, so it quotes no token and no text. Tried again, unless a subclass says not."""


class Throttled(PlatformError):
    def __init__(self, seconds: float) -> None:
        super().__init__("throttled")
        self.seconds = seconds


class Rejected(PlatformError):
    """The platform will never take this message."""


class Closed(PlatformError):
    """The chat takes no messages: the person has blocked the bot, or left."""


class Channel(ABC):
    name: ClassVar[str]

    @abstractmethod
    def routes(self, receive: Receive) -> APIRouter: ...

    @abstractmethod
    def fits(self, text: str) -> bool:
        """Whether it is short enough for one message."""

    @abstractmethod
    async def send_text(self, address: str, text: Text) -> None: ...

    @abstractmethod
    async def send_image(self, address: str, image: Image) -> None: ...

    async def connect(self, receive: Receive) -> None:  # noqa: B027
        """Tells the platform of the routes, or polls for ever. One replica runs it at a time, and again if it fails."""

    async def language_of(self, address: str) -> str | None:
        """Asks for the person's language, on a platform that does not send it along."""
        return None

    async def close(self) -> None:  # noqa: B027
        """Releases what the client holds."""
