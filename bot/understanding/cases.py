"""Finds the cases that a message names. It works on the text as typed, because an id keeps its spelling."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping

from actions.systems.description import Description
from bot.understanding.amounts import MULTIPLIERS
from bot.understanding.english import CASE_NOUNS, DETERMINERS, FUNCTION_WORDS
from bot.understanding.pieces import CASE
from bot.understanding.spelling import Speller

LookUp = Callable[[Collection[str]], Mapping[str, str]]
"""From spellings to the ids of the cases that they name. Those that name none are left out."""

ID = r"(?=[\w/-]{0,40}\d)\w[\w-]{0,63}(?:/\d[\w-]{0,63}){0,3}(?![\w-]|[.,]\d{3}\b|\.\d)"
CODE = r"(?<![\w-])[a-z]{1,4}-?\d{3,20}(?![\w-])"
"""With `ID` after a noun, what looks like an id although no case has it, so that the person can be told so."""
CHUNK = re.compile(r"\w(?:[^\s,;?!()\"“”]*\w)?(?<!['’]s)(?!\w)")
NUMBER = re.compile(r"\d+(?:[., ]\d{3})*(?:[.,]\d+)?")
IN_CAPITALS = re.compile(r"[A-Z][A-Z\d]*(?:[./_-][A-Z\d]+)*(?: \d{3,})?")
NO_BOUND = r"(?!\d+(?:\+| (?:or|and) (?:more|less|over|under|above|below|older|younger|up)\b))"
"""As in "applicants 30 or younger"."""
MOST_CHUNKS = 3
MOST_LOOKED_UP = 200


class CaseFinder:
    def __init__(
        self, description: Description | None, units: Mapping[str, object], known: Collection[str], speller: Speller
    ) -> None:
        nouns = {*CASE_NOUNS, *((description.subject, description.id or "id") if description else ())}
        measures = "|".join(re.escape(word) for word in (*units, *MULTIPLIERS))
        noun = "|".join(map(re.escape, sorted(nouns)))
        self._known, self._speller = known, speller
        self._shaped = rf"(?!\d+ ?(?:{measures})s?(?!\w)){NO_BOUND}{ID}"
        self._lead = (
            r"(?:(?<!in that )(?<!in this )(?<!in any )"
            rf"\b(?:{noun})s?[\"']?(?: (?:number|no\.?|id)(?: of| is)?)?[ :=#\"']{{1,4}}|#)"
        )
        self._ends_in_a_noun = re.compile(rf"(?:(\w+) )?{self._lead}$", re.IGNORECASE)
        self._pattern = self._pattern_for(())

    def named(self, text: str, look_up: LookUp) -> dict[str, str]:
        """Find each id in a message by its spelling. What can only be meant as one stands for itself, if unknown."""
        candidates = dict(self._candidates(text))
        found = look_up(list(candidates)[:MOST_LOOKED_UP]) if candidates else {}
        meant = [one for one, is_meant in candidates.items() if is_meant and not any(own in one for own in found)]
        return {one: one for one in meant} | dict(found)

    def take(self, text: str, named: Mapping[str, str]) -> tuple[str, list[str]]:
        """The text with a placeholder for each case, and their ids."""
        ids: list[str] = []

        def replace(match: re.Match[str]) -> str:
            code = match["code"]
            if code and code not in named and (code.lower() in self._known or re.match(r"(?i)dm|usd|eur|gbp", code)):
                return code
            listed = [match["first"], *(match["others"] or "").split(", "), match["second"], code]
            ids.extend(named.get(one, one) for one in listed if one)
            return f" {CASE} {match['joint']} {CASE} " if match["second"] else f" {CASE} "

        pattern = self._pattern_for(named) if named else self._pattern
        return pattern.sub(replace, text), list(dict.fromkeys(ids))

    def _pattern_for(self, spellings: Collection[str]) -> re.Pattern[str]:
        spelt = {one: rf"(?-i:(?<!\w){re.escape(one)}(?!\w))|" for one in sorted(spellings, key=len, reverse=True)}
        one = f"(?:{''.join(spelt.values())}{self._shaped})"
        alone = "".join(pattern for spelling, pattern in spelt.items() if not self._is_ordinary(spelling))
        return re.compile(
            rf"{self._lead}(?P<first>{one})"
            rf"(?:(?P<others>(?:, {one}){{0,9}})"
            rf"(?P<joint> (?:and|or|vs\.?|versus|with|to|and not|but not) )#?(?P<second>{one}))?"
            rf"|(?P<code>{alone}{CODE})",
            re.IGNORECASE,
        )

    def _candidates(self, text: str) -> Iterator[tuple[str, bool]]:
        """Yield each stretch that is worth looking up, and whether it can only be meant as an id."""
        chunks = list(CHUNK.finditer(text))
        for at, first in enumerate(chunks):
            noun = self._ends_in_a_noun.search(text[max(0, first.start() - 60) : first.start()])
            if first[0] in FUNCTION_WORDS or (noun is None and self._is_word(first[0]) and not first[0].isupper()):
                continue
            is_introduced = noun is not None and (noun[1] or "").lower() not in DETERMINERS
            for last in chunks[at : at + MOST_CHUNKS]:
                stretch = text[first.start() : last.end()]
                if re.search(r"[,;?!\n]", stretch) or NUMBER.fullmatch(stretch):
                    continue
                if noun or not self._is_ordinary(stretch):
                    is_code = bool(IN_CAPITALS.fullmatch(stretch)) and not text.isupper()
                    is_strange = last is first and stretch.isalpha() and not self._is_word(stretch)
                    yield stretch, is_introduced and (is_code or is_strange) and not self._is_ordinary(stretch)

    def _is_ordinary(self, stretch: str) -> bool:
        """Whether it reads as words or as a number, so that only a noun such as "application" makes it an id."""
        return bool(NUMBER.fullmatch(stretch)) or all(map(self._is_word, stretch.split()))

    def _is_word(self, chunk: str) -> bool:
        word = chunk.lower().replace("’", "'").partition("'")[0]
        return word.isalpha() and (len(word) < 4 or self._speller.is_word(self._speller.mended(word)))
