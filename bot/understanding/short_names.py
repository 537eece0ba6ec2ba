"""What people call a column with a long name, where no description says."""

import re
from collections.abc import Iterator

from bot.understanding import english
from bot.understanding.spelling import english_dictionary
from bot.understanding.tokens import singular, tokenize, words

AROUND_A_NAME = re.compile(
    r"^(?:is|has|num|n|number of) "
    r"|(?: (?:flag|pct|percent|usd|eur|gbp|in (?:year|month|day)s|at .*|(?:in (?:the )?)?(?:last|past) \S+(?: \S+)?))+$"
)
"""What nobody says of `has_cosigner_flag`, `age_at_application` and `num_inquiries_last_6_months`."""
OF_ANYONE = words("applicant borrower customer client person")


def core_of(name: str) -> list[str]:
    return AROUND_A_NAME.sub("", " ".join(tokenize(name))).split()


def short_phrases(name: str) -> Iterator[str]:
    """For `debt_to_income_ratio_pct`: "debt to income ratio", "debt to income", "debt ratio", "dti" and so on."""
    core = core_of(name)
    if core != tokenize(name):
        yield " ".join(core)
    if len(core) < 3:
        return
    for part in (*(core[start:] for start in range(1, len(core) - 1)), [core[0], core[-1]], core[:-1]):
        is_told = _is_telling(part[0]) and (_is_telling(part[-1]) or part[-1] == core[-1])
        if is_told and (part[-1] == core[-1] or len(part) > 2):
            yield " ".join(part)
    initials = "".join(word[0] for word in (core[:-1] if core[-1] == "ratio" else core))
    if len(initials) > 2 and initials.isalpha() and initials not in english_dictionary():
        yield initials


def names_anyone(word: str) -> bool:
    return singular(word) in OF_ANYONE


def _is_telling(word: str) -> bool:
    return word.isalpha() and word not in english.FUNCTION_WORDS and not names_anyone(word)
