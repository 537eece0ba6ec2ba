"""A conversation with a running Askwhy, over its HTTP routes."""

from typing import Any

import httpx

from actions.errors import UserFacingError
from bot.rasa_host.server import TURN_SECONDS


class Refused(UserFacingError):
    """With the server's own words."""

    def __init__(self, response: httpx.Response) -> None:
        is_json = response.headers.get("Content-Type") == "application/json"
        super().__init__(response.json().get("detail") if is_json else response.reason_phrase)


class Conversation:
    def __init__(
        self,
        url: str,
        system: str | None = None,
        case: str | None = None,
        link: str | None = None,
        language: str | None = None,
    ) -> None:
        self._http = httpx.Client(base_url=url, timeout=TURN_SECONDS)
        opened = self._post("/api/conversations", {"system": system, "case": case, "link": link, "language": language})
        self._http.headers["Authorization"] = f"Bearer {opened['token']}"
        self.id: str = opened["id"]
        self.greeting: list[dict[str, Any]] = opened["messages"]

    def say(self, text: str) -> dict[str, Any]:
        return self._post(f"/api/conversations/{self.id}/messages", {"text": text})

    def press(self, button: str) -> dict[str, Any]:
        return self._post(f"/api/conversations/{self.id}/messages", {"button": button})

    def close(self) -> None:
        self._http.close()

    def _post(self, path: str, body: dict[str, Any]) -> dict[str, Any]:
        try:
            response = self._http.post(path, json=body)
        except httpx.HTTPError as error:
            raise UserFacingError(f"No Askwhy answers at {self._http.base_url}: {error}") from None
        if response.is_error:
            raise Refused(response)
        reply: dict[str, Any] = response.json()
        return reply
