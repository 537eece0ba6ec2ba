import pytest

from tests.release.home import reopened


@pytest.fixture(scope="package")
def on_sqlite(tmp_path_factory):
    with reopened(tmp_path_factory.mktemp("home")) as home:
        yield home


@pytest.fixture(scope="package")
def on_postgresql(postgres, tmp_path_factory):
    with reopened(tmp_path_factory.mktemp("home"), postgres.new_database()) as home:
        yield home


@pytest.fixture(params=["sqlite", "postgresql"])
def home(request):
    """No two tests go on with the same conversation, so their order does not matter."""
    return request.getfixturevalue(f"on_{request.param}")
