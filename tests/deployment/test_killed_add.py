import signal
import subprocess
import sys

from tests.running import environment
from tests.systems.workbench import Workbench, fitted, loans

# Dies when the copy of the table is written, and is about to be given its name.
KILLED_ADD = """
import os, signal, sys
from bot.cli.app import app

def kill(event, arguments):
    if event == "os.rename" and ".adding-" in str(arguments[0]):
        os.kill(os.getpid(), signal.SIGKILL)

sys.addaudithook(kill)
app(["add", sys.argv[1], "--sample", "0"])
"""


def test_the_table_that_a_killed_add_leaves_is_removed_by_the_next_add_of_any_system(tmp_path):
    bench, table = Workbench(tmp_path), loans()
    command = [sys.executable, "-c", KILLED_ADD, bench.write(table, fitted(table))]
    assert subprocess.run(command, env=environment(bench.home)).returncode == -signal.SIGKILL
    assert len(list(bench.home.rglob("cases.parquet"))) == 1
    bench.add(name="another")
    assert [path.parts[-3] for path in bench.home.rglob("cases.parquet")] == ["another"]
