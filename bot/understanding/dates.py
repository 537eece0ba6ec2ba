"""Finds dates, so that their numbers are not taken for a feature's value."""

import re

MONTH = (
    r"(?:january|february|march|april|may|june|july|august|september|october|november|december"
    r"|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)\b"
)
DAY = r"(?:[12]?\d|3[01]|0\d)(?:st|nd|rd|th)?"
YEAR = r"(?:19[5-9]\d|20[0-4]\d)"
NO_AMOUNT = r"(?![\d,.]*\d| ?(?:dm|k|usd|eur\w*|dollars?|pounds?|marks?|more|less|(?:a|per) month)\b| ?[$£€%])"
BEFORE_A_YEAR = r"since|(?<!put )(?<!pay )(?<!paid )(?<!bring )in|until|till|during|as of|before|after|year|early|late"
DATE = re.compile(
    rf"""\b(?:
        (?:(?:with\ effect\ from|effective|since|from|on|in|until|till|by|as\ of|as\ from|before|after)\ )?(?:the\ )?(?:
            {DAY}\ (?:of\ )?(?!may\ (?:be|not|work|help)){MONTH}(?:,?\ {YEAR})?
          | (?!may\ \d(?!st|nd|rd|th|\d\d\d)){MONTH}\.?\ (?:{DAY}(?:,?\ {YEAR})?|{YEAR}){NO_AMOUNT.replace(" ", "[ ]")}
          | {YEAR}-\d\d-\d\d | \d\d?[./]\d\d?[./](?:{YEAR}|\d\d) | \d\d?/{YEAR}
        )
      | (?:{BEFORE_A_YEAR.replace(" ", "[ ]")})\ {YEAR}{NO_AMOUNT.replace(" ", "[ ]")}
      | (?:on|since|from)\ the\ \d\d?(?:st|nd|rd|th)(?!\ (?:one|option|way))
      | (?:dated|since)\ \d\d?/\d\d?
      | from\ {YEAR}\ on(?:wards?)?
    )\b(?![/-]\w)""",
    re.IGNORECASE | re.VERBOSE,
)


def take_dates(text: str) -> tuple[str, list[str]]:
    """The text without its dates, and those as typed."""
    return DATE.sub(" ", text), DATE.findall(text)
