"""An act in the light of the conversation: what a fragment asks, what a "no" turns down, and who is asking."""

from dataclasses import replace

from actions.dialogue.situation import Situation
from actions.requests.reading import LIMITS, Act
from actions.resolver import groups, guard
from actions.systems.describing.description import AnswerDescription

OF_A_NAMED_CASE = {"how_it_works": "why", "ask_data": "decision", "how_reliable": "mistakes", "score": "decision"}
OF_ONES_OWN_CASE = {"mistakes": "how_reliable", "interactions": "why", "fairness": "feature_effect"}
"""What an analyst's question comes to when an applicant asks it."""
TURNING_TO_A_CASE = ("same_again", "set_context", "decision")
BOUNDING = ("limit_changes", "what_to_change", "correction", "fact")
"""Where its roles are those of a limit, these come to the same."""
FREEING = ("limit_changes", "lift_limit")
ON_AN_OPTION = ("about_advice", "recap", "simpler", "define", "more_detail")
A_NOD = ("affirm", "thanks", "chat")
ASKED_AGAIN = ("define", "show_case", "what_to_change", "what_if")
BEYOND_THE_MODEL = ("out_of_scope", "who_decided", "what_next", "how_review", "how_erasure", "help", "reapply", "talk")


def in_context(act: Act, situation: Situation) -> Act:
    if "many" in act.tags and act.label in groups.FOR_MANY and groups.is_about_many(act, situation):
        act = act.with_joined([one for one, asks in groups.FOR_MANY.items() if asks == groups.FOR_MANY[act.label]])
    if act.cases and act.label in TURNING_TO_A_CASE:
        act = act.with_joined(TURNING_TO_A_CASE)
    if act.label == "set_requirements" and "method" in act.choices:
        act = act.with_joined(("set_requirements", "set_context", "other_format", "out_of_scope"))
    if act.label in A_NOD and situation.state.awaiting == "nothing":
        act = act.with_joined(A_NOD)
    if act.label in BOUNDING[:2] and any(one.role in LIMITS and one.role != "free" for one in act.grounded):
        act = act.with_joined(BOUNDING)
    if act.label in FREEING and {one.role for one in act.grounded} == {"free"}:
        act = act.with_joined(FREEING)
    if act.options and act.label in ON_AN_OPTION:
        act = act.with_joined(ON_AN_OPTION)
    state, label = situation.state, _label(act, situation)
    if label == "deny" and state.discussed.has_just_sent and len(act.text.split()) > 1:  # it may take the request back
        return replace(act, label="withdraw", ranking={"withdraw": guard.WORTH_ASKING})
    if label == act.label:
        return act
    ranking = {**act.ranking, act.label: 0, label: guard.confidence(act)}
    return replace(act, label=label, ranking=ranking, tags=act.tags | {act.label} & {"fairness"})


def _label(act: Act, situation: Situation) -> str:
    label, state = act.label, situation.state
    if label == "fact" and act.mentions and all(one.role == "name" for one in act.mentions) and not state.awaited.form:
        label = "same_again" if len(act.text.split()) <= 3 else label
    if label == "same_again" and act.cases:
        return state.discussed.topic if state.discussed.topic in ("why", "what_to_change", "show_case") else "decision"
    if label == "same_again" and not state.discussed.asked_of_many:
        is_new = any(one.is_number or (one.role == "set" and one.value is not None) for one in act.mentions)
        return (
            "what_if" if is_new else state.discussed.topic if state.discussed.topic in ASKED_AGAIN else "feature_effect"
        )
    if act.cases and label in (*OF_A_NAMED_CASE, "decision"):
        if "truth" in act.tags or act.truth:
            return "mistakes"  # which tells how it really turned out
        return "show_case" if "rows" in act.tags else OF_A_NAMED_CASE.get(label, label)
    if act.options and label in ON_AN_OPTION:
        return "about_advice"
    if label == "ask_operator" and state.person.under_review and not (act.tags or operators_answer(act, situation)):
        return "how_review" if act.ranking.get("how_review", 0) >= guard.WORTH_SUGGESTING else label
    if label == "ask_operator" and "applying_again" in act.tags and situation.point:
        return label if operators_answer(act, situation) else "reapply"  # the model has a part of the answer
    if label == "ask_data" and state.person.access == "case" and act.mentions and "many" not in act.tags:
        return "what_if" if all(one.role in groups.CHANGING for one in act.mentions) else label
    if label == "why" and "many" in act.tags and state.person.access == "case":
        return "how_it_works"
    if label in OF_ONES_OWN_CASE and state.person.access == "case":
        return OF_ONES_OWN_CASE[label]
    if label == "deny" and state.awaiting == "nothing" and situation.follows_advice and len(act.text.split()) == 1:
        return "limit_changes"
    return label


def operators_answer(act: Act, situation: Situation) -> AnswerDescription | None:
    kind = "beyond the model" if act.label in BEYOND_THE_MODEL else "any" if guard.is_sure(act) else "unsure"
    needed = guard.OPERATORS_ANSWER.get(act.label, guard.OPERATORS_ANSWER[kind])
    nearest = max(act.likeness, default=0)
    return situation.answers[act.likeness.index(nearest)] if nearest >= needed else None
