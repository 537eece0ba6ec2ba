"""Finds the options of an advice that a message names: "option 2", "the first one"."""

import re

from bot.understanding.pieces import OPTION

PLACES = {
    **{word: at for at, word in enumerate(("one", "two", "three", "four", "five"), 1)},
    **{word: at for at, word in enumerate(("first", "second", "third", "fourth", "fifth"), 1)},
    **{word: at for at, word in enumerate(("1st", "2nd", "3rd", "4th", "5th"), 1)},
    **{str(at): at for at in range(10)},
    "top": 1,
    "last": -1,
}
NOUN = r"(?:option|suggestion|alternative|proposal|choice|idea|route)s?"
NUMBER = r"(?:\d|one|two|three|four|five)\b(?![,.]\d| ?(?:%|k\b|months?|years?))"
ORDINAL = r"(?:first|second|third|fourth|fifth|1st|2nd|3rd|4th|5th)"
JOINT = r"(?:, ?| (?:and|or|nor) )"
OPTIONS = re.compile(
    rf"\b{NOUN} ?(?:number |no\.? ?|nr\.? ?|#)?{NUMBER}(?:{JOINT}{NUMBER})*"
    rf"|\b(?:(?:the|your|that) )?(?:{ORDINAL}{JOINT}(?:the )?)*"
    rf"(?:{ORDINAL} (?:one|way)|(?<=the )last one|(?:{ORDINAL}|last|top) {NOUN})\b"
    rf"|\bthe {ORDINAL}(?= ?$|[,.?!]| (?:is|was|does|will|would|then|instead)\b)"
    r"|(?<!application )(?<!applicant )(?<!case )(?<!customer )"
    r"(?:\bnumber (?:[123]|one|two|three)|#[123])\b(?![,.]\d| (?:reason|factor|thing|cause))",
    re.IGNORECASE,
)


def take_options(text: str) -> tuple[str, list[int], list[str]]:
    """The text with a placeholder for each naming of options, their places, and the namings as typed."""
    places: list[int] = []
    for found in OPTIONS.findall(text):
        named = re.findall(r"[a-z]+|\d[a-z]*", re.sub(r"(?<=st|nd|rd|th) one$", "", found.lower()))
        places += [PLACES[word] for word in named if word in PLACES]
    return OPTIONS.sub(f" {OPTION} ", text), list(dict.fromkeys(places)), OPTIONS.findall(text)
