import pytest

from tests.cases.operator import Operator


@pytest.fixture
def operator(tmp_path):
    return Operator(tmp_path).add()
