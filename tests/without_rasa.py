"""The gateway, the resolver and the handlers in this process, on a real database. A test states Rasa's labels."""

import asyncio
import json

import yaml

from actions.dialogue.services import Services
from actions.requests.reading import Labels
from actions.routing.routes import ROUTES
from actions.server.executor import Actions
from bot.gateway.conversations import Conversations
from bot.gateway.inputs import Inputs
from bot.gateway.metrics import Metrics
from bot.gateway.quotas import Quotas
from bot.gateway.turn_limiter import TurnLimiter
from bot.gateway.turns import Turns
from bot.multilingual.labeller import Labeller
from bot.rasa_host.setup import PROJECT
from bot.settings import Settings
from tests.running import Stored, Transcript


def rules():
    """Each rule of the Rasa project as its intents, the slots that it needs, and its action. Conditions come first."""
    found = []
    for rule in yaml.safe_load((PROJECT / "data" / "rules.yml").read_text(encoding="utf-8"))["rules"]:
        first, second = rule["steps"]
        slots = rule["condition"][0]["slot_was_set"][0] if "condition" in rule else {}
        found.append(([one["intent"] for one in first.get("or", [first])], slots, second["action"]))
    return sorted(found, key=lambda rule: not rule[1])


class StatedLabels:
    """Takes Rasa's place. It follows the project's rules, and gives the labels that it was told to."""

    ready = True

    def __init__(self, actions):
        self._actions, self._rules, self.labels = actions, rules(), []

    async def label(self, clauses, questions):
        whole, *parts = self.labels
        assert len(parts) in (0, len(clauses) - 1), [clause.text for clause in clauses[1:]]
        given = [whole, *(parts or [whole] * (len(clauses) - 1))]
        return [Labels({one: 0.95}) if isinstance(one, str) else one for one in given]

    async def send(self, sender, text, metadata):
        intent, slots = text[1 : text.index("{")], json.loads(text[text.index("{") :])
        action = next(do for intents, needs, do in self._rules if intent in intents and needs.items() <= slots.items())
        await self._actions.run(ROUTES[action], metadata["turn"])


class Askwhy:
    def __init__(self, home, rasa=StatedLabels, database_url=None, demos=True):
        settings = Settings(home=home, database_url=database_url, demos=demos)
        self.store, self.catalogue, self.failures = settings.store(), settings.catalogue(), []
        services = Services(self.store, self.catalogue, "http://askwhy.test", "", None, 100)
        self.rasa = rasa(Actions(services, self.failures.append))
        turns = Turns(self.store, self.rasa, TurnLimiter(self.store.locks), Metrics(), Labeller([], print))
        self.conversations = Conversations(services, Inputs(services), turns, Quotas(0))

    def open(self, system=None, case=None, link=None):
        return Talk(self, asyncio.run(self.conversations.open(system, case, link)))


class Talk(Transcript, Stored):
    def __init__(self, askwhy, opened):
        super().__init__()
        self._askwhy, self.store, self.id = askwhy, askwhy.store, self.note(opened)["id"]

    def say(self, text, *labels):
        """`labels` are that of the whole text, and then one for each clause if it has several."""
        self._askwhy.rasa.labels = labels
        return self._answered(self._askwhy.conversations.say(self.id, text))

    def press(self, label):
        return self.press_id(self.buttons[label])

    def press_id(self, button):
        return self._answered(self._askwhy.conversations.press(self.id, button))

    def _answered(self, answering):
        reply = self.note(asyncio.run(answering))
        failed, self._askwhy.failures[:] = bool(self._askwhy.failures), []
        assert not failed, "a handler raised"
        return reply
