import pytest

from tests.systems.workbench import Workbench, fitted, loans


@pytest.fixture
def bench(tmp_path):
    return Workbench(tmp_path)


@pytest.fixture(scope="session")
def table():
    return loans()


@pytest.fixture(scope="session")
def model(table):
    return fitted(table)
