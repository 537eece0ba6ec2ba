"""python -m benchmarks.faults [sqlite] [postgresql]. It exits with 1 if anything was lost."""

import sys
import tempfile
from pathlib import Path

from benchmarks.faults.run import fault_run

DATABASES = ("sqlite", "postgresql")
COUNTS = ("answers", "apologies", "repeats", "refusals", "cut off", "missing", "doubled", "misdirected")


def main(databases: list[str]) -> int:
    if not set(databases) <= set(DATABASES):
        sys.exit(__doc__)
    wrongs = 0
    for database in databases or DATABASES:
        with tempfile.TemporaryDirectory() as folder:
            report = fault_run(database, Path(folder))
        print(f"{database}: {', '.join(f'{report.tally[name]} {name}' for name in COUNTS)}")
        for fault, seconds in report.recoveries.items():
            print(f"  {fault}: everybody had a new answer {seconds:.0f} s after")
        for wrong in report.wrongs:
            print(f"  WRONG: {wrong}")
        if report.wrongs:
            print(report.log, file=sys.stderr)
        wrongs += len(report.wrongs)
    return 1 if wrongs else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
