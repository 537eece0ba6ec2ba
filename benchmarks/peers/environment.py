"""Running a peer in an environment of its own, since their requirements conflict with ours and with each other's."""

import json
import os
import sys
from pathlib import Path
from subprocess import PIPE, Popen, run
from typing import Any

from uv import find_uv_bin

from benchmarks.peers.stopwatch import Run, Tool, in_turns
from benchmarks.peers.systems import ROOT, System

LOCKS = Path(__file__).with_name("environments")
HOMES = ROOT / ".cache" / "peers"
ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "NUMBA_NUM_THREADS": "1"}


def side_by_side(peer: str, system: System, count: int, ours: Tool) -> list[list[Run]]:
    """Our runs and the peer's on the first cases."""
    command = [str(_python(peer)), "-m", "benchmarks.peers.rivals", peer, system.name, str(system.data.shape[1])]
    log = HOMES / f"{peer}.log"
    with (
        log.open("w") as noise,
        Popen(
            command, cwd=ROOT, env=os.environ | ONE_THREAD, stdin=PIPE, stdout=PIPE, stderr=noise, text=True
        ) as child,
    ):

        def heard() -> Any:
            assert child.stdout is not None
            if line := child.stdout.readline():
                return json.loads(line)
            raise SystemExit(f"{peer} failed; see {log}.")

        def theirs(at: int) -> Run:
            print(at, file=child.stdin, flush=True)
            return Run(**heard())

        if heard() != system.fingerprint:
            raise SystemExit(f"The recipe gave {peer} another model. Pin our version of scikit-learn in {peer}.lock.")
        return in_turns(count, ours, theirs)


def run_in(peer: str, *arguments: str) -> None:
    """Runs the peer's own module in `rivals` to its end."""
    command, log = [str(_python(peer)), "-m", f"benchmarks.peers.rivals.{peer}", *arguments], HOMES / f"{peer}.log"
    with log.open("w") as noise:
        if run(command, cwd=ROOT, env=os.environ | ONE_THREAD, stdout=noise, stderr=noise, check=False).returncode:
            raise SystemExit(f"{peer} failed; see {log}.")


def _python(peer: str) -> Path:
    home, uv = HOMES / peer, find_uv_bin()
    python = home / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    if not python.exists():
        run([uv, "venv", "--quiet", "--clear", "--python", sys.executable, home], check=True)
    run([uv, "pip", "sync", "--quiet", "--python", python, LOCKS / f"{peer}.lock"], check=True)
    return python
