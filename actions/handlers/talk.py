"""The conversation itself: help, small talk, and what was not understood."""

from actions.dialogue.turn import Turn

WORTH_SUGGESTING = 0.15


def offer_start(turn: Turn) -> None:
    if turn.has_case:
        turn.offer("why", "what_to_change", "how_it_works", "contest")
    else:
        turn.offer("why", "how_it_works", "contest")


def help(turn: Turn) -> None:
    terms = list(turn.system.terms.values()) if turn.state.system else []
    example = max(terms, key=lambda term: (term.advisable, term.numeric), default=None)
    turn.say("talk.help", label=example and example.label)
    offer_start(turn)


def small_talk(turn: Turn) -> None:
    turn.say("talk.small_talk", talk=turn.reading.choices.get("talk"))
    if turn.reading.choices.get("talk") != "bye":
        offer_start(turn)


def acknowledge(turn: Turn) -> None:
    turn.say("talk.all_right")
    offer_start(turn)


def out_of_scope(turn: Turn) -> None:
    turn.say("talk.out_of_scope")
    offer_start(turn)


def unclear(turn: Turn) -> None:
    """Where Rasa was torn between readings, the person chooses."""
    renderer = turn.renderer
    close = [
        name
        for name, confidence in turn.intent_ranking
        if confidence >= WORTH_SUGGESTING and renderer.knows(f"buttons.{name}")
    ]
    turn.say("talk.unclear", guesses=len(close))
    if close:
        buttons = [renderer.button(name, reading=turn.reading) for name in close[:3]]
        turn.offer(*buttons, *["help"] * ("help" not in close))
        turn.state.proposal = buttons[0].model_dump() if len(close) == 1 else None
    else:
        offer_start(turn)
