"""Our figures beside a peer's, as a Markdown table."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from benchmarks.peers.stopwatch import Run, middle


@dataclass(frozen=True)
class Finding:
    measure: str
    ours: str
    peer: str = ""


def speed(ours: Sequence[Run], peer: Sequence[Run]) -> Finding:
    our_time, their_time = middle(ours, "seconds"), middle(peer, "seconds")
    ratio = their_time / our_time
    return Finding("CPU time", f"{1000 * our_time:,.0f} ms ({ratio:.1f}×)", f"{1000 * their_time:,.0f} ms")


def count(field: str, ours: Sequence[Run], peer: Sequence[Run]) -> Finding:
    """Calls or rows."""
    cells = [f"{middle(runs, field):,.0f} ({max(getattr(run, field) for run in runs):,})" for runs in (ours, peer)]
    return Finding(f"{field}, median (most)", *cells)


def table(title: str, findings: Iterable[Finding], peer: str = "") -> str:
    lines = [f"### {title}", "", f"| measure | ours | {peer} |", "|---|---|---|"]
    lines += [f"| {one.measure} | {one.ours} | {one.peer} |" for one in findings]
    return "\n".join(lines) + "\n"
