"""The dialogue without Rasa. A test states the labels, so it can also state wrong ones."""

import pytest
from bot.understanding.reader import Reader

from actions.dialogue.situation import Situation
from actions.dialogue.state import State
from actions.operations.checking import check_system
from actions.requests.reading import Labels
from actions.resolver.resolve import resolve
from tests.home_loan import write_home_loan
from tests.without_rasa import Askwhy


@pytest.fixture(scope="session")
def askwhy(tmp_path_factory):
    askwhy = Askwhy(tmp_path_factory.mktemp("home"))
    askwhy.catalogue.register(check_system(write_home_loan(tmp_path_factory.mktemp("home_loan"))))
    return askwhy


@pytest.fixture
def talk(askwhy):
    """On application 286: 10,722 DM over 47 months, with no checking account."""
    return askwhy.open("german_credit", "286")


@pytest.fixture(scope="session")
def resolved(askwhy):
    """What a message on application 286 comes to, where every clause has this label or ranking."""
    system = askwhy.catalogue.get("german_credit")
    reader, point = Reader(system.description, system.terms_and_rules, {}), system.record("286")

    def resolution(text, ranking, **state):
        reading, labels = reader.read(text), Labels({ranking: 0.95} if isinstance(ranking, str) else ranking)
        situation = Situation(State(system="german_credit", case="286", **state), system.terms_and_rules, point)
        return resolve(reading, [labels] * len(reading.clauses), situation)

    return resolution
