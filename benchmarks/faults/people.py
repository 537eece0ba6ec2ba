"""A person who keeps asking, tries again when refused, and remembers every answer."""

import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count
from threading import Event
from typing import Any

import httpx

MOST_TURNS = 400
PAUSE_SECONDS = 1.0
REPEAT_EVERY = 4
APOLOGY = "something went wrong"
# The last three walk through a form, which Rasa and the store must both keep track of.
OTHER_MESSAGES = ("why?", "what can you do?", "I want a person to look at this", "my record is out of date", "yes")


class Finished(Exception):
    """The run is over."""


@dataclass
class Person:
    number: int
    system: str
    http: httpx.Client
    contacts: tuple[str, ...]
    over: Event
    """No new message is begun after it. One that is under way is seen through."""
    deadline: float

    conversation: str = ""
    heard: list[tuple[str, str]] = field(default_factory=list)
    """Who said what, as the stored history must have it."""
    tally: Counter[str] = field(default_factory=Counter)
    wrongs: list[str] = field(default_factory=list)

    def talk(self) -> None:
        try:
            opened = self._insist("/api/conversations", {"system": self.system, "case": str(self.number + 1)})
            self.conversation = opened["id"]
            self._headers = {"Authorization": f"Bearer {opened['token']}"}
            self._hear(opened)
            for turn, (text, value) in zip(range(MOST_TURNS), self._messages(), strict=False):
                if self.over.is_set():
                    return
                self._ask(turn, text, value)
                self.over.wait(PAUSE_SECONDS)
        except Finished:
            self.wrongs.append("a message was never answered")

    def check_history(self) -> None:
        history = self.http.get(f"/api/conversations/{self.conversation}", headers=self._headers).json()
        stored = [(message["from"], message["text"]) for message in history["messages"]]
        self.tally["missing"] = (Counter(self.heard) - Counter(stored)).total()
        self.tally["doubled"] = (Counter(stored) - Counter(self.heard)).total()
        if stored != self.heard:
            self.wrongs.append("the stored history is not what was said and answered")

    def _messages(self) -> Iterator[tuple[str, int | None]]:
        """Nobody else tries the same values, so an answer shows whose it is."""
        for round_ in count():
            value = 11_001 + self.number + 100 * round_
            yield f"what if my income were {value}?", value
            if (self.number + round_) % 2:
                yield from ((text, None) for text in OTHER_MESSAGES[: 5 if self.number % 5 == 0 else 2])

    def _ask(self, turn: int, text: str, value: int | None) -> None:
        path, body = f"/api/conversations/{self.conversation}/messages", {"text": text, "key": str(turn)}
        reply = self._insist(path, body, self._headers)
        self.heard.append(("person", text))
        said = self._hear(reply)
        if APOLOGY in said:
            self.tally["apologies"] += 1
            self._expect_contact(said)
        else:
            self.tally["answers"] += 1
            if value is not None and f"{value:,}" not in said:
                self.tally["misdirected"] += 1
                self.wrongs.append(f"{text!r} got the answer {said!r}")
        if turn % REPEAT_EVERY == 0:
            self.tally["repeats"] += 1
            if self._insist(path, body, self._headers) != reply:
                self.wrongs.append("a message that was sent again got another answer")

    def _hear(self, reply: dict[str, Any]) -> str:
        texts = [message["text"] for message in reply["messages"]]
        self.heard += [("askwhy", text) for text in texts]
        return "\n".join(texts)

    def _insist(self, path: str, body: dict[str, str], headers: dict[str, str] | None = None) -> dict[str, Any]:
        while time.monotonic() < self.deadline:
            try:
                response = self.http.post(path, json=body, headers=headers)
            except httpx.TransportError:
                self.tally["cut off"] += 1
            else:
                if response.is_success:
                    return dict(response.json())
                self.tally["refusals"] += 1
                if response.status_code != 503 or "try again" not in response.text:
                    self.wrongs.append(f"refused with {response.status_code}: {response.text}")
                    break
                self._expect_contact(response.text)
            time.sleep(PAUSE_SECONDS)
        raise Finished

    def _expect_contact(self, said: str) -> None:
        if not any(contact in said for contact in self.contacts):
            self.wrongs.append(f"no contact in {said!r}")
