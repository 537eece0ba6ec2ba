"""Which handler answers which intent, and what it cannot do without."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from actions.dialogue.turn import Turn
from actions.handlers import (
    details,
    features,
    limits,
    opening,
    reasons,
    refinement,
    requirements,
    review,
    talk,
    texts,
    writing,
)
from actions.handlers.comparison import compare
from actions.handlers.reliability import how_reliable
from actions.handlers.statistics import ask_data
from actions.handlers.what_if import what_if


@dataclass(frozen=True)
class Route:
    handler: Callable[[Turn], None]
    needs: Literal["system", "case"] | None = None
    reads_features: bool = False


ROUTES = {
    "open": Route(opening.greet),
    "decision": Route(reasons.decision, "case"),
    "why": Route(reasons.why, "case"),
    "how_it_works": Route(reasons.how_it_works, "system"),
    "feature_effect": Route(features.feature_effect, "system", reads_features=True),
    "what_if": Route(what_if, "case", reads_features=True),
    "what_to_change": Route(limits.what_to_change_within, "case", reads_features=True),
    "limit_changes": Route(limits.limit_changes, "case", reads_features=True),
    "compare": Route(compare, "case"),
    "ask_data": Route(ask_data, "system", reads_features=True),
    "give_case": Route(details.give_case, "system", reads_features=True),
    "show_case": Route(details.show_case, "case", reads_features=True),
    "define": Route(features.define, "system", reads_features=True),
    "how_reliable": Route(how_reliable, "system"),
    **dict.fromkeys(
        ("simpler", "more_detail", "more_general", "more_realistic", "other_format"), Route(refinement.refine, "system")
    ),
    "set_context": Route(opening.set_context),
    "show_requirements": Route(requirements.show_requirements, "system"),
    "set_requirements": Route(requirements.set_requirements, "system"),
    "go_back": Route(refinement.go_back, "system"),
    "start_over": Route(opening.start_over),
    "contest": Route(review.contest),
    "in_writing": Route(writing.in_writing, "case"),
    "help": Route(talk.help),
    "small_talk": Route(talk.small_talk),
    **dict.fromkeys(("affirm", "deny", "skip"), Route(talk.acknowledge)),
    "out_of_scope": Route(talk.out_of_scope),
    "unclear": Route(talk.unclear),
}

TEXT_ROUTES = {
    "feature_effect": Route(texts.word_effect, "case"),
    "what_if": Route(texts.without_words, "case"),
    "what_to_change": Route(texts.words_to_remove, "case"),
    "limit_changes": Route(texts.keep_words, "case"),
    "compare": Route(texts.no_comparison, "case"),
    "give_case": Route(texts.ask_for_text, "system"),
    "show_case": Route(texts.show_text, "case"),
}
"""Those that differ on a system that decides on texts."""
