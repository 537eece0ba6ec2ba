"""Words that were added to a description also serve the cases of its earlier versions: they change no decision."""

from collections.abc import Mapping
from dataclasses import replace

from actions.systems.describing.description import Description, FeatureDescription
from actions.systems.describing.terms import Term


def with_newer_words(
    description: Description, terms: Mapping[str, Term], current: Description
) -> tuple[Description, dict[str, Term]]:
    """Give an earlier version's description and terms every word that the current one has for the same things."""
    newer = current.features | {
        rule.expression: FeatureDescription(label=rule.label, words=rule.words) for rule in current.rules
    }
    outcomes = {
        name: one.model_copy(update={"words": _joined(one.words, current.outcomes.get(name, one).words)})
        for name, one in description.outcomes.items()
    }
    reworded = {name: _reworded(term, newer.get(name, term.described)) for name, term in terms.items()}
    return description.model_copy(update={"outcomes": outcomes}), reworded


def _reworded(term: Term, newer: FeatureDescription) -> Term:
    own = term.described
    label = [newer.label] if newer.label and newer.label != own.label else []
    level_words = {
        level: _joined(own.level_words.get(level, []), newer.level_words.get(level, []))
        for level in own.level_words | newer.level_words
    }
    update = {"words": _joined(own.words, [*newer.words, *label]), "level_words": level_words}
    return replace(term, described=own.model_copy(update=update))


def _joined(first: list[str], second: list[str]) -> list[str]:
    return list(dict.fromkeys([*first, *second]))
