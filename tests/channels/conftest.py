"""One real service for all of these tests, with both channels pointed at their stand-ins."""

import pytest

from tests.channels.office import Office
from tests.channels.slack_stand_in import SlackStandIn
from tests.channels.stand_in import Person
from tests.channels.telegram_stand_in import TelegramStandIn
from tests.postgres import free_port
from tests.running import Server, new_home, until, with_demos


@pytest.fixture(scope="package")
def stand_ins():
    with TelegramStandIn().running() as telegram, SlackStandIn().running() as slack:
        yield telegram, slack


@pytest.fixture(scope="package")
def service(stand_ins, tmp_path_factory):
    (telegram, slack), port = stand_ins, free_port()
    own = {"port": port, "public_url": f"http://127.0.0.1:{port}", "messages_per_minute": 60}
    server = Server(
        with_demos(new_home(tmp_path_factory.mktemp("home"))),
        contact="help@example.org",
        **own,
        **telegram.settings,
        **slack.settings,
    )
    telegram.down.add(None)
    telegram.throttle(None, "setWebhook", 1)
    server.start()
    try:
        until(lambda: telegram.failures["setWebhook"] >= 2)
        telegram.down.clear()
        until(lambda: telegram.webhook)
        slack.request_url = f"{server.url}/channels/slack"
        yield server
    finally:
        assert server.stop() == 0


@pytest.fixture(scope="package")
def office(service):
    return Office(service)


@pytest.fixture
def telegram(stand_ins, service):
    yield from _keeping_the_rules(stand_ins[0])


@pytest.fixture
def slack(stand_ins, service):
    yield from _keeping_the_rules(stand_ins[1])


@pytest.fixture(params=["telegram", "slack"])
def platform(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def applicant(platform, office):
    """Somebody who has opened their link."""
    return office.admit(Person(platform))


def _keeping_the_rules(stand_in):
    yield stand_in
    broken, stand_in.broken_rules = stand_in.broken_rules, []
    assert broken == []
