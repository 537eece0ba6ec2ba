"""The channels that the settings switch on."""

from fastapi import APIRouter

from bot.gateway.conversations import Conversations


class Channels:
    def __init__(self, conversations: Conversations) -> None:
        self.router = APIRouter()

    async def run(self) -> None:
        """Until cancelled."""
