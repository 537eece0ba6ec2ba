"""What a spreadsheet writes around a number: a currency, a percent sign, and an accountant's dash and brackets."""

import re
from functools import cache

import pandas as pd
from babel.numbers import get_currency_symbol, list_currencies

PERCENT = "%"
LARGEST_FRACTION = 1.5
"""A feature whose usual values stay within this is a share of 1, and not of 100."""
SYMBOL = r"(?:[A-Z]{1,2})?\$|[€£¥₹₩₽₺₪₫₱₴₦฿]|kr\.?|zł|Kč|Fr\.|DM|[A-Z]{3}(?![A-Z])"
"""Three capitals count only if they are a currency's code."""
DRESSED = re.compile(
    rf"""(?P<outer>[-−(])?\s*(?P<before>{SYMBOL})?\s*(?P<inner>[-−(])?\s*
    (?P<number>[.,]?\d(?:[\d.,'’\s]*\d)?(?:[.,]-)?|[-–—])
    \s*\)?\s*(?P<after>{SYMBOL}|%)?\s*\)?""",
    re.VERBOSE,
)
ROWS_TRIED = 100


def bare_number(text: str) -> tuple[str, str]:
    """Split a text such as "($1,234)" into its number and its sign, "-1,234" and "$". Any other text has no sign."""
    found = DRESSED.fullmatch(text)
    if found is None or (found["before"] and found["after"]) or text.count("(") != text.count(")"):
        return text, ""
    sign, number = found["before"] or found["after"] or "", found["number"]
    is_dash, minuses = not any(map(str.isdigit, number)), bool(found["outer"]) + bool(found["inner"])
    if re.fullmatch("[A-Z]{3}", sign):
        # Glued to the number, it is the start of a reference such as "ALL-0042".
        if sign not in _codes() or re.match(rf"{sign}\S", text):
            return text, ""
        sign = get_currency_symbol(sign, "en_US")
    # A dash by itself may mean nothing as well as zero.
    if minuses > 1 or (is_dash and (minuses or not sign)):
        return text, ""
    return "0" if is_dash else "-" * minuses + re.sub(r"[.,]-$", "", number), sign


def bare_numbers(texts: pd.Series) -> tuple[pd.Series, pd.Series]:
    """Do what `bare_number` does to a column that holds numbers. The signs are of those rows only that have one."""
    if not any(DRESSED.fullmatch(text) for text in texts[:ROWS_TRIED]):
        return texts, texts[:0]
    dressed = texts[texts.str.contains(r"[^-+0-9.,]|.-", regex=True)]
    if dressed.empty:
        return texts, dressed
    codes, distinct = pd.factorize(dressed)
    split = pd.DataFrame(map(bare_number, distinct), columns=["number", "sign"], dtype=texts.dtype)
    split = split.take(codes).set_axis(dressed.index)
    return texts.mask(texts.index.isin(dressed.index), split["number"]), split["sign"][split["sign"] != ""]


def is_other_sign(sign: str, unit: str) -> bool:
    """Whether a number's sign contradicts a feature's unit, such as "thousand $". "$" agrees with "CA$"."""
    stated = [own for word in unit.split() if (own := bare_number(f"1 {word}")[1])]
    return bool(sign and stated) and not any(own.endswith(sign) or sign.endswith(own) for own in stated)


@cache
def _codes() -> frozenset[str]:
    return frozenset(list_currencies())
