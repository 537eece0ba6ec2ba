"""The faults, one after another, and what must hold during and after each."""

import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from threading import Event

import httpx

from benchmarks.faults.deployments import OnSqlite, deployed
from benchmarks.faults.people import Person
from tests import fickle
from tests.running import new_home

CONTACT = "help@example.org"
ANSWER_SECONDS = 8
PATIENCE_SECONDS = 180
LONGEST_SECONDS = 900


@dataclass
class Report:
    tally: Counter[str] = field(default_factory=Counter)
    recoveries: dict[str, float] = field(default_factory=dict)
    """By fault, the seconds from its end until everybody had had a new answer."""
    wrongs: list[str] = field(default_factory=list)
    log: str = ""
    """The gateway's, to tell why something went wrong."""


class Overdue(Exception):
    pass


def fault_run(database: str, folder: Path, crowd: int = 50) -> Report:
    """A fifth of the people are on the model that fails."""
    report, over, deadline = Report(), Event(), time.monotonic() + LONGEST_SECONDS
    with (
        deployed(database, new_home(folder), contact=CONTACT, answer_seconds=ANSWER_SECONDS, demos=False) as deployment,
        httpx.Client(
            base_url=deployment.server.url, timeout=130, limits=httpx.Limits(max_keepalive_connections=0)
        ) as http,
        ThreadPoolExecutor(crowd) as threads,
    ):
        model, _ = threads.map(
            lambda name: fickle.Fickle(folder / name).add_to(deployment.server, name), ("fickle", "steady")
        )
        systems = ["fickle"] * (crowd // 5) + ["steady"] * crowd
        people = [Person(at, systems[at], http, (CONTACT, fickle.CONTACT), over, deadline) for at in range(crowd)]
        talks = [threads.submit(person.talk) for person in people]
        try:
            Faults(deployment, model, people, http, report).inflict()
        except Overdue as overdue:
            report.wrongs.append(f"this did not happen in time: {overdue}")
            for person in people:
                person.deadline = 0
        finally:
            over.set()
        for person, talk in zip(people, talks, strict=True):
            talk.result()
            if not person.wrongs:
                person.check_history()
            if person.system != "fickle" and person.tally["apologies"]:
                person.wrongs.append("a sound model's answer was an apology")
            report.tally.update(person.tally)
            report.wrongs += [f"person {person.number}: {wrong}" for wrong in person.wrongs]
        report.log = deployment.server.log.read_text()
    return report


@dataclass(frozen=True)
class Faults:
    deployment: OnSqlite
    model: fickle.Fickle
    people: Sequence[Person]
    http: httpx.Client
    report: Report

    def inflict(self) -> None:
        self._each_gets("answers", self.people)
        with self._recovering("Rasa killed"), self.deployment.without_rasa():
            self._says_that_it_lacks("rasa")
        with self._recovering("database down"), self.deployment.without_database():
            self._says_that_it_lacks("database")
        with self._recovering("gateway killed"), self.deployment.without_gateway():
            self._each_gets("cut off", self.people)
        for fault in ("raise", "hang"):
            with self._recovering(f"model made to {fault}"), self.model.made_to(fault):
                self._spares_the_other_system()

    @contextmanager
    def _recovering(self, fault: str) -> Iterator[None]:
        yield
        began = time.monotonic()
        _until("/healthz is 200", lambda: self.http.get("/healthz").is_success)
        self._each_gets("answers", self.people)
        self.report.recoveries[fault] = time.monotonic() - began

    def _says_that_it_lacks(self, part: str) -> None:
        refusals = self._total("refusals")
        _until(f"/healthz names {part}", lambda: part in self.http.get("/healthz").json().get("detail", ""))
        _until("somebody is told to try again", lambda: self._total("refusals") > refusals)
        if not self.http.get("/livez").is_success:
            self.report.wrongs.append(f"/livez failed without {part}")

    def _spares_the_other_system(self) -> None:
        apologies = self._total("apologies")
        _until("somebody gets an apology", lambda: self._total("apologies") > apologies)
        self._each_gets("answers", [person for person in self.people if person.system != "fickle"])

    def _each_gets(self, what: str, people: Sequence[Person]) -> None:
        before = [(person, person.tally[what]) for person in people]
        _until(f"everybody's count of {what} rises", lambda: all(one.tally[what] > had for one, had in before))

    def _total(self, what: str) -> int:
        return sum(person.tally[what] for person in self.people)


def _until(what: str, condition: Callable[[], bool]) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        if time.monotonic() > deadline:
            raise Overdue(what)
        time.sleep(0.2)
