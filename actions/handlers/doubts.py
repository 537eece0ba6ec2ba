"""The questions that are asked back where a message could not be acted on safely."""

from actions.dialogue.turn import Turn
from actions.dialogue.values import changed_values
from actions.handlers import talk
from actions.replies.limits import limit_text
from actions.requests.request import Question, Request


def unclear(turn: Turn) -> None:
    """Where the parser was torn between readings, the person chooses."""
    renderer, question = turn.renderer, turn.request.question
    guesses = {
        label: one
        for label, one in (question.answers if question else {}).items()
        if renderer.knows(f"buttons.{label}")
    }
    if question and question.kind == "old_button":
        turn.say("doubts.old_button")
    else:
        turn.say("talk.unclear", guesses=len(guesses))
    if not guesses:
        talk.offer_start(turn)
        return
    buttons = [renderer.button(request, label) for label, request in guesses.items()]
    turn.offer(*buttons, *(step for step in ("help", "contest") if step not in guesses))
    if len(guesses) == 1:
        turn.state.awaited.proposal = buttons[0].request


def ask_back(turn: Turn, question: Question) -> None:
    renderer = turn.renderer
    if question.kind == "confirm":
        _confirm(turn, question.answers["yes"])
    elif question.kind == "which_feature":
        _which_feature(turn, question)
    elif question.kind == "which_option":
        turn.say("doubts.which_option", count=question.value)
        turn.offer("what_to_change", "why")
    else:
        _about_a_number(turn, question)
    if "yes" in question.answers and question.kind != "confirm":
        talk.propose(turn, question.answers["yes"], "as_typed")
    elif not turn.messages[-1].buttons:
        turn.offer(renderer.button("show_case") if turn.has_case else "help", "contest")


def offer_correction(turn: Turn, request: Request) -> None:
    """What was told in passing differs from the record, and changes nothing without a yes."""
    renderer, values = turn.renderer, changed_values(request.changes, turn.system.terms, turn.point)
    told = [
        (renderer.owned(name), renderer.quoted(name, turn.point[name]), renderer.quoted(name, value))
        for name, value in values.items()
    ]
    if told:
        turn.say("doubts.told", told=told)
        talk.propose(turn, request, "yes")


def _which_feature(turn: Turn, question: Question) -> None:
    renderer, names = turn.renderer, list(question.answers)
    turn.state.awaited.offered = question.answers
    if len(names) == 1:
        turn.say("doubts.this_feature", words=question.words[0], name=renderer.owned(names[0]))
        talk.propose(turn, question.answers[names[0]], "yes")
        return
    turn.say("features.ambiguous", words=question.words[0])
    turn.offer(*(renderer.button(one, "choice", name=renderer.label(name)) for name, one in question.answers.items()))


def _about_a_number(turn: Turn, question: Question) -> None:
    """The next message may be the number alone, so its feature stays the one under discussion."""
    renderer, term = turn.renderer, turn.system.terms_and_rules[question.feature or ""]
    if question.kind == "impossible":
        span = [term.show(end) for end in term.span or ()]
        turn.say("case.impossible", label=term.label, value=term.show(question.value), span=span)
    else:
        turn.say(
            f"doubts.{question.kind}",
            name=renderer.owned(term.name),
            words=question.words,
            value=None if question.value is None else term.show(question.value),
            now=renderer.quoted(term.name, turn.point[term.name]) if term.name in turn.point else None,
            numeric=term.numeric,
            parts=[renderer.owned(name) for name in term.made_of],
        )
    if turn.request.intent in ("what_if", "ask_data"):
        turn.state.discussed.topic = turn.request.intent
    turn.state.discussed.features = list(term.made_of or [term.name])


def _confirm(turn: Turn, request: Request) -> None:
    renderer = turn.renderer
    if request.intent == "give_case":
        values = changed_values(request.changes, turn.system.terms, turn.point)
        stated = [(renderer.owned(name), renderer.quoted(name, value)) for name, value in values.items()]
        turn.say("doubts.correct", stated=stated)
    elif request.intent == "limit_changes":
        turn.say(
            "doubts.limits",
            kept=[limit_text(name, limit, renderer) for name, limit in request.limits.items() if limit],
            lifted=[renderer.owned(name) for name, limit in request.limits.items() if limit is None],
        )
    else:
        turn.say(f"doubts.{request.variant or request.intent}")
    talk.propose(turn, request, "yes")
