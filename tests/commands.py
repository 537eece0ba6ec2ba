"""Runs the `askwhy` command in a process of its own, forked from one that has imported its libraries already."""

import multiprocessing
import os
import resource
import sys
import tempfile
from pathlib import Path
from subprocess import CompletedProcess

FORKS = multiprocessing.get_context("forkserver")
FORKS.set_forkserver_preload(
    ["bot.cli.app", "bot.cli.report", "bot.gateway.review_service", "actions.operations.checking", "sklearn.ensemble"]
)


def run_command(arguments, variables, typed=None, cwd=None, largest_file=None):
    with tempfile.TemporaryDirectory() as folder:
        streams = [Path(folder, name) for name in ("in", "out", "err")]
        streams[0].write_text(typed or "")
        process = FORKS.Process(target=_run, args=(arguments, variables, cwd or Path.cwd(), streams, largest_file))
        process.start()
        process.join()
        return CompletedProcess(arguments, process.exitcode, *(one.read_text() for one in streams[1:]))


def _run(arguments, variables, cwd, streams, largest_file):
    from bot.cli.app import app

    os.environ.clear()
    os.environ.update(variables)
    os.chdir(cwd)
    sys.path.insert(0, str(cwd))  # as `python -m` does
    sys.stdin = streams[0].open()
    for number in (1, 2):
        os.dup2(os.open(streams[number], os.O_WRONLY | os.O_CREAT), number)
    if largest_file:
        sys.dont_write_bytecode = True  # it would be cut short
        resource.setrlimit(resource.RLIMIT_FSIZE, (largest_file, largest_file))
    app(arguments, prog_name="askwhy")
