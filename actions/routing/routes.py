"""Which handler each of Rasa's actions runs, and what it cannot do without."""

from dataclasses import dataclass
from typing import Literal

from actions.dialogue.turn import Handler, Turn
from actions.handlers import (
    additions,
    context,
    details,
    distress,
    doubts,
    features,
    languages,
    limits,
    mailing,
    margins,
    opening,
    reasons,
    refinement,
    requirements,
    review,
    sent_requests,
    talk,
    texts,
    undoing,
    writing,
)
from actions.handlers.comparison import compare
from actions.handlers.feedback import feedback
from actions.handlers.follow_ups.about_advice import about_advice, about_removals
from actions.handlers.follow_ups.about_model import about_model
from actions.handlers.follow_ups.evidence import evidence
from actions.handlers.follow_ups.reapply import judge_again, reapply
from actions.handlers.follow_ups.score import score
from actions.handlers.follow_ups.strengths import strengths
from actions.handlers.groups import errors, fairness, figures
from actions.handlers.groups import reasons as group_reasons
from actions.handlers.my_data import my_data
from actions.handlers.reliability import how_reliable
from actions.handlers.second_application import since_last
from actions.handlers.what_if import what_if


@dataclass(frozen=True)
class Route:
    handler: Handler
    needs: Literal["system", "case"] | None = None
    on_texts: Handler | None = None
    """Takes the handler's place on a system that decides on texts."""
    on_many: Handler | None = None
    """Likewise for a question about a group or everyone."""
    looks_forward: bool = False
    """Whether the version in use answers it, and not the one that decided."""


def _decision(turn: Turn) -> None:
    margins.margin(turn) if turn.request.variant == "margin" else reasons.decision(turn)


def _out_of_scope(turn: Turn) -> None:
    if turn.request.variant == "language":
        languages.offer_language(turn)
    elif not ("documents" in turn.request.choices and additions.mention(turn)):
        talk.out_of_scope(turn)
        additions.mention(turn)


def _accept_proposal(turn: Turn) -> None:
    assert turn.state.awaited.proposal is not None  # Rasa's rules choose this action only then
    turn.follow_with(turn.state.awaited.proposal)
    turn.state.awaited.proposal = None


ROUTES = {
    "action_open": Route(opening.greet),
    "action_decision": Route(_decision, "case", texts.decision),
    "action_why": Route(reasons.why, "case", on_many=group_reasons.top_features),
    "action_how_it_works": Route(reasons.how_it_works, "system"),
    "action_feature_effect": Route(features.feature_effect, "system", texts.word_effect, group_reasons.feature_effect),
    "action_what_if": Route(what_if, "case", texts.without_words, figures.figures, looks_forward=True),
    "action_what_to_change": Route(
        limits.what_to_change, "case", texts.advise, group_reasons.common_advice, looks_forward=True
    ),
    "action_limit_changes": Route(limits.limit_changes, "case", texts.keep_words, looks_forward=True),
    "action_compare": Route(compare, "case", texts.no_comparison),
    "action_ask_data": Route(figures.figures, "system"),
    "action_mistakes": Route(errors.was_it_right, "case", on_many=errors.mistakes),
    "action_interactions": Route(group_reasons.interactions, "system", reasons.how_it_works),
    "action_fairness": Route(fairness.compare_groups, "system"),
    "action_give_case": Route(details.give_case, "system", texts.give_text),
    "action_show_case": Route(details.show_case, "case", texts.show_text),
    "action_define": Route(features.define, "system"),
    "action_how_reliable": Route(how_reliable, "system", on_many=errors.accuracy),
    "action_refine": Route(refinement.refine, "system"),
    "action_explain_first": Route(refinement.explain_first, "system"),
    "action_show_requirements": Route(requirements.show_requirements, "system"),
    "action_set_requirements": Route(requirements.set_requirements, "system"),
    "action_go_back": Route(undoing.go_back, "system"),
    "action_in_writing": Route(writing.in_writing, "case"),
    "action_download": Route(writing.download),
    "action_set_context": Route(opening.set_context),
    "action_set_language": Route(languages.set_language),
    "action_start_over": Route(opening.start_over),
    "action_comfort": Route(distress.comfort),
    "action_help": Route(talk.help),
    "action_operator_answer": Route(talk.operator_answer),
    "action_small_talk": Route(talk.small_talk),
    "action_acknowledge": Route(talk.acknowledge),
    "action_accept_proposal": Route(_accept_proposal),
    "action_out_of_scope": Route(_out_of_scope),
    "action_strengths": Route(strengths, "case"),
    "action_evidence": Route(evidence, "system"),
    "action_score": Route(score, "case"),
    "action_about_advice": Route(about_advice, "case", about_removals, looks_forward=True),
    "action_about_model": Route(about_model, "system"),
    "action_reapply": Route(reapply, "case", judge_again, looks_forward=True),
    "action_since_last": Route(since_last, "case"),
    "action_my_data": Route(my_data),
    "action_feedback": Route(feedback),
    "action_notify_me": Route(mailing.notify_me),
    "action_unclear": Route(doubts.unclear),
    "action_answer_context": Route(context.take_answer),
    "action_skip_context": Route(context.skip_question),
    "action_repeat_context": Route(context.ask_again),
    "action_take_detail": Route(details.take_detail),
    "action_skip_detail": Route(details.skip_detail),
    "action_repeat_detail": Route(details.ask_again),
    "action_contest": Route(review.contest),
    "action_add_to_dispute": Route(review.add_to_dispute),
    "action_add_nothing": Route(review.add_nothing),
    "action_send_review": Route(review.send),
    "action_cancel_review": Route(review.cancel),
    "action_review_status": Route(sent_requests.review_status),
    "action_erase_me": Route(sent_requests.erase_me),
}

FORMS: dict[str, Handler] = {context.FORM: context.ask, details.FORM: details.ask, review.FORM: review.ask}
"""What asks each form's next question."""
