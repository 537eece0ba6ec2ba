import pytest

from tests.release.home import SCHEMAS, reopened


@pytest.fixture(scope="package")
def on_sqlite(tmp_path_factory):
    with reopened(tmp_path_factory.mktemp("home")) as homes:
        yield homes


@pytest.fixture(scope="package")
def on_postgresql(postgres, tmp_path_factory):
    with reopened(tmp_path_factory.mktemp("home"), postgres) as homes:
        yield homes


@pytest.fixture(params=["sqlite", "postgresql"])
def homes(request):
    """By schema. No two tests go on with the same conversation, so their order does not matter."""
    return request.getfixturevalue(f"on_{request.param}")


@pytest.fixture(params=SCHEMAS)
def home(homes, request):
    """Each release's in turn. A module about one of them has a fixture of its own by this name."""
    return homes[request.param]
