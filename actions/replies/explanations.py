"""Any explanation as a message, with its caveats and the steps that could follow it."""

from actions.reading import Mention, Reading
from actions.replies.advice import advice_message
from actions.replies.curves import curves_message
from actions.replies.experts import gradient_message, interactions_message, rule_set_message
from actions.replies.message import Button, Message
from actions.replies.reasons import reasons_message
from actions.replies.rules import rule_message, tree_message
from actions.replies.voice import Voice
from actions.replies.words import removal_message, words_message
from explain_engine import Explanation
from explain_engine.results.counterfactuals import Counterfactuals
from explain_engine.results.dependence import Dependence
from explain_engine.results.gradient import Gradient
from explain_engine.results.importance import Importance
from explain_engine.results.interactions import Interactions
from explain_engine.results.local_model import LocalModel
from explain_engine.results.rule import Rule
from explain_engine.results.rule_set import RuleSet
from explain_engine.results.tree import Tree


def explanation_message(explanation: Explanation, voice: Voice) -> Message:
    message = _body(explanation, voice)
    caveats = voice.text(
        "explanation.caveats",
        unmet=explanation.unmet,
        notes=explanation.notes,
        format=explanation.format,
        method=explanation.method,
        realism=explanation.options.realism,
        generality=explanation.quality.get("generality"),
        fit=explanation.quality.get("fit"),
    )
    text = f"{message.text}\n\n{caveats}".strip()
    return Message(text=text, chart=message.chart, buttons=next_steps(explanation, voice))


def next_steps(explanation: Explanation, voice: Voice) -> list[Button]:
    if isinstance(explanation, Counterfactuals):
        refusals = [
            voice.button(
                "limit_changes",
                "cannot_change",
                Reading(mentions=[Mention(features=[name], stance="fixed")]),
                name=voice.label(name),
            )
            for name in explanation.features[:2]
            if not voice.system.is_favourable(explanation.decision)
        ]
        return [*refusals, voice.button("why"), voice.button("contest")]
    steps = ["simpler"] * (explanation.size > 1) + ["more_detail", "other_format"]
    if explanation.options.point is not None:
        steps = ["what_to_change", *steps, *["give_case"] * voice.system.textual]
        steps.append("contest" if voice.lay else "show_requirements")
    else:
        steps.append("why" if voice.case else "help")
    return [voice.button(step) for step in steps]


def _body(explanation: Explanation, voice: Voice) -> Message:
    match explanation:
        case LocalModel() if "rough" in explanation.notes:
            return Message(text=voice.text("experts.poor_fit", fit=explanation.quality["fit"]))
        case RuleSet():
            return rule_set_message(explanation, voice)
        case Interactions():
            return interactions_message(explanation, voice)
        case Gradient():
            return gradient_message(explanation, voice)
        case Importance() if voice.system.textual:
            return words_message(explanation, voice)
        case Counterfactuals() if voice.system.textual:
            return removal_message(explanation, voice)
        case Importance():
            return reasons_message(explanation, voice)
        case Counterfactuals():
            return advice_message(explanation, voice)
        case Rule():
            return rule_message(explanation, voice)
        case Tree():
            return tree_message(explanation, voice)
        case Dependence():
            return curves_message(explanation, voice)
    raise TypeError(f"There is no wording for the format {explanation.format}.")
