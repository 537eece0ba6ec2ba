"""Any explanation as a message, with its caveats and the steps that could follow it."""

from actions.replies.advice import advice_message
from actions.replies.curves import curves_message
from actions.replies.experts import gradient_message, interactions_message, rule_set_message
from actions.replies.message import Button, Message
from actions.replies.reasons import reasons_message
from actions.replies.renderer import ReplyRenderer
from actions.replies.rules import rule_message, tree_message
from actions.replies.words import removal_message, words_message
from actions.requests.reading import Mention, Reading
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


def explanation_message(explanation: Explanation, renderer: ReplyRenderer) -> Message:
    message = _body(explanation, renderer)
    caveats = renderer.text(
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
    return Message(text=text, chart=message.chart, buttons=next_steps(explanation, renderer))


def next_steps(explanation: Explanation, renderer: ReplyRenderer) -> list[Button]:
    if isinstance(explanation, Counterfactuals):
        refusals = [
            renderer.button(
                "limit_changes",
                "cannot_change",
                Reading(mentions=[Mention(features=[name], stance="fixed")]),
                name=renderer.label(name),
            )
            for name in explanation.features[:2]
            if not renderer.system.is_favourable(explanation.decision)
        ]
        return [*refusals, renderer.button("why"), renderer.button("contest")]
    steps = ["simpler"] * (explanation.size > 1) + ["more_detail", "other_format"]
    if explanation.options.point is not None:
        steps = ["what_to_change", *steps, *["give_case"] * renderer.system.textual]
        steps.append("contest" if renderer.lay else "show_requirements")
    else:
        steps.append("why" if renderer.case else "help")
    return [renderer.button(step) for step in steps]


def _body(explanation: Explanation, renderer: ReplyRenderer) -> Message:
    match explanation:
        case LocalModel() if "rough" in explanation.notes:
            return Message(text=renderer.text("experts.poor_fit", fit=explanation.quality["fit"]))
        case RuleSet():
            return rule_set_message(explanation, renderer)
        case Interactions():
            return interactions_message(explanation, renderer)
        case Gradient():
            return gradient_message(explanation, renderer)
        case Importance() if renderer.system.textual:
            return words_message(explanation, renderer)
        case Counterfactuals() if renderer.system.textual:
            return removal_message(explanation, renderer)
        case Importance():
            return reasons_message(explanation, renderer)
        case Counterfactuals():
            return advice_message(explanation, renderer)
        case Rule():
            return rule_message(explanation, renderer)
        case Tree():
            return tree_message(explanation, renderer)
        case Dependence():
            return curves_message(explanation, renderer)
    raise TypeError(f"There is no wording for the format {explanation.format}.")
