"""Child processes that cannot outlive this one."""

import os
import signal
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path

RUNTIME = Path(__file__).parent / "runtime"

Command = Sequence[str | Path]


@contextmanager
def child_process(
    command: Command, *, folder: Path, variables: Mapping[str, str], log: Path | None, descriptors: Sequence[int] = ()
) -> Iterator[subprocess.Popen[bytes]]:
    """Runs the command until it ends, the block is left, or this process dies. Its output is added to any log."""
    if log:
        log.parent.mkdir(parents=True, exist_ok=True)
    with log.open("ab") if log else nullcontext() as output:
        child = subprocess.Popen(
            [sys.executable, "-I", RUNTIME / "watchdog.py", *command],
            cwd=folder,
            env={**os.environ, **variables},
            stdin=subprocess.PIPE,
            stdout=output,
            stderr=output,
            pass_fds=descriptors,
            start_new_session=True,  # Ctrl-C is for the parent, which would otherwise see a crash
        )
    try:
        with child:  # closes the pipe, and waits
            yield child
    finally:
        child.wait()  # after Ctrl-C, `Popen` gives up waiting at once
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(child.pid, signal.SIGKILL)  # what the command started, or the command if its watchdog was killed


def last_line(log: Path) -> str:
    """The end of a log, which is where a program says why it failed."""
    lines = log.read_text(encoding="utf-8", errors="replace").strip().splitlines()
    return lines[-1].strip()[:300] if lines else "no output"
