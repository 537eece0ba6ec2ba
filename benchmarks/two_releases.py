"""python -m benchmarks.two_releases NEW_URL OLD_URL: an idle turn and a first "why", on two running servers."""

from functools import partial

import typer

from benchmarks.service.calling import Caller, interleaved, timed
from benchmarks.service.figures import times
from benchmarks.service.why import CASES, asking_why

TURNS = 96


def main(new_url: str, old_url: str) -> None:
    """Both need a new home, and ASKWHY_MESSAGES_PER_MINUTE=0. It exits with 1 if a target is missed."""
    new, old = interleaved(TURNS, *(partial(timed, Caller(url).say) for url in (new_url, old_url)))
    idle = times("A turn that computes nothing / the older release's", new, old, most=1.3)
    new, old = interleaved(CASES, asking_why(new_url), asking_why(old_url))
    why = times("A first “why” / the older release's", new, old, most=1 / 3)
    print(idle, why, sep="\n")
    raise typer.Exit(idle.missed or why.missed)


if __name__ == "__main__":
    typer.run(main)
