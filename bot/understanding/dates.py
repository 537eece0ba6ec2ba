"""Finds dates, so that their numbers are not taken for a feature's value."""

import re
from collections.abc import Mapping

from actions.requests.reading import Mention
from actions.systems.tables.dates import read_date
from actions.systems.terms import Term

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
      | (?:dated|since|until|till)\ \d\d?/\d\d? | on\ \d\d/\d\d? | (?:[12]\d|3[01]|0\d)/0\d
      | from\ {YEAR}\ on(?:wards?)?
    )\b(?![/-]\w)""",
    re.IGNORECASE | re.VERBOSE,
)


def take_dates(text: str) -> tuple[str, list[str]]:
    """The text without its dates, and those as typed."""
    return DATE.sub(" ", text), DATE.findall(text)


def with_date_as_value(mentions: list[Mention], dates: list[str], terms: Mapping[str, Term]) -> list[str]:
    """Give a clause's one whole date to the one feature of dates that it names. Returns the dates that are left."""
    dated = [one for one in mentions if len(one.features) == 1 and one.features[0] in terms and one.value is None]
    dated = [one for one in dated if terms[one.features[0]].described.date]
    if len(dated) != 1 or len(dates) != 1 or re.match("(?i)before|after|until|till|by ", dates[0]):
        return dates
    typed = re.sub(r"(?i)^(?:on|in|since|from) |\bthe |\bof |(?<=\d)(?:st|nd|rd|th)", "", dates[0])
    days = read_date(typed, terms[dated[0].features[0]].described.date or "year first")
    if days is None:
        return dates
    dated[0].relation, dated[0].value, dated[0].words = "is", round(days), dates[0]
    return []
