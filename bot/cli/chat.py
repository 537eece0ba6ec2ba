"""The conversation in a terminal."""

from contextlib import closing, suppress

from rich.console import Console

from bot.cli.terminal import letters, plain, show, show_buttons
from bot.client import Conversation, Refused


def converse(
    console: Console, url: str, system: str | None, case: str | None, link: str | None, language: str | None
) -> None:
    with closing(Conversation(url, system, case, link, language)) as conversation, suppress(EOFError):
        console.print("Type a question, or a letter such as /a to choose. /quit ends the conversation.\n", style="dim")
        messages = conversation.greeting
        offered: dict[str, str] = {}
        while True:
            show(console, messages)
            if messages:
                buttons = messages[-1]["buttons"]
                show_buttons(console, [button["label"] for button in buttons])
                offered = {
                    f"/{letter}": button["id"] for letter, button in zip(letters(len(buttons)), buttons, strict=False)
                }
            typed = console.input("\n[bold]> [/]").strip()
            # A terminal shows what was typed, but a pipe does not.
            console.print(plain("" if console.is_terminal else f"{typed}\n"))
            if typed == "/quit":
                return
            try:
                reply = conversation.press(offered[typed]) if typed in offered else conversation.say(typed)
                messages = reply["messages"]
            except Refused as refusal:
                console.print(plain(str(refusal), "red"))
                messages = []
