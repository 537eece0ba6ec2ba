"""Telegram by polling, with a bot of its own and no service behind it."""

from concurrent.futures import wait
from contextlib import contextmanager

import pytest
from anyio.from_thread import start_blocking_portal

from bot.channels.channel import PlatformError, Text
from bot.channels.settings import TelegramSettings
from bot.channels.telegram import POLL_SECONDS, Telegram
from tests.channels.telegram_stand_in import TOKEN, TelegramStandIn
from tests.running import until

LIVE = ("https://askwhy.example.org/channels/telegram", "secret")


@pytest.fixture
def bot():
    with TelegramStandIn().running() as stand_in:
        yield stand_in
    assert stand_in.broken_rules == []


@contextmanager
def channel_for(bot, **settings):
    channel = Telegram(TelegramSettings(token=TOKEN, api_url=bot.url, **settings))
    with start_blocking_portal() as portal:
        try:
            yield channel, portal.start_task_soon
        finally:
            portal.call(channel.close)
            portal.call(portal.stop, True)


async def receive(_arrival):
    return True


def test_a_live_webhook_is_left_alone_and_the_operator_is_told_how_to_take_it_over(bot):
    bot.webhook = LIVE
    with channel_for(bot) as (channel, start), pytest.raises(PlatformError, match="ASKWHY_TELEGRAM_DELETE_WEBHOOK"):
        start(channel.connect, receive).result(10)
    assert bot.webhook == LIVE


def test_a_webhook_is_deleted_when_told_but_not_one_that_is_set_later(bot):
    bot.webhook = LIVE
    with channel_for(bot, delete_webhook=True) as (channel, start):
        polling = start(channel.connect, receive)
        until(lambda: bot.is_polled)
        bot.webhook = LIVE
        wait([polling], 10)
        with pytest.raises(PlatformError, match="has a webhook"):
            start(channel.connect, receive).result(10)
    assert bot.webhook == LIVE


def test_a_reply_does_not_wait_behind_the_long_poll(bot):
    with channel_for(bot) as (channel, start):
        start(channel.connect, receive)
        until(lambda: bot.is_polled)
        start(channel.send_text, "1", Text("At once")).result(POLL_SECONDS / 2)
        assert ([shown.text for shown in bot.shown["1"]], bot.is_polled) == (["At once"], True)
