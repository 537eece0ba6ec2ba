"""Writes `frozen/SCHEMA/` and `frozen/surface.json`, with the code of the release that is checked out.

Copy this folder into a checkout of the release, and run `python -m tests.release.freeze` there. The homes of all
releases are served together, so its systems and keys need names that no other frozen home has.
"""

import gzip
import json
import re
import shutil
import subprocess
import tempfile
from itertools import count
from pathlib import Path

import httpx
import numpy as np
import pandas as pd
import xgboost
from sqlalchemy import MetaData, create_engine, text

from tests.channels.stand_in import Person
from tests.channels.telegram_stand_in import TelegramStandIn
from tests.postgres import programs, running_postgres
from tests.release import surface
from tests.release.home import FROZEN, REFUSED, SCHEMAS, SOURCES, USED_IDS, reopened
from tests.release.routes import tour
from tests.running import ROOT, Server, askwhy, new_home

OUT = FROZEN / SCHEMAS[-1]
ON_A_CASE, NO_CASE = {"system": "advances", "case": "1"}, {"system": "advances"}
STACKED = ["what if my income were 3000", "and if my debt were 400"]
LIMITED = ["what could I change", "I can't change my savings", "my debt can't go below 500"]
DISPUTED = ["I want a person", "my income is 3900, not 2400"]
SCOPES = ("cases", "staff", "reviews", "metrics")
METHODS = "trepan, beta, goldeneye, vin, partial dependence, ice, qii, anchors, lime, shapley, lemna, local gradient"
EXPERT = ["I'm a data scientist", "why was application 1 rejected"]
CONVERSATIONS = {
    "in_force": (ON_A_CASE, [*LIMITED, *STACKED]),
    "undone": (ON_A_CASE, [*LIMITED, *STACKED]),
    "advice": (ON_A_CASE, ["what could I change"]),
    "ambiguous": (ON_A_CASE, ["what if my balance were 1200"]),
    "unusual": (ON_A_CASE, ["what if my income were 25000"]),
    "refined": (ON_A_CASE, ["why", "simpler please"]),
    "waiting": (NO_CASE, ["what if my income were 3900"]),
    "group": (NO_CASE, ["how many people over 40 are approved"]),
    "german": (
        {"link": "german"},
        ["was könnte ich ändern", "meine Ersparnisse kann ich nicht ändern", "kann ich das schriftlich bekommen"],
    ),
    "confirmation": ({"link": "confirmation"}, DISPUTED),
    "urgent": ({"link": "urgent"}, ["why", "my husband died and I cannot cope", *DISPUTED, "[Yes, send it]"]),
    "answered": ({"link": "answered"}, [*DISPUTED, "[Yes, send it]"]),
    "erasure": ({"link": "erasure"}, ["why", "delete my data", "[Download this conversation]"]),
    "notice": ({"link": "notice"}, ["can I have this in writing"]),
    "revoked": ({"link": "revoked"}, []),
    "expert": ({"link": "staff"}, [*EXPERT, *(f"use {name}" for name in METHODS.split(", "))]),
    "boosted": ({"link": "boosted"}, [*EXPERT, "use shapley", "what could be changed"]),
    "overview": (NO_CASE, ["how does the model work", "show it another way", "show it another way"]),
    "text": ({"system": "inbox", "case": "1"}, ["why", "what could I change"]),
}


def add_systems(server, folder):
    shutil.copytree(SOURCES, folder)
    rng = np.random.default_rng(0)
    drawn = {
        "income": rng.integers(10, 61, 199) * 100,
        "debt": rng.integers(0, 31, 199) * 50,
        "savings": rng.choice(["little", "some", "plenty"], 199),
        "age": rng.integers(20, 70, 199),
    }
    table = pd.concat([pd.DataFrame([REFUSED]), pd.DataFrame(drawn)])
    table.to_csv(folder / "loans.csv", index=False)
    table.head(8).to_csv(OUT / "day.csv", index=False)
    numbers = table.drop(columns="savings")
    numbers.to_csv(folder / "boosted.csv", index=False)
    boosted = xgboost.XGBClassifier(n_estimators=8, max_depth=3)
    boosted.fit(numbers, numbers.eval("income - 2 * debt + age > 2055")).save_model(folder / "boosted.json")
    words = ["claim", "your", "free", "prize", "see", "you", "at", "lunch", "call", "me", "today", "please"]
    texts = ["claim your free prize today", *(" ".join(rng.choice(words, 5, replace=False)) for _ in range(59))]
    pd.DataFrame({"text": texts}).to_csv(folder / "spam.csv", index=False)

    loans, german, spam = ((folder / f"{name}.toml").read_text() for name in ("loans", "german", "spam"))
    loans = loans.replace('"Loans"', '"Advances"') + german
    (folder / "advances.toml").write_text(loans.replace('"loans"', '"advances"'))
    (folder / "closed.toml").write_text(loans.replace('"loans"', '"closed"').replace("public = true", ""))
    (folder / "inbox.toml").write_text(spam.replace('"spam"', '"inbox"').replace('"Spam"', '"Inbox"'))
    for name in ("advances", "closed", "inbox", "boosted"):
        run(server, "add", folder / f"{name}.toml", "--sample", 0)
    run(server, "notices", "closed", OUT / "day.csv", "--out", OUT / "notices", "--workers", 1)
    run(server, "audit", "closed", "--out", OUT / "audit", "--sample", 10, "--workers", 1)


def use(server, telegram):
    """Returns what the operator and the people are left with: secrets, and what they were shown."""
    keys = {"all": run(server, "keys", "create", "desk", *(f"--scope={one}" for one in SCOPES))}
    operator = httpx.Client(base_url=server.url, headers={"Authorization": f"Bearer {keys['all']}"}, timeout=60)
    links = {
        "staff": run(server, "link", "closed", "--staff"),
        "boosted": run(server, "link", "boosted", "--staff"),
        "notice": run(server, "link", "closed", "1"),
    }
    for name in ("german", "confirmation", "urgent", "answered", "erasure", "revoked", "chat"):
        case = {"system": "closed", "case": name, "values": REFUSED, "language": "de" if name == "german" else None}
        links[name] = operator.post("/api/cases", json=case).raise_for_status().json()["link"]

    talks = {}
    for name, (opening, lines) in CONVERSATIONS.items():
        talk = talks[name] = server.open(**{"link": links[opening["link"]]} if "link" in opening else opening)
        for line in lines:
            talk.press(line[1:-1]) if line.startswith("[") else talk.say(line)
        print(f"\n== {name}", *talk.transcript, sep="\n", flush=True)
    references = {one["case"]: one["reference"] for one in operator.get("/api/reviews").json()["reviews"]}
    run(server, "reviews", "answer", references["answered"], "The decision stands.")
    conversations = {
        name: httpx.get(f"{talk.url}/download", headers=talk.headers).json()
        | {"token": talk.token, "in_force": httpx.get(talk.url, headers=talk.headers).json()["in_force"]}
        for name, talk in talks.items()
    }
    person = Person(telegram)
    for line in (telegram.opening(links["chat"]), "I can't change my savings"):
        person.say(line)
    run(server, "revoke", links["revoked"])
    addresses = {"notice": "notice", "german_notice": "german", "download": "erasure"}
    return {
        "keys": keys,
        "links": links,
        "conversations": conversations,
        "chat": {"address": person.address, "buttons": person.buttons},
        "reviews": {case: operator.get(f"/api/reviews/{one}").json() for case, one in references.items()},
        "export": json.loads(run(server, "export", conversations["refined"]["id"])),
    } | {
        what: conversations[name]["messages"][-1]["link"]["url"].removeprefix(server.url)
        for what, name in addresses.items()
    }


def keep(home):
    shutil.copytree(home / "systems", OUT / "systems", ignore=shutil.ignore_patterns("*.lock"))
    for manifest in OUT.glob("systems/*/*/system.json"):
        manifest.write_text(manifest.read_text().replace(str(home / "sources"), "/srv/models"))
    tables = MetaData()
    with create_engine(f"sqlite:///{home / 'askwhy.db'}").connect() as connection:
        tables.reflect(connection)
        statements = connection.scalars(text("SELECT sql FROM sqlite_master WHERE sql NOT NULL"))
        (OUT / "sqlite.sql").write_text("".join(f"{one};\n" for one in statements))
        with gzip.open(OUT / "rows.jsonl.gz", "wt") as file:
            for table in tables.sorted_tables:
                for row in connection.execute(table.select().order_by(text("rowid"))).mappings():
                    print(json.dumps([table.name, dict(row)], default=str, separators=",:"), file=file)
    with running_postgres() as postgres:
        url = postgres.new_database()
        askwhy(home, "keys", "list", database_url=url).check_returncode()
        dump = subprocess.check_output([programs() / "pg_dump", "--schema-only", "--no-owner", url], text=True)
    lines = [line for line in dump.splitlines() if line and not line.startswith(("--", "\\", "SET ", "SELECT "))]
    (OUT / "postgresql.sql").write_text("\n".join([*lines, ""]))


def public_surface(folder):
    from jinja2.defaults import DEFAULT_FILTERS

    from actions.replies import templates
    from actions.systems.catalogue import Description  # every release has it there
    from bot.channels.settings import SlackSettings, TelegramSettings
    from bot.settings import Settings

    manual = "\n".join(page.read_text() for page in (ROOT / "README.md", *(ROOT / "docs").glob("*.md")))
    named = set(re.findall(r"\w+", " ".join(re.findall(r"```.*?```|`[^`]+`", manual, re.DOTALL))))
    with reopened(folder) as homes:
        routes, widget = tour(homes[OUT.name]), surface.widget(homes[OUT.name].server)
    return {
        "engine": {
            name: one | {"members": surface.only_named(one["members"], named)} if "members" in one else one
            for name, one in surface.engine().items()
        },
        "results": {method: surface.only_named(one, named) for method, one in surface.results().items()},
        "commands": surface.commands(),
        "settings": surface.settings(Settings, TelegramSettings, SlackSettings),
        "description": surface.description(Description),
        "routes": routes,
        "widget": widget,
        "wording": {
            "everywhere": [*templates.ALWAYS_GIVEN, *templates.GIVEN_WITH_A_SYSTEM],
            "filters": sorted(set(templates._environment("en").filters) - set(DEFAULT_FILTERS)),
            "templates": {
                key: sorted(templates.variables_in(one)) for key, one in sorted(templates.templates_of("en").items())
            },
        },
    }


def run(server, *arguments):
    done = server.run(*arguments)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def main():
    OUT.mkdir()
    with tempfile.TemporaryDirectory() as first, tempfile.TemporaryDirectory() as second:
        with TelegramStandIn().running() as telegram:
            telegram.ids = count(USED_IDS + int(OUT.name) * 1000)
            server = Server(new_home(Path(first)), demos=False, **telegram.settings)
            add_systems(server, server.home / "sources")
            try:
                shown = use(server.start(), telegram)
            finally:
                server.stop()
        keep(server.home)
        (OUT / "shown.json").write_text(json.dumps(shown, indent=1) + "\n")
        (FROZEN / "surface.json").write_text(json.dumps(public_surface(Path(second)), indent=1) + "\n")


if __name__ == "__main__":
    main()
