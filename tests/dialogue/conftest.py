"""The dialogue without Rasa. A test can state the parse, so it can also state a wrong or a doubtful one."""

import pytest

from actions.operations.checking import check_system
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
