"""The bare bot's one action, which computes nothing. It runs in Rasa's environment."""

from typing import Any

from rasa_sdk import Action


class Help(Action):  # type: ignore[misc, unused-ignore]
    def name(self) -> str:
        return "action_help"

    async def run(self, dispatcher: Any, tracker: Any, domain: Any) -> list[dict[str, Any]]:
        dispatcher.utter_message(text="Nothing.")
        return []
