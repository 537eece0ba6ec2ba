"""Measured figures beside their targets, as a Markdown table."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from benchmarks.peers.stopwatch import Run, middle


@dataclass(frozen=True)
class Finding:
    measure: str
    ours: str
    peer: str = ""
    target: str = ""
    met: bool | None = None


def speed(ours: Sequence[Run], peer: Sequence[Run], times: float | None = None) -> Finding:
    our_time, their_time = middle(ours, "seconds"), middle(peer, "seconds")
    ratio = their_time / our_time
    target = "" if times is None else "no slower" if times == 1 else f"{times:g}× faster"
    met = None if times is None else ratio >= times
    return Finding("CPU time", f"{1000 * our_time:,.0f} ms ({ratio:.1f}×)", f"{1000 * their_time:,.0f} ms", target, met)


def count(field: str, ours: Sequence[Run], peer: Sequence[Run], most: float | None = None) -> Finding:
    """Calls or rows. A limit applies to every case."""
    largest = [max(getattr(run, field) for run in runs) for runs in (ours, peer)]
    cells = [f"{middle(runs, field):,.0f} ({top:,})" for runs, top in zip((ours, peer), largest, strict=True)]
    target, met = ("", None) if most is None else (f"at most {most:,.0f}", largest[0] <= most)
    return Finding(f"{field}, median (most)", cells[0], cells[1], target, met)


def table(title: str, findings: Iterable[Finding], peer: str = "") -> str:
    lines = [f"### {title}", "", f"| measure | ours | {peer} | target | |", "|---|---|---|---|---|"]
    for one in findings:
        verdict = "" if one.met is None else "met" if one.met else "**missed**"
        lines.append(f"| {one.measure} | {one.ours} | {one.peer} | {one.target} | {verdict} |")
    return "\n".join(lines) + "\n"
