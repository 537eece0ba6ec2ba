"""python -m benchmarks.two_releases NEW_URL OLD_URL: a turn that computes nothing, on two running servers."""

from functools import partial

import typer

from benchmarks.service.calling import Caller, interleaved, timed
from benchmarks.service.figures import times

TURNS = 96


def main(new_url: str, old_url: str) -> None:
    """Both need ASKWHY_MESSAGES_PER_MINUTE=0. It exits with 1 if the target is missed."""
    new, old = interleaved(TURNS, *(partial(timed, Caller(url).say) for url in (new_url, old_url)))
    figure = times("A turn that computes nothing / the older release's", new, old, most=1.3)
    print(figure)
    raise typer.Exit(figure.missed)


if __name__ == "__main__":
    typer.run(main)
