"""The fault run with fewer people, and on both databases at once, since much of it is waiting."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from benchmarks.faults.run import fault_run
from tests.postgres import programs


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    databases = ["sqlite", "postgresql"] if programs() else ["sqlite"]
    with ThreadPoolExecutor() as threads:
        yield {name: threads.submit(fault_run, name, tmp_path_factory.mktemp(name), crowd=15) for name in databases}


@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
def test_nothing_is_lost_while_each_part_fails_in_turn(request, runs, database):
    if database == "postgresql":
        request.getfixturevalue("postgres")  # for its verdict on a machine without one
    report = runs[database].result()
    print(report.log)
    assert report.wrongs == []
    assert len(report.recoveries) == 5
