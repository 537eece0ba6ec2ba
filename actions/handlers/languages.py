"""Going on in another language, and the offer to."""

from dataclasses import replace

from actions.dialogue.turn import Turn
from actions.handlers import talk
from actions.languages.language import language_of
from actions.replies.message import Button, Message
from actions.replies.renderer import ReplyRenderer
from actions.requests.request import Request


def set_language(turn: Turn) -> None:
    """Nothing else of the conversation changes, and the reasons or the advice just shown are said again."""
    state, wanted = turn.state, turn.request.choices.get("language")
    if wanted not in _on_offer(turn):
        offer_language(turn)
        return
    state.person.language = wanted
    turn.say("talk.switched")
    if turn.agenda or state.awaited.form:
        return
    last = turn.last_explanation() if state.discussed.showing else None
    if last and state.discussed.topic in ("why", "how_it_works") and last.format != "counterfactual":
        turn.show_again(last)
    elif last and state.discussed.topic == "what_to_change":
        turn.follow_with(Request(intent="what_to_change"))
    elif turn.has_case and state.discussed.topic is None:
        turn.follow_with(Request(intent="decision"))
    else:
        talk.offer_start(turn)


def offer_language(turn: Turn) -> None:
    """For a message in another language. It is answered in that one, if Askwhy has it."""
    state, written = turn.state, turn.request.choices.get("language")
    renderer = ReplyRenderer(spoken=written or state.person.language)
    if written in _on_offer(turn):
        buttons = [_switch_to(written), renderer.button("contest")]
        turn.messages.append(Message(text=renderer.text("talk.offer_language"), buttons=buttons))
        state.awaited.proposal = buttons[0].request
        return
    names = [str(renderer.language.babel.languages[code]) for code in _on_offer(turn)]
    others = [_switch_to(code) for code in _on_offer(turn) if code != state.person.language]
    text = renderer.text("talk.language", contact=turn.contact, languages=names)
    own = replace(renderer, spoken=state.person.language)
    turn.messages.append(Message(text=text, buttons=[renderer.button("contest"), *others, own.button("why")]))


def _on_offer(turn: Turn) -> list[str]:
    return turn.services.languages_for(turn.state.subject.system, turn.state.person.given_language)


def _switch_to(code: str) -> Button:
    request = Request(intent="set_language", choices={"language": code})
    return ReplyRenderer(spoken=code).button(request, name=language_of(code).name)
