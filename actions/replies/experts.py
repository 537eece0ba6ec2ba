"""The formats that only one method gives, for an expert who has named it."""

from actions.replies.conditions import condition_text
from actions.replies.message import Message
from actions.replies.templates import listed
from actions.replies.voice import Voice
from explain_engine.results.gradient import Gradient
from explain_engine.results.interactions import Interactions
from explain_engine.results.rule_set import RuleSet


def rule_set_message(rules: RuleSet, voice: Voice) -> Message:
    lines = [
        voice.text(
            "rules.path",
            conditions=[condition_text(one, voice, " ") for one in (rule.among, *rule.conditions)],
            verdict=voice.text("phrases.often", share=rule.precision, outcome=voice.system.outcome(rule.decision)),
        )
        for rule in sorted(rules.rules, key=lambda rule: -rule.precision)
    ]
    default, fidelity = voice.system.outcome(rules.default), rules.quality["fidelity"]
    return Message(text=voice.text("experts.rule_set", lines=lines, default=default, fidelity=fidelity))


def interactions_message(found: Interactions, voice: Voice) -> Message:
    groups = [(listed(map(voice.label, one.features)), len(one.features), one.strength) for one in found.groups]
    return Message(text=voice.text("experts.interactions", groups=groups, measure=found.measure))


def gradient_message(gradient: Gradient, voice: Voice) -> Message:
    slopes = [
        (
            voice.label(one.feature),
            None if one.per_unit is not None else voice.quoted(one.feature, one.toward),
            one.weight,
        )
        for one in gradient.slopes
    ]
    return Message(text=voice.text("experts.gradient", slopes=slopes, outcome=voice.system.outcome(gradient.decision)))
