"""Prints the benchmark's tables as Markdown."""

from argparse import ArgumentParser

from threadpoolctl import threadpool_limits

from benchmarks.peers import anchors, baselines, counterfactuals, lime, overhead, shapley, tables
from benchmarks.peers.systems import SOURCES, load

PARTS = {
    "counterfactuals": counterfactuals.compare,
    "anchors": anchors.compare,
    "shapley": shapley.compare,
    "tables": tables.compare,
    "default_table": tables.by_default,
    "lime": lime.compare,
    "overhead": overhead.against_the_model,
    "scale": overhead.against_more_rows,
}
ONCE = {"release": baselines.against_the_release, "commands": baselines.commands, "levels": baselines.levels}
"""These bring their own data."""


def main() -> None:
    parser = ArgumentParser(prog="python -m benchmarks.peers", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=[*PARTS, *ONCE], default=[*PARTS, *ONCE])
    parser.add_argument("--data", nargs="+", choices=SOURCES, default=list(SOURCES))
    arguments = parser.parse_args()
    # Idle threads spin, and would be counted as CPU time.
    with threadpool_limits(1):
        for part in arguments.only:
            measured = [ONCE[part]()] if part in ONCE else (PARTS[part](load(name)) for name in arguments.data)
            for one in filter(None, measured):
                print(one, flush=True)


if __name__ == "__main__":
    main()
