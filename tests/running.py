"""The real product as tests start it: `askwhy serve` in a process of its own, with real Rasa."""

import os
import re
import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from functools import cache, partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import httpx
from prometheus_client.parser import text_string_to_metric_families

from actions.dialogue.state import State
from actions.systems.catalogue import Catalogue
from tests.commands import run_command

ROOT = Path(__file__).parents[1]
COMMAND = [sys.executable, "-m", "bot"]
PATIENCE = 900


def new_home(folder):
    """Empty, but for Rasa's environment and model, which take minutes to make and are shared with `make run`."""
    shared = ROOT / ".cache" / "home" / "rasa"
    shared.mkdir(parents=True, exist_ok=True)
    (folder / "rasa").symlink_to(shared)
    return folder


def with_demos(home):
    """With the built-in systems trained already. The session's own server trains them as a new user's does."""
    shutil.copytree(_trained_demos() / "systems", home / "systems")
    return home


@cache
def _trained_demos():
    catalogue = Catalogue(home := ROOT / ".cache" / "demos")
    for name in catalogue.names():
        catalogue.get(name)
    return home


def environment(home, **settings):
    """With the demos on offer, since most tests add a system beside them."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("ASKWHY_")}
    own = {f"ASKWHY_{name.upper()}": str(value) for name, value in {"home": home, "demos": True, **settings}.items()}
    return inherited | own | {"PYTHONPATH": str(ROOT), "COLUMNS": "200"}


def askwhy(home, *arguments, typed=None, cwd=None, **settings):
    return run_command(list(map(str, arguments)), environment(home, **settings), typed, cwd)


def until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.1)
    return result


def metrics(server, key):
    """A function that sums the samples with a name and some labels, as they are now."""
    text = httpx.get(f"{server.url}/metrics", headers={"Authorization": f"Bearer {key}"}).raise_for_status().text
    samples = [sample for family in text_string_to_metric_families(text) for sample in family.samples]
    return lambda name, **labels: sum(
        sample.value for sample in samples if sample.name == name and labels.items() <= sample.labels.items()
    )


def fetch(address, client=httpx):
    """A notice or a download, as its page asks for it."""
    path, _, token = address.partition("#")
    return client.get(path, headers={"Authorization": f"Bearer {token}"})


@contextmanager
def site(folder):
    """An operator's own web site, which is another origin."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as server:
        Thread(target=server.serve_forever).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


class Server:
    def __init__(self, home, **settings):
        self.home, self.settings, self.log = home, {"port": 0, "messages_per_minute": 0, **settings}, home / "serve.log"

    def command(self):
        return [*COMMAND, "serve"]

    def variables(self):
        return environment(self.home, **self.settings)

    def start(self):
        return self.launch().wait()

    def launch(self):
        with self.log.open("a") as log:
            self._logged_before = log.tell()
            self.process = subprocess.Popen(self.command(), env=self.variables(), stdout=log, stderr=log)
        return self

    def wait(self):
        def ready():
            assert self.process.poll() is None, self.log.read_text()
            return re.search(
                r"ready at (\S+:(\d+))", self.log.read_bytes()[self._logged_before :].decode(errors="replace")
            )

        self.url, self.settings["port"] = until(ready, PATIENCE).groups()
        return self

    def stop(self, how=signal.SIGTERM):
        self.process.send_signal(how)
        return self.process.wait(60)

    def run(self, *arguments, **more):
        return askwhy(self.home, *arguments, **self.settings | more)

    def open(self, system=None, case=None, **more):
        return Talk(self.url, {"system": system, "case": case, **more})


class Transcript:
    """What was said in a conversation. All but `transcript` are of the last reply."""

    def __init__(self):
        self.transcript = []

    def note(self, reply):
        messages, understood = reply["messages"], reply.get("understood", {})
        self.text = "\n\n".join(message["text"] for message in messages)
        steps = {button["label"]: button["id"] for button in messages[-1]["buttons"]}
        self.buttons = steps | {one["label"]: one["id"] for one in reply.get("in_force", [])}
        self.in_force = [one["text"] for one in reply.get("in_force", [])]
        self.chart = next((message["chart"] for message in reversed(messages) if message["chart"]), None)
        self.intents = [request["intent"] for request in understood.get("requests", [])]
        self.requests, self.unused = understood.get("requests", []), understood.get("unused", [])
        self.transcript += [self.text, " ".join(f"[{label}]" for label in steps)]
        return reply


class Stored:
    """What a conversation with an `id` has left in its `store`."""

    @property
    def state(self):
        return State(**self.store.last_turn(self.id).state)

    @property
    def queue(self):
        state = self.state
        return [
            one
            for one in self.store.reviews.sent_by(self.id, state.subject.system, state.subject.case)
            if not one.closed_at
        ]


class Talk(Transcript):
    """A conversation over HTTP."""

    def __init__(self, url, opening):
        super().__init__()
        opened = self._heard(httpx.post(f"{url}/api/conversations", json=opening, timeout=120))
        self.id, self.token = opened["id"], opened["token"]
        self.url, self.headers = f"{url}/api/conversations/{self.id}", {"Authorization": f"Bearer {self.token}"}

    def post(self, **body):
        return httpx.post(f"{self.url}/messages", json=body, headers=self.headers, timeout=120)

    def say(self, text):
        self.transcript.append(f"> {text}")
        return self._heard(self.post(text=text))

    def press(self, label):
        self.transcript.append(f"> [{label}]")
        return self._heard(self.post(button=self.buttons[label]))

    def history(self):
        return httpx.get(self.url, headers=self.headers).raise_for_status().json()["messages"]

    def _heard(self, response):
        assert response.is_success, response.text
        return self.note(response.json())
