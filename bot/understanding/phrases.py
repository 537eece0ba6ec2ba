"""The training phrases of each language, and the words that they use."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache

import yaml

from actions.languages.folders import FOLDER

OTHER_LANGUAGE = "other_language"
MARKED_ROLE = re.compile(r"\[(.*?)\]\(\w+\)")


def phrases_of(language: str) -> Iterator[tuple[str, str]]:
    """Each label and phrase, but for those that stand for messages in other languages."""
    for file in sorted((FOLDER / language / "phrases").glob("*.yml")):
        for block in yaml.load(file.read_text(encoding="utf-8"), yaml.CSafeLoader)["nlu"]:
            lines = [] if block["intent"] == OTHER_LANGUAGE else block["examples"].splitlines()
            yield from ((block["intent"], MARKED_ROLE.sub(r"\1", line.removeprefix("- "))) for line in lines)


@cache
def word_counts(language: str) -> Counter[str]:
    return Counter(word for _, phrase in phrases_of(language) for word in phrase.split() if word.isalpha())
