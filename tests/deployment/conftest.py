"""Two replicas on one PostgreSQL, run as docker-compose.yml says.

The second has its limits on, behind a proxy, and reaches the database through PgBouncer where that is installed.
"""

from contextlib import nullcontext
from copy import copy
from types import SimpleNamespace

import pytest

from tests.compose import Replica
from tests.fickle import Fickle
from tests.lender import Lender
from tests.postgres import pgbouncer_program
from tests.running import new_home, with_demos

LIMITS = {"messages_per_minute": 20, "probes": 3, "trusted_proxies": "127.0.0.2", "answer_seconds": 5}


@pytest.fixture(scope="session")
def pooled(postgres):
    """Turns a database's URL into one through PgBouncer. Without that program, it leaves the URL as it is."""
    with postgres.behind_pgbouncer() if pgbouncer_program() else nullcontext(str) as through_pgbouncer:
        yield through_pgbouncer


@pytest.fixture(scope="session")
def pair(postgres, pooled, tmp_path_factory):
    home, url = with_demos(new_home(tmp_path_factory.mktemp("replicas"))), postgres.new_database()
    free = Replica(home, url, contact="help@example.org")
    strict = Replica(home, pooled(url), contact="help@example.org", **LIMITS)
    for replica in (free, strict):
        replica.start_rasa().launch()
    try:
        yield SimpleNamespace(free=free.wait(), strict=strict.wait(), database_url=url)
    finally:
        endings = [free.down(), strict.down()]
    assert endings == [(0, 0), (0, 0)]


@pytest.fixture(scope="session")
def through(pair):
    """The same conversation, through the strict replica."""

    def moved(talk):
        other = copy(talk)
        other.url = talk.url.replace(pair.free.url, pair.strict.url)
        return other

    return moved


@pytest.fixture(scope="session")
def fickle(pair, tmp_path_factory):
    return Fickle(tmp_path_factory.mktemp("fickle")).add_to(pair.free)


@pytest.fixture(scope="session")
def private(pair, tmp_path_factory):
    return Lender(pair.free, tmp_path_factory.mktemp("private"), "private")
