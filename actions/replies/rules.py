"""Rules and trees, in words and drawn."""

from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd

from actions.replies.conditions import condition_text
from actions.replies.message import Message
from actions.replies.templates import capital
from actions.replies.voice import Voice
from explain_engine.conditions import Condition
from explain_engine.results.rule import Rule
from explain_engine.results.tree import Leaf, Node, Tree

MOST_LEAVES_SPELT_OUT = 4


def rule_message(rule: Rule, voice: Voice) -> Message:
    named = voice.system.outcome(rule.outcome.label)
    outcome = voice.text("phrases.not", outcome=named) if rule.outcome.negated else named
    conditions = [capital(condition_text(condition, voice)) for condition in rule.conditions]
    verdict = voice.text("phrases.often", share=rule.precision, outcome=outcome)
    text = voice.text(
        "rules.rule" if conditions else "rules.no_rule",
        conditions=conditions,
        verdict=verdict,
        local=rule.options.point is not None,
        real_rows=rule.options.realism == 3,
        precision=rule.precision,
        coverage=rule.coverage,
        common=((voice.system.population.decisions == rule.outcome.label) != rule.outcome.negated).mean(),
        rough="rough" in rule.notes,
    )
    chart = {
        "type": "rule",
        "title": voice.text("rules.rule_title"),
        "conditions": conditions,
        "outcome": capital(verdict),
        "tone": "bad" if rule.outcome.negated else voice.tone(rule.outcome.label),
        "alt": voice.text(
            "rules.path", conditions=[condition_text(one, voice, " ") for one in rule.conditions], verdict=verdict
        ),
    }
    return Message(text=text, chart=chart if conditions else None)


def tree_message(tree: Tree, voice: Voice) -> Message:
    if tree.empty:
        return Message(text=voice.text("rules.no_tree"))
    point = tree.options.point
    assert point is None or isinstance(point, Mapping)
    row = None if point is None else pd.DataFrame([point])
    paths = [
        voice.text(
            "rules.path",
            conditions=[condition_text(condition, voice, " ") for condition in conditions],
            verdict=_verdict(leaf, voice),
            own=row is not None and all(condition.covers(row)[0] for condition in conditions),
        )
        for conditions, leaf in _paths(tree.root, ())
    ]
    text = voice.text(
        "rules.tree",
        paths=paths if tree.size <= MOST_LEAVES_SPELT_OUT else [],
        questions=tree.size - 1,
        labels=[voice.label(name) for name in tree.features],
        local=point is not None,
        exact=not tree.probabilistic,
        fidelity=tree.quality["fidelity"],
        baseline=tree.quality["baseline"],
        exception="exception" in tree.notes,
    )
    drawn = _drawn(tree.root, row, voice)
    return Message(
        text=text,
        chart={"type": "tree", "title": voice.text("rules.tree_title"), "root": drawn, "alt": "\n".join(paths)},
    )


def _verdict(leaf: Leaf, voice: Voice) -> str:
    return voice.text("phrases.often", share=leaf.agreement, outcome=voice.system.outcome(leaf.decision))


def _paths(node: Node, above: tuple[Condition, ...]) -> Iterator[tuple[tuple[Condition, ...], Leaf]]:
    if isinstance(node, Leaf):
        yield above, node
    else:
        yield from _paths(node.yes, (*above, node.condition))
        yield from _paths(node.no, (*above, node.condition.negated()))


def _drawn(node: Node, row: pd.DataFrame | None, voice: Voice) -> dict[str, Any]:
    """`row` is the person's, for as long as their way leads through the node."""
    if isinstance(node, Leaf):
        note = voice.text("rules.leaf_note", share=node.share, agreement=node.agreement)
        return {
            "outcome": capital(_verdict(node, voice)),
            "tone": voice.tone(node.decision),
            "note": note,
            "on_path": row is not None,
        }
    yes = row is not None and bool(node.condition.covers(row)[0])
    return {
        "question": capital(condition_text(node.condition, voice)) + "?",
        "yes": _drawn(node.yes, row if yes else None, voice),
        "no": _drawn(node.no, None if yes else row, voice),
        "on_path": row is not None,
    }
