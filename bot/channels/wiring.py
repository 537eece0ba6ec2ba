"""The channels that the settings switch on. The libraries of one that is off are never imported."""

import asyncio
from collections.abc import Iterator
from typing import TYPE_CHECKING

from fastapi import APIRouter

from bot.channels.channel import Channel
from bot.channels.settings import SlackSettings, TelegramSettings, configured
from bot.gateway.conversations import Conversations

if TYPE_CHECKING:
    from bot.channels.bridge import Bridge


class Channels:
    def __init__(self, conversations: Conversations, public_url: str | None = None) -> None:
        self.router = APIRouter()
        self._bridges: list[Bridge] = []
        for channel in _switched_on():
            from bot.channels import bridge

            self._bridges.append(bridge.Bridge(channel, conversations, public_url))
            self.router.include_router(channel.routes(self._bridges[-1].receive))

    async def run(self) -> None:
        """Runs every channel until cancelled."""
        async with asyncio.TaskGroup() as running:
            for bridge in self._bridges:
                running.create_task(bridge.run())


def _switched_on() -> Iterator[Channel]:
    if telegram := configured(TelegramSettings):
        from bot.channels.telegram import Telegram

        yield Telegram(telegram)
    if slack := configured(SlackSettings):
        from bot.channels.slack import Slack

        yield Slack(slack)
