"""The whole result on the labelled messages that may be read. A change may raise these floors, and never lower them."""

from collections import Counter

from benchmarks.understanding.__main__ import results_of
from bot.settings import Settings

FEWEST_RIGHT = {"en": 313, "de": 73, "es": 76}
MOST_SILENTLY_WRONG = {"en": 12, "de": 5, "es": 2}
"""Each allows for a message or two that another processor's rounding tips over."""


def test_no_fewer_are_right_and_no_more_are_silently_wrong(server):
    results = results_of("read", server.url, Settings(home=server.home, database_url=None, demos=True))
    counts = Counter((one.message.language, one.verdict) for one in results)
    assert all(counts[code, "right"] >= least for code, least in FEWEST_RIGHT.items()), counts
    assert all(counts[code, "silently wrong"] <= most for code, most in MOST_SILENTLY_WRONG.items()), counts
