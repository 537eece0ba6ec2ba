import pytest

from benchmarks.faults.run import fault_run


@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
def test_nothing_is_lost_while_each_part_fails_in_turn(request, tmp_path, database):
    if database == "postgresql":
        request.getfixturevalue("postgres")  # for its verdict on a machine without one
    report = fault_run(database, tmp_path)
    print(report.log)
    assert report.wrongs == []
    assert len(report.recoveries) == 5
