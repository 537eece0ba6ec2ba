"""Finds the feature and the value of each span. Every sign adds to a feature's score, and the best needs a lead."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from actions.dialogue.situation import Situation
from actions.grounding.amounts import MONTHS, Amount, amounts_in, days_in
from actions.grounding.lexicon import A_PART, NOT, SYNONYM, Lexicon, Sense
from actions.grounding.roles import beside_the_advice, confidence_in
from actions.grounding.scales import LOWER_ENDS, UPPER_ENDS, Scale
from actions.grounding.values import OPPOSITES, STEPS, valued
from actions.languages.words import bare, tokens
from actions.requests.reading import LIMITS, Mention, Span

NO_AMOUNTS = ("name", "by", "more", "less", "no_more", "no_less")
RELATED, ALIKE = 0.63, 0.74
"""The cosines from which a phrase is worth asking about, and from which it is taken."""
TELLING = 0.6
"""The length of a meaning from which the words show what an amount is of."""
FOREIGN = 0.3
"""And the cosine below which it is then not of a feature, whatever its unit."""
LEAD, OTHER_WAY, A_LEVEL = 0.11, 0.3, 0.3
WEIGHTS = {
    "same unit": 0.12,
    "advisable": 0.1,
    "unit": 0.3,
    "period": 0.3,
    "size": 0.4,
    "computed": -0.4,
    "discussed": 0.2,
    "nearby": 0.25,
    "advised": 0.5,
    "recorded": 0.6,
    "asked": 2,
}

Scored = tuple[float, Mention]


@dataclass(frozen=True)
class MentionFinder:
    lexicon: Lexicon
    situation: Situation
    text: str
    spans: Sequence[Span]
    """Those of one act."""
    nearby: Collection[str]
    """The features that the message names."""
    spoken_of: Sequence[str]

    def mention(self, at: int) -> Mention:
        span = self.spans[at]
        name = None if span.name is None else self.spans[span.name]
        said = Mention(span.role, self._words(span))
        is_a_phrase = self.lexicon.has_phrase(said.words)
        if self.lexicon.points_back(span) and not (name or is_a_phrase):
            return self._completed(self._pointed_at(said))
        amounts = self._amounts(at) if span.role not in NO_AMOUNTS and (name or not is_a_phrase) else []
        amounts = [one for one in amounts if name or one.unit != "ordinal"]
        named = self._senses(name) if name else []
        said = replace(said, is_number=bool(amounts), confidence=confidence_in(span, is_number=bool(amounts)))
        if name and not named:
            return replace(said, words=self.text[min(name.start, span.start) : max(name.end, span.end)])
        found = [*self._as_answer(said, named)] or [*self._as_amount(said, span, amounts, named)]
        if not found and (is_a_phrase or not amounts):
            found = [*self._as_level(said, span, named)] if name else self._unnamed(said, span)
        sharing = [one.role for one in self.spans if one.name == span.name]
        is_a_second = (
            sharing.count("set") > 1 and amounts and not any(self._is_usual(one, amounts[0]) for _, one in found)
        )
        is_loose = name and amounts and amounts[0].rest
        if name and amounts and (is_a_second or (sharing[1:] and not found)):
            found = [*self._as_amount(said, span, amounts, [])] or found  # the name is another value's
        elif name and is_loose and not (found or self.lexicon.has_phrase(self._words(name))):
            found = [*self._as_amount(said, span, amounts, [])]  # its unit knows better
        if not found and named:
            return replace(said, feature=max(named, key=lambda one: one[0])[1].feature, evidence="clash")
        return beside_the_advice(self._completed(_leader(said, found)), span, self.situation)

    def _is_usual(self, mention: Mention, amount: Amount) -> bool:
        scale = self.lexicon.scales[mention.feature or ""]
        return not scale.term.numeric or mention.is_factor or scale.is_usual(amount, as_a_step=mention.role in STEPS)

    def _pointed_at(self, said: Mention) -> Mention:
        """The detail last spoken of. "With it" is the value that was tried, and "without it" the present one."""
        state = self.situation.state
        values = {"set": state.in_force.scenario, "unset": self.situation.point}.get(said.role, {})
        names = [name for name in self.spoken_of if name in self.lexicon.scales]
        return _leader(said, [(1, replace(said, feature=one, value=values.get(one))) for one in names])

    def _completed(self, mention: Mention) -> Mention:
        """To have a yes-or-no feature is its yes, and to lack something is to have none: "with no savings"."""
        if mention.feature is None:
            return replace(mention, rivals=tuple(map(self._completed, mention.rivals)))
        scale, role, value = self.lexicon.scales[mention.feature], mention.role, mention.value
        state = self.situation.state
        if role == "set" and mention.evidence == "meaning" and not mention.is_number:
            earlier = self.lexicon.key(state.discussed.tried_in.get(mention.feature, ""))
            if mention.feature in state.in_force.scenario and self.lexicon.key(mention.words) & earlier:
                return replace(mention, value=state.in_force.scenario[mention.feature])
        if role == "ne" and value == scale.nothing is not None and NOT in self.lexicon.key(mention.words):
            return replace(mention, role="eq")  # "non-smokers" is negated once
        if value is None and role in ("set", "eq"):
            if role == "eq" and scale.yes is None and scale.nothing is not None:
                return replace(mention, role="ne", value=scale.nothing)
            return replace(mention, value=scale.yes)
        is_lacking = role == "unset" or (role == "ne" and value is None)
        if role == "unset" and value is not None and (better := scale.better_than(value)) is not None:
            return replace(mention, role="set", value=better)
        if (
            is_lacking
            and (not mention.is_number or value == self.situation.point.get(mention.feature))
            and scale.nothing not in (None, value)
        ):
            return replace(mention, role=OPPOSITES[role], value=scale.nothing)
        return mention

    def _words(self, span: Span) -> str:
        return self.text[span.start : span.end]

    def _amounts(self, at: int) -> list[Amount]:
        """The first end of a range has the unit of the second: "2 to 3 years", "5 to 6k"."""
        span, words = self.spans[at], self.lexicon.words
        own = amounts_in(self._words(span), words)
        if span.role in LOWER_ENDS and (ends := [one for one in self.spans[at + 1 : at + 2] if one.role in UPPER_ENDS]):
            for other in amounts_in(self._words(ends[0]), words)[: ends[0].name == span.name]:
                grows = [other.multiplier if one.value * other.multiplier < other.value else 1 for one in own]
                own = [
                    replace(one, value=one.value * by, unit=one.unit or other.unit, per=one.per or other.per)
                    for one, by in zip(own, grows, strict=True)
                ]
        return own

    def _senses(self, span: Span, least: float = RELATED) -> list[Scored]:
        """The features and levels that its words may be, with their scores."""
        fits, cosines = self.lexicon.by_words(self._words(span)), self.lexicon.by_meaning(span)
        for sense in [one for one in fits if one.level is not None and max(fits.values()) < SYNONYM]:
            # From a "divorced man", "married" is a "married man".
            now = self.situation.point.get(sense.feature)
            wholes = (self.lexicon.by_words(f"{self._words(span)} {word}") for word in tokens(str(now)))
            if sense.level != now and any(one.get(sense, 0) >= 1 for one in wholes):
                fits[sense] = SYNONYM
        cosines = (
            {} if NOT in self.lexicon.key(self._words(span)) and max(fits.values(), default=0) >= A_PART else cosines
        )
        found = []
        for sense in fits.keys() | {sense for sense, cosine in cosines.items() if cosine >= least}:
            fit, cosine = fits.get(sense, 0), cosines.get(sense, 0)
            if fit >= SYNONYM or cosine >= least or (fit >= A_PART and (cosine >= 0.35 or not cosines)):
                evidence: Any = "words" if fit else "meaning" if cosine >= ALIKE else "guess"
                if evidence == "guess" and span.role == "name" and self._is_protected(sense.feature):
                    continue  # to an encoder, religion is much like sex, and to ask so would offend
                mention = Mention(span.role, self._words(span), *sense, evidence=evidence)
                cosine += A_LEVEL * (fit >= A_PART and sense.level is not None and span.role != "name")
                context = self._context(sense.feature) * (2 / 3 if span.role in LIMITS else 1 / 3)
                found.append((cosine + (fit if fit >= SYNONYM else fit / 4) + context, mention))
        return sorted(found, key=lambda one: (-one[0], one[1].feature, str(one[1].value)))

    def _is_protected(self, feature: str) -> bool:
        return self.lexicon.scales[feature].term.described.protected

    def _context(self, feature: str) -> float:
        state = self.situation.state
        is_discussed = feature in state.discussed.features or feature in state.awaited.offered
        return WEIGHTS["asked"] * (feature == state.awaited.asking) + WEIGHTS["discussed"] * is_discussed

    def _unnamed(self, said: Mention, span: Span) -> list[Scored]:
        """Words alone. A direction needs an order, and with no word of its own it is of what is under discussion."""
        scales, state = self.lexicon.scales, self.situation.state
        found = [(score, replace(one, confidence=said.confidence)) for score, one in self._senses(span)]
        if state.awaited.asking in scales:
            return [*self._as_answer(said, [(1, replace(said, feature=state.awaited.asking))])] or found
        if said.role not in NO_AMOUNTS[2:]:
            return found
        if found or not (self.lexicon.words.has("under", said.words) or self.lexicon.words.has("over", said.words)):
            return [(score + 0.2 * scales[one.feature or ""].term.ordered, one) for score, one in found]
        return [
            (1, replace(said, feature=name, evidence="meaning")) for name in state.discussed.features if name in scales
        ]

    def _as_answer(self, said: Mention, named: list[Scored]) -> Iterator[Scored]:
        """A yes or a no to what is named: "smoker: no", "home_RENT = 1"."""
        is_yes, is_no = (bare(said.words) in self.lexicon.words.lists[name] for name in ("yes", "no"))
        for score, one in named[:1] if is_yes or is_no else ():
            scale = self.lexicon.scales[one.feature or ""]
            value = (scale.yes if is_yes else scale.nothing) if one.value is None else one.value
            role = OPPOSITES.get(said.role, said.role) if is_no and one.value is not None else said.role
            if value is not None and said.role in ("set", "eq", "ne", "old"):
                yield score, replace(said, feature=one.feature, value=value, role=role, is_number=False)

    def _as_level(self, said: Mention, span: Span, named: list[Scored]) -> Iterator[Scored]:
        """Words that are tied to a name need be less like one of its levels. Failing that, they only name it."""
        literal = self.lexicon.by_meaning(span.model_copy(update={"meaning": []}))
        levels = [
            (score, one)
            for score, one in self._senses(span, RELATED - 0.15)
            if one.value is not None
            and (one.evidence != "guess" or literal.get(Sense(one.feature or "", one.value), 0) >= RELATED - 0.15)
        ]
        for score, name in named:
            term = self.lexicon.scales[name.feature or ""].term
            own = [(fit, one.value) for fit, one in levels if one.feature == name.feature]
            for fit, value in own or [(0, name.value)]:
                yield score + fit, replace(said, feature=term.name, value=value, evidence=name.evidence)

    def _as_amount(self, said: Mention, span: Span, amounts: list[Amount], named: list[Scored]) -> Iterator[Scored]:
        if not amounts:
            return
        lexicon, is_telling = self.lexicon, np.linalg.norm(span.meaning) >= TELLING
        fits, cosines = lexicon.by_words(amounts[0].rest), lexicon.by_meaning(span)
        best = {one.feature: (score, one) for score, one in reversed(named) if score >= named[0][0] - 0.5}
        best_cosine = max(cosines.values(), default=0)
        in_its_unit = [name for name, one in lexicon.scales.items() if one.own_unit and one.has_unit_of(amounts[0])]
        for feature, scale in lexicon.scales.items():
            fit, cosine = fits.get(Sense(feature), 0), cosines.get(Sense(feature), 0)
            score, name = best.get(feature, (cosine + fit, None))
            if named and name is None:
                continue
            if scale.term.described.date and (days := days_in(said.words, scale.term, lexicon.words)):
                yield score + 1, replace(said, feature=feature, value=days)
            for amount in amounts:
                if in_its_unit and feature not in in_its_unit:
                    continue
                if (mention := valued(said, amount, scale, self.situation.point.get(feature))) is None:
                    continue
                signs = self._signs(mention, amount, scale) | {
                    "nearby": feature in self.nearby and cosine >= best_cosine - 0.25
                }
                signs["unit"] += amount.unit == "money" and scale.unit is None and cosine >= ALIKE  # it may be unstated
                is_meant = cosine >= RELATED or any(
                    signs[one] > 0 for one in ("unit", "period", "advised", "recorded", "nearby")
                )
                is_meant |= bool(self._context(feature))
                if amount.per and not (scale.per or name or cosine >= RELATED):
                    continue  # so much a month is no value of what has no period
                is_foreign = is_telling and cosine < FOREIGN and not (signs["advised"] or self._context(feature))
                if name or fit >= A_PART or feature == self.situation.state.awaited.asking:
                    evidence: Any = name.evidence if name else "words"
                    evidence = "meaning" if evidence == "guess" and signs["size"] and said.role != "set" else evidence
                elif signs["unit"] or (not is_foreign and (is_meant or signs["size"])):
                    evidence = "guess" if is_foreign else "meaning" if is_meant else "size"
                else:
                    continue
                total = score + self._context(feature) + sum(WEIGHTS[sign] * one for sign, one in signs.items())
                yield total - OTHER_WAY * amounts.index(amount), replace(mention, evidence=evidence)

    def _signs(self, mention: Mention, amount: Amount, scale: Scale) -> dict[str, float]:
        name, situation, words = scale.term.name, self.situation, self.lexicon.words
        is_absolute = not mention.is_factor and mention.role not in STEPS
        olds = [own for one in self.spans if one.role == "old" for own in amounts_in(self._words(one), words)[:1]]
        recorded = [own.value for one in olds if (own := valued(replace(mention, role="old"), one, scale))]
        return {
            "unit": scale.has_unit_of(amount),
            "same unit": scale.term.numeric and amount.unit is not None and amount.unit == scale.unit,
            "advisable": scale.term.advisable and scale.term.numeric,
            "period": (1 if scale.per else -1) if amount.per else -0.5 * bool(scale.term.made_of),
            "computed": bool(scale.term.made_of) and mention.role == "set",
            "size": scale.term.numeric if mention.is_factor else scale.is_usual(amount, as_a_step=not is_absolute),
            "advised": is_absolute
            and situation.follows_advice
            and any(way.get(name) == mention.value and _is_quoted(amount, scale) for way in situation.advice),
            "recorded": scale.term.numeric and situation.point.get(name) in recorded,
        }


def _is_quoted(amount: Amount, scale: Scale) -> bool:
    """Whether a reply would show this very amount, and not only the band that holds it, or its number as a count."""
    is_alike = amount.unit not in MONTHS or scale.has_unit_of(amount)
    return is_alike and (scale.term.numeric or any(scale.number(amount) in band[:2] for band in scale.bands))


def _leader(said: Mention, found: list[Scored]) -> Mention:
    """The best, if no other feature comes close."""
    ranked = sorted(found, key=lambda one: -one[0])
    close = {one.feature: one for score, one in reversed(ranked) if score >= ranked[0][0] - LEAD}
    if len(close) == 1 and ranked[0][1].evidence != "guess":
        return ranked[0][1]
    is_like_nothing = said.role == "name" and len(close) > 1 and all(one.evidence == "guess" for one in close.values())
    return said if is_like_nothing else replace(said, rivals=tuple(reversed(close.values())))
