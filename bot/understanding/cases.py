"""Finds the cases that a message names. It works on the text as typed, because an id keeps its spelling."""

import re
from collections.abc import Collection, Mapping

from actions.systems.description import Description
from bot.understanding.amounts import MULTIPLIERS
from bot.understanding.english import CASE_NOUNS
from bot.understanding.pieces import CASE

ID = r"(?=[\w-]{0,40}\d)\w[\w-]{0,63}(?![\w-]|[.,]\d{3}\b|\.\d)"
CODE = r"(?<![\w-])[a-z]{1,4}-?\d{3,20}(?![\w-])"
"""An id that needs no noun before it, such as H0012."""


class CaseFinder:
    def __init__(self, description: Description | None, units: Mapping[str, object], known: Collection[str]) -> None:
        nouns = {*CASE_NOUNS, *((description.subject, description.id or "id") if description else ())}
        measures = "|".join(re.escape(word) for word in (*units, *MULTIPLIERS))
        one = rf"(?!\d+ ?(?:{measures})s?(?!\w)){ID}"
        noun = "|".join(map(re.escape, sorted(nouns)))
        self._known = known
        self._pattern = re.compile(
            r"(?:(?<!in that )(?<!in this )(?<!in any )"
            rf"\b(?:{noun})s?[\"']?(?: (?:number|no\.?|id))?[ :=#\"']{{1,4}}|#)"
            rf"(?P<first>{one})(?:(?P<joint> (?:and|or|vs\.?|versus|with|to|and not|but not) )#?(?P<second>{one}))?"
            rf"|(?P<code>{CODE})",
            re.IGNORECASE,
        )

    def take(self, text: str) -> tuple[str, list[str]]:
        """The text with a placeholder for each case, and their ids."""
        ids: list[str] = []

        def replace(match: re.Match[str]) -> str:
            if (code := match["code"]) and (code.lower() in self._known or re.match(r"(?i)dm|usd|eur|gbp", code)):
                return code
            ids.extend(filter(None, match.group("first", "second", "code")))
            return f" {CASE} {match['joint']} {CASE} " if match["second"] else f" {CASE} "

        return self._pattern.sub(replace, text), list(dict.fromkeys(ids))
