from tests.cases.conftest import operator

__all__ = ["operator"]
