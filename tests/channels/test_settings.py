import os
import subprocess
import sys

import pytest

from actions.errors import UserFacingError
from bot.channels.settings import SlackSettings, TelegramSettings, configured
from tests.running import environment

TOKEN = "1:a-secret"


@pytest.fixture
def given(monkeypatch):
    return lambda **settings: monkeypatch.setattr(os, "environ", environment("unused", **settings))


@pytest.mark.parametrize(
    ("kind", "settings", "named"),
    [
        (TelegramSettings, {"telegram_secret": "a-secret"}, "ASKWHY_TELEGRAM_TOKEN: it is needed"),
        (TelegramSettings, {"telegram_token": "a-secret"}, "ASKWHY_TELEGRAM_TOKEN: it must be"),
        (TelegramSettings, {"telegram_token": TOKEN, "public_url": "https://a.example"}, "ASKWHY_TELEGRAM_SECRET"),
        (TelegramSettings, {"telegram_token": TOKEN, "telegram_secret": "a-secret!"}, "ASKWHY_TELEGRAM_SECRET"),
        (SlackSettings, {"slack_token": "xoxb-a-secret"}, "ASKWHY_SLACK_SIGNING_SECRET: it is needed"),
        (SlackSettings, {"slack_signing_secret": "a-secret"}, "ASKWHY_SLACK_TOKEN: it is needed"),
        (SlackSettings, {"slack_token": "xapp-a-secret", "slack_signing_secret": "a-secret"}, "begins with “xoxb-”"),
    ],
)
def test_half_a_configuration_names_what_is_wrong_and_shows_no_secret(given, kind, settings, named):
    given(**settings)
    with pytest.raises(UserFacingError, match=named) as raised:
        configured(kind)
    assert "a-secret" not in str(raised.value)


def test_a_channel_is_off_while_its_settings_are_empty(given):
    given(telegram_token="", slack_token="", public_url="https://a.example")
    assert (configured(TelegramSettings), configured(SlackSettings)) == (None, None)


def test_polling_needs_only_the_token(given):
    given(telegram_token=TOKEN)
    assert configured(TelegramSettings).token.get_secret_value() == TOKEN


def test_with_every_channel_off_none_of_their_libraries_is_imported(tmp_path):
    script = "import sys; from bot.channels.wiring import Channels; Channels(None); print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", script], env=environment(tmp_path), capture_output=True, text=True)
    modules = set(done.stdout.split())
    assert ("bot.channels.wiring" in modules, modules & {"telegram", "slack_sdk", "matplotlib"}) == (True, set())
