import os
import socket
import subprocess
import sys

import pytest

from bot.rasa_host.child import child_process

# Says that it is running, then holds the socket for as long as it lives.
HOLDER = "import os, sys, time; os.write(int(sys.argv[1]), b'!'); time.sleep(600)"
PARENT = f"""
import pathlib, sys
from bot.rasa_host.child import child_process
folder, held = pathlib.Path(sys.argv[1]), sys.argv[2]
command = [sys.executable, "-c", {HOLDER!r}, held]
with child_process(command, folder=folder, variables={{}}, log=folder / "log", descriptors=[int(held)]) as child:
    child.wait()
"""


@pytest.fixture
def line():
    ours, theirs = socket.socketpair()
    ours.settimeout(60)
    with ours, theirs:
        yield ours, theirs


@pytest.mark.parametrize("signal", [2, 9, 15], ids=["Ctrl-C", "kill -9", "kill"])
def test_the_child_ends_with_its_parent(tmp_path, line, signal):
    ours, theirs = line
    script = "import signal; signal.signal(2, signal.default_int_handler)" + PARENT
    command = [sys.executable, "-c", script, tmp_path, str(theirs.fileno())]
    with subprocess.Popen(command, pass_fds=[theirs.fileno()]) as parent:
        theirs.close()
        assert ours.recv(1) == b"!"
        os.kill(parent.pid, signal)
        assert ours.recv(1) == b""


def test_the_child_ends_when_its_watchdog_is_killed(tmp_path, line):
    ours, theirs = line
    command = [sys.executable, "-c", HOLDER, str(theirs.fileno())]
    with child_process(
        command, folder=tmp_path, variables={}, log=tmp_path / "log", descriptors=[theirs.fileno()]
    ) as watchdog:
        theirs.close()
        assert ours.recv(1) == b"!"
        watchdog.kill()
    assert ours.recv(1) == b""
