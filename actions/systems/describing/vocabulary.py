"""A system's words in one language: its description, the terms for its features, and a regressor's bands."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

import pandas as pd

from actions.languages.folders import ENGLISH
from actions.languages.language import Language, language_of
from actions.systems.describing.description import Description, Translation
from actions.systems.describing.terms import Term, rule_terms
from actions.systems.describing.translations import translated_description, translated_term
from actions.systems.models.bands import Bands
from explain_engine import cached_property


@dataclass(frozen=True, eq=False)
class Vocabulary:
    description: Description
    terms: dict[str, Term]
    bands: Bands | None
    """None unless the model is a regressor."""
    rules: Callable[[], dict[str, Term]]
    """Gives the terms for the quantities of the description's rules, which takes a pass over the table."""
    language: Language = field(default=language_of(ENGLISH))
    translation: Translation = field(default_factory=Translation)

    @classmethod
    def of(
        cls, description: Description, terms: dict[str, Term], bands: Bands | None, cases: pd.DataFrame
    ) -> "Vocabulary":
        return cls(description, terms, bands, partial(rule_terms, description, cases))

    @cached_property
    def terms_and_rules(self) -> dict[str, Term]:
        return self.terms | self.rules()

    def translated(self, tag: str, own: Translation) -> "Vocabulary":
        language = language_of(tag)
        description = translated_description(self.description, language.code, own)
        named = {name: translated_term(term, own, language) for name, term in self.terms_and_rules.items()}
        terms = {name: named[name] for name in self.terms}
        return Vocabulary(description, terms, self.bands and Bands(description, tag), lambda: named, language, own)
