"""Runs one peer: reads the number of a case from each line of input, and answers with a line of JSON."""

import json
import sys
from contextlib import redirect_stdout
from dataclasses import replace
from importlib import import_module

from benchmarks.peers.stopwatch import Watched
from benchmarks.peers.systems import load


def main(peer: str, name: str, width: str) -> None:
    system, answers = load(name, int(width)), sys.stdout
    watched = Watched(system.model)
    with redirect_stdout(sys.stderr):
        rival = import_module(f"benchmarks.peers.rivals.{peer}").Rival(system, watched)
        print(json.dumps(system.fingerprint), file=answers, flush=True)
        for line in sys.stdin:
            case = system.refused.iloc[[int(line)]]
            run = watched.run(rival.explain, case)
            print(json.dumps(vars(replace(run, answer=rival.report(run.answer, case)))), file=answers, flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
