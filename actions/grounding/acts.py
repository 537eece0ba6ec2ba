"""From a parsed act to one whose spans are the system's own features, values, outcomes and cases."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, replace

from actions.dialogue.situation import Situation
from actions.grounding.amounts import numbers_in
from actions.grounding.choices import choices_in
from actions.grounding.lexicon import A_PART, Lexicon
from actions.grounding.mentions import MentionFinder
from actions.grounding.rivals import settled
from actions.grounding.roles import in_its_act
from actions.grounding.spans import NO_ROLE, with_whole_names, with_whole_values
from actions.languages.words import Words, bare, tokens
from actions.requests.reading import Act, Mention, Parse, ParsedAct, Span
from explain_engine import words as words_of_a_text

LookUp = Callable[[Collection[str]], Mapping[str, str]]
"""From spellings to the ids of the cases that they name. Those that name none are left out."""

OUTCOMES = {"good": True, "bad": False, "aim": None}
TRUTHS = {"truly_good": True, "truly_bad": False}
NO_DETAILS = (*OUTCOMES, *TRUTHS, "case", "option", "top", "or", "none")
NUMBER = re.compile(r"[$£€]?\d(?:[\w.,'’/:-]*\w)?%?")
CODE = re.compile(r"(?<![\w@./-])(?:[A-Z]{2,} \d+\b|(?=[A-Z]{2}|[^\W\d]+[\d@./-]\w|\d+(?:[^\W\d]|[/-]))\w[\w@./-]*\w)")
"""What may be an id even where the parser has marked none, since it is neither a word nor a number."""
LIST_MARK = re.compile(r"(?:^|(?<=\s))\(?\d[.)](?=\s)")
QUOTED = re.compile(r"""(?<!\w)["“„«'‘]([^"“”»'’]{1,40})["“”»'’](?!\w)""")
SHORT_ANSWER, FEW = 6, 5
QUOTING = ("compare", "puzzled", "evidence", "feature_effect", "define")
"""The acts in which a detail may be named by its value. One of `FEW` or less is too common to tell."""
NO_CHOICES = ("affirm", "deny", "skip", "why", "what_to_change", "contest", "thanks", "bye")
OVERLOOKED = {"what_if": "set", "limit_changes": "refuse"}
OVERLOOKED |= dict.fromkeys(("feature_effect", "same_again", "define", "how_much", "show_case"), "name")
"""The acts that are about a detail, each with the role that it is likeliest to have."""


def has_details(act: ParsedAct) -> bool:
    return any(span.role not in NO_DETAILS for span in act.spans)


@dataclass(frozen=True)
class Grounding:
    text: str
    words: Words
    lexicon: Lexicon | None
    """None until a system is chosen."""
    situation: Situation
    look_up: LookUp

    def acts(self, parse: Parse) -> list[Act]:
        fits = [
            self.lexicon.by_words(self._said(span))
            for act in parse.acts
            for span in act.spans
            if self.lexicon and span.role not in NO_DETAILS and not NUMBER.search(self._said(span))
        ]
        named = {sense.feature for own in fits for sense, fit in own.items() if fit == max(own.values()) >= A_PART}
        named |= {*self.lexicon.topics(self.text)} if self.lexicon and self.situation.point else set()
        named |= {one.feature or "" for one in self._own_values(self.text)}
        acts, spoken_of = [], self.situation.state.discussed.features
        for parsed in parse.acts:
            acts.append(act := self._act(parsed, named, spoken_of))
            spoken_of = act.features or (self.lexicon.topics(act.text) if self.lexicon else []) or spoken_of
        return acts

    def _act(self, parsed: ParsedAct, named: set[str], spoken_of: list[str]) -> Act:
        label, text, state = next(iter(parsed.ranking)), self.text[parsed.start : parsed.end], self.situation.state
        spans = [self._if_a_detail(in_its_act(one, label, self._said(one))) for one in parsed.spans]
        has_dates, within = (
            any(one.described.date for one in self.situation.terms.values()),
            range(parsed.start, parsed.end),
        )
        cases, spans = self._cases(parsed, with_whole_values(spans, self.text, within, self.words, has_dates=has_dates))
        spans = with_whole_names(spans, self.text, self.lexicon) if self.lexicon else spans
        is_an_answer = state.awaiting == "detail" or (state.awaited.offered and label not in NO_CHOICES)
        if is_an_answer and not spans and len(text.split()) <= SHORT_ANSWER:
            spans = [Span(start=parsed.start, end=parsed.start + len(text.rstrip(".!")), ranking={"set": 1})]
        if label in OVERLOOKED and self.situation.text is not None:
            found = QUOTED.finditer(self.text, parsed.start, parsed.end)
            quoted = [one for one in found if not any(one.start() <= own.start < one.end() for own in spans)]
            spans += [Span(start=one.start(1), end=one.end(1), ranking={OVERLOOKED[label]: 1}) for one in quoted]
        elif label in OVERLOOKED and all(span.role in NO_DETAILS for span in spans) and not parsed.tags:
            spans += self._overlooked(parsed, spans, OVERLOOKED[label])
        choices = choices_in(text, label, self.words)
        choices |= choices_in(text, "set_context", self.words) if state.awaiting == "context" else {}
        counts = [one for span in spans if span.role == "top" for one in numbers_in(self._said(span), self.words)]
        aimed = [(self._said(span), span.role) for span in spans if span.role in OUTCOMES]
        aims = [aim for one in aimed if self.lexicon and (aim := self.lexicon.aim(*one)) is not None]
        if not (aims or aimed[1:]) and self.lexicon and label in ("what_to_change", "how_much"):
            aims = [*filter(None, [self.lexicon.outcome_in(text)])]
        mentions = [*settled(list(self._mentions(spans, named, parsed.start, spoken_of)), self.situation)]
        if label in QUOTING and all(not one.feature and NUMBER.search(one.words) for one in mentions):
            mentions = self._own_values(text) or mentions
        return Act(
            label,
            text,
            parsed.ranking,
            frozenset(parsed.tags),
            tuple(mentions),
            tuple(cases),
            tuple(place for span in spans if span.role == "option" for place in self._places(span)),
            self._outcome(spans, OUTCOMES),
            self._outcome(spans, TRUTHS),
            choices | ({"count": round(counts[0])} if counts else {}) | ({"aim": aims[0]} if aims else {}),
            tuple(one for one in self._loose(parsed, spans) if one not in cases and "metrics" not in choices),
            tuple(spoken_of),
        )

    def _said(self, span: Span) -> str:
        return self.text[span.start : span.end]

    def _own_values(self, text: str) -> list[Mention]:
        """In "is 22 a lot?" the number names the one detail that has this value."""
        terms, found = self.situation.terms, []
        for said in NUMBER.findall(text):
            numbers = [one for one in numbers_in(said, self.words)[:1] if one > FEW and not said[-1].isalpha()]
            own = [name for name, one in self.situation.point.items() if one in numbers and name in terms]
            found += [Mention("name", said, own[0])] if len(own) == 1 else []
        return found

    def _if_a_detail(self, span: Span) -> Span:
        """To the parser, "diabetes" or a stray "the" may be a detail. The description shows what is predicted."""
        said = self._said(span)
        if not self.lexicon or span.role in NO_DETAILS or self.situation.text is not None:
            return span
        if self.lexicon.is_only_an_outcome(said):
            return span.model_copy(update={"ranking": {"aim": 1}})
        is_empty = all(bare(one) in self.words.lists["small"] for one in tokens(said)) and span.name is None
        is_empty &= not self.lexicon.points_back(span)
        return span.model_copy(update=NO_ROLE) if is_empty and not self.lexicon.has_phrase(said) else span

    def _cases(self, parsed: ParsedAct, spans: list[Span]) -> tuple[list[str], list[Span]]:
        """The ids, and the spans with those that turn out to be ids marked so. An id is never a part of a code."""
        codes = list(CODE.finditer(self.text, parsed.start, parsed.end))
        marked = [one for one in spans if one.role == "case"]
        run = [self.text[marked[0].start : marked[-1].end]] if marked[1:] else []  # one id, typed with spaces
        typed = [*(self._said(one).lstrip("#") for one in marked), *(code[0] for code in codes), *run]
        known = self.look_up(typed) if typed else {}
        if run and run[0] in known and re.fullmatch(r"[^\W\d]+(?: \d+)+", run[0]):
            return [known[run[0]]], spans
        for code in codes:
            inside = [one for one in spans if one.overlaps(*code.span())]
            parts = [self._said(one) for one in inside if one.role == "case"]
            if code[0] in known or (parts and not (" " in code[0] and parts[-1] in known)):
                spans = [one.model_copy(update=NO_ROLE) if one in inside else one for one in spans]
                spans.append(Span(start=code.start(), end=code.end(), ranking={"case": 1}))
        ids = (self._said(span).lstrip("#") for span in sorted(spans, key=lambda one: one.start) if span.role == "case")
        return list(dict.fromkeys(known.get(one, one) for one in ids)), spans

    def _mentions(self, spans: list[Span], named: set[str], start: int, spoken_of: list[str]) -> Iterator[Mention]:
        tied, follows_or = {span.name for span in spans if span.role not in NO_DETAILS}, False
        for at, span in enumerate(spans):
            follows_or |= span.role == "or"
            if span.role in NO_DETAILS or at in tied or self._is_no_value(span, spans):
                continue
            points_back = self.lexicon is not None and self.lexicon.points_back(span)
            if self.situation.text is not None:
                yield from () if points_back else self._words_of_the_text(span)
            elif self.lexicon:
                before = self.lexicon.topics(self.text[start : span.start])[-1:] if points_back else []
                finder = MentionFinder(self.lexicon, self.situation, self.text, spans, named, before or spoken_of)
                mention = finder.mention(at)
                if points_back and not mention.feature and sum(one.role not in NO_DETAILS for one in spans) == 1:
                    continue  # a bare "that" is the advice or the what-if as a whole
                yield from (
                    replace(one, follows_or=follows_or and not end) for end, one in enumerate(self._ends(mention))
                )
            follows_or = False

    def _is_no_value(self, span: Span, spans: list[Span]) -> bool:
        """A unit alone is a stray part of an amount, and beside another value a bare "one" is a pronoun."""
        said, is_beside = self._said(span).lower(), sum(one.role == span.role for one in spans) > 1
        if self.words.stem(said) in self.words.units:
            return span.role == "set" or is_beside
        return is_beside and span.name is None and said in self.words.lists["one"]

    def _ends(self, mention: Mention) -> list[Mention]:
        """ "Their forties" and "six figures" are ranges."""
        if not (mention.feature and isinstance(mention.value, int)):
            return [mention]
        if mention.role == "ge" and self.words.has("decades", mention.words):
            return [mention, replace(mention, role="lt", value=mention.value + 10)]
        return [
            replace(mention, role="ge")
            if mention.role == "eq" and self.words.has("figures", mention.words)
            else mention
        ]

    def _overlooked(self, parsed: ParsedAct, spans: list[Span], role: str) -> list[Span]:
        """The parser does not know the description's words. Where it found no detail, the longest of them is one."""
        words = list(re.compile(r"\w+").finditer(self.text, parsed.start, parsed.end))
        if self.lexicon is None:
            return []
        for first, last in (pair for length in (2, 1, 0) for pair in zip(words, words[length:], strict=False)):
            is_free = not any(span.overlaps(first.start(), last.end()) for span in spans)
            if is_free and self.lexicon.has_phrase(self.text[first.start() : last.end()]):
                return [Span(start=first.start(), end=last.end(), ranking={role: 1})]
        return []

    def _words_of_the_text(self, span: Span) -> Iterator[Mention]:
        """Each as the case's text first spells it."""
        text = self.situation.text or ""
        spelt = {key: text[start:end] for key, start, end in reversed(words_of_a_text(text))}
        for key, *_ in words_of_a_text(self._said(span)):
            yield from [Mention(span.role, key, spelt.get(key))] if key.isalnum() else []

    def _places(self, span: Span) -> list[int]:
        is_last = any(self.words.stem(word) in self.words.stems(self._said(span)) for word in self.words.lists["last"])
        return [-1] if is_last else [round(one) for one in numbers_in(self._said(span), self.words)[:1]]

    def _outcome(self, spans: list[Span], roles: Mapping[str, bool | None]) -> str | None:
        lexicon, own = self.lexicon, [span for span in spans if span.role in roles]
        return lexicon.outcome(self._said(own[0]), favourable=roles[own[0].role]) if lexicon and own else None

    def _loose(self, parsed: ParsedAct, spans: list[Span]) -> Iterator[str]:
        words = re.compile(r"\w+").finditer(self.text, parsed.start, parsed.end)
        factors = (one for one in words if self.words.factors.get(self.words.stem(one[0])) in (0.5, 2))
        for found in (*NUMBER.finditer(self.text, parsed.start, parsed.end), *factors):
            is_marked = any(span.overlaps(*found.span()) for span in spans if span.role != "none")
            yield from [] if is_marked or LIST_MARK.match(self.text, found.start()) else [found[0]]
