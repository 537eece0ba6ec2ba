"""Askwhy's own words, by the choice that each one makes."""

from bot.understanding.english import WORDS
from bot.understanding.tokens import phrases

VOCABULARY = tuple(
    (phrase, (key, value))
    for key, values in WORDS["choices"].items()
    for value, said in values.items()
    for phrase in phrases(said)
)
OTHER_WORDS = phrases("percentages, probabilities, probabilistic, deterministic")
"""Known only so that they can be mended and joined."""
