"""Calls every HTTP route with every field that it takes, and notes the fields of its replies."""

from collections import defaultdict

import httpx

from tests.release.home import REFUSED

PAGES = ("/", "/case", "/review", "/widget.js", "/healthz", "/livez", "/metrics")
QUESTIONS = (
    *("why", "what could I change", "what if my income were 3900", "did my income matter", "show my details"),
    *("show it as a rule", "show it as a tree", "can I have this in writing", "what's the weather like"),
)
JSON_TYPES = {bool: "boolean", int: "number", float: "number", str: "string", list: "list", dict: "object"}
OPAQUE = ("values", "corrections", "point", "limits", "notes")
"""Their keys are data, such as the names of features."""


def tour(home):
    """By route, the statuses and the fields of its requests and replies. Charts and explanations are listed apart."""
    calls = _Calls(home)
    for path in (*PAGES, "/api/systems", "/api/site"):
        calls.call("GET", path)
    calls.call("GET", "/api/systems/{name}/cases", name="advances")
    calls.call("GET", "/api/systems/{name}/cases/{id}", name="advances", id=1)
    calls.call("GET", "/notices/{token}", token=home.shown["notice"].rpartition("/")[2])

    send = calls.open(system="advances", case="1")
    for at, question in enumerate(QUESTIONS):
        reply = send(text=question, key=str(at))
    send(button=reply["messages"][-1]["buttons"][0]["id"])
    calls.call("GET", "/api/conversations/{id}/case", **calls.conversation)
    send(text="how many people over 40 are approved")
    calls.open(system="advances", case="1", language="de")(language="en")
    calls.open(system="inbox", case="1")(text="why")

    case = {"system": "closed", "values": REFUSED, "decision": "rejected", "case": "tour", "staff": False}
    calls.call("POST", "/api/cases", case | {"case": "tour of a policy", "reasons": ["Too young"], "language": "de"})
    link = calls.call("POST", "/api/cases", case)["link"]
    send = calls.open(link=link)
    for text in ("why", "I want a person", "my income is 3900, not 2400", "yes"):
        send(text=text)
    (reference,) = (one["reference"] for one in calls.call("GET", "/api/reviews")["reviews"] if one["case"] == "tour")
    calls.call("GET", "/api/reviews/{reference}", reference=reference)
    calls.call("POST", "/api/reviews/{reference}/answer", {"answer": "It stands."}, reference=reference)
    calls.call("GET", "/api/conversations/{id}", **calls.conversation)
    calls.call("GET", "/api/conversations/{id}/download", **calls.conversation)
    unclear = calls.call("GET", "/api/unclear")["messages"][0]["id"]
    calls.call("GET", "/api/unclear/{id}", id=unclear)
    calls.call("POST", "/api/unclear/done", {"messages": [unclear], "done": True})

    calls.call("POST", "/api/conversations", {"system": "no_such_system"}, status=404)
    calls.call("POST", "/api/conversations/{id}/messages", {}, status=422, **calls.conversation)
    calls.call("GET", "/api/reviews", status=401, bearer="no-such-key")
    home.run("revoke", link)
    calls.call("POST", "/api/reviews/{reference}/link", reference=reference)
    for platform in (home.telegram, home.slack):
        response = platform.offer(platform.photo(platform.new_address()))
        calls.seen[f"POST {response.url.path}"][f"status {response.status_code}"] = {}
    return {name: dict(sorted(fields.items())) for name, fields in calls.seen.items()}


class _Calls:
    def __init__(self, home):
        self._home, self.seen = home, defaultdict(dict)

    def open(self, **opening):
        """Returns a function that sends a message."""
        opened = self.call("POST", "/api/conversations", opening)
        self.conversation = conversation = {"id": opened["id"], "bearer": opened["token"]}
        return lambda **body: self.call("POST", "/api/conversations/{id}/messages", body, **conversation)

    def call(self, method, path, body=None, *, status=200, bearer=None, **parts):
        headers = {"Authorization": f"Bearer {bearer or self._home.shown['keys']['all']}"}
        url, route = self._home.server.url + path.format(**parts), f"{method} {path}"
        response = httpx.request(method, url, json=body, headers=headers, timeout=120)
        assert response.status_code == status, f"{route}: {response.text}"
        media_type = response.headers["Content-Type"].partition(";")[0]
        self.seen[route][f"status {status}, {media_type}"] = {}
        self._note(route, "request", body or {})
        if media_type != "application/json":
            return None
        self._note(route, "reply", response.json())
        return response.json()

    def _note(self, section, path, value):
        """A field that is null is noted without a type, so that it may get one later."""
        self.seen[section].setdefault(path, {}).update({} if value is None else {JSON_TYPES[type(value)]: True})
        if isinstance(value, list):
            for item in value:
                self._note(section, f"{path}[]", item)
        elif isinstance(value, dict):
            if path.endswith(".chart"):
                section, path = f"chart {value['type']}", "chart"
            elif path.endswith(".explanation"):
                section, path = f"explanation {value['format']}", "explanation"
            for key, item in value.items() if path.rpartition(".")[2] not in OPAQUE else ():
                self._note(section, f"{path}.{key}", item)
