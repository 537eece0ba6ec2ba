"""Writes `frozen/`. It must be run against commit 955f910, since the point is what that release did.

Copy this folder into a checkout of that commit, and run `python -m tests.release.freeze` there.
"""

import gzip
import json
import shutil
import subprocess
import tempfile
from pathlib import Path

import httpx
import numpy as np
import pandas as pd
from sqlalchemy import MetaData, create_engine, text

from tests.channels.stand_in import Person
from tests.channels.telegram_stand_in import TelegramStandIn
from tests.postgres import programs, running_postgres
from tests.release import surface
from tests.release.home import FROZEN, REFUSED, SOURCES, reopened
from tests.release.routes import tour
from tests.running import ROOT, Server, askwhy, new_home

ON_A_CASE, NO_CASE = {"system": "loans", "case": "1"}, {"system": "loans"}
STACKED = ["what if my income were 3000", "and if my debt were 400"]
BLOCKED = ["I can't change my income", "I can't change my debt", "I can't change my savings"]
HALF_GIVEN = ["[Enter my own details]", "2000", "300"]
DISPUTED = ["I want a person", "my income is 3900, not 2400"]
SCOPES = ("cases", "staff", "reviews", "metrics")
METHODS = "trepan, beta, goldeneye, vin, partial dependence, ice, qii, anchors, lime, shapley, lemna, local gradient"
CONVERSATIONS = {
    "limits": (ON_A_CASE, ["what could I change", "I can't change my savings", "my debt can't go below 500"]),
    "advice": (ON_A_CASE, ["what could I change"]),
    "which_limit": (ON_A_CASE, ["there is something I can't change"]),
    "blocked": (ON_A_CASE, BLOCKED),
    "blocked_too": (ON_A_CASE, BLOCKED),
    "what_if": (ON_A_CASE, STACKED),
    "what_if_buttons": (ON_A_CASE, STACKED),
    "which_feature": (ON_A_CASE, ["did my shoe size matter"]),
    "ambiguous": (ON_A_CASE, ["what if my balance were 1200"]),
    "defined": (ON_A_CASE, ["what does income mean"]),
    "corrected": (ON_A_CASE, ["my income is actually 3900"]),
    "refined": (ON_A_CASE, ["why", "simpler please"]),
    "proposal": (ON_A_CASE, ["proposed"]),
    "context_waiting_typed": (NO_CASE, ["what if my income were 3900"]),
    "context_waiting_pressed": (NO_CASE, ["what if my income were 3900"]),
    "context_system": ({}, []),
    "context_focus": (NO_CASE, []),
    "context_objective": (NO_CASE, ["[One decision]", "1", "[Expert in this field]"]),
    "context_only": (NO_CASE, ["[One decision]", "1", "[No special knowledge]", "[Get a better outcome]"]),
    "details_typed": (NO_CASE, ["why was I rejected", *HALF_GIVEN]),
    "details_pressed": (NO_CASE, ["why was I rejected", *HALF_GIVEN]),
    "dispute": ({"link": "dispute"}, DISPUTED[:1]),
    "confirmation": ({"link": "confirmation"}, DISPUTED),
    "under_review": ({"link": "under_review"}, ["why", *DISPUTED, "[Yes, send it]"]),
    "notice": ({"link": "notice"}, ["can I have this in writing"]),
    "policy": ({"link": "policy"}, []),
    "revoked": ({"link": "revoked"}, []),
    "expert": (
        {"link": "staff"},
        ["I'm a data scientist", "why was application 1 rejected", *(f"use {name}" for name in METHODS.split(", "))],
    ),
    "overview": (NO_CASE, ["how does the model work", "show it another way", "show it another way"]),
    "text": ({"system": "spam", "case": "1"}, ["what could I change"]),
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
    pd.concat([pd.DataFrame([REFUSED]), pd.DataFrame(drawn)]).to_csv(folder / "loans.csv", index=False)
    words = ["claim", "your", "free", "prize", "see", "you", "at", "lunch", "call", "me", "today", "please"]
    texts = ["claim your free prize today", *(" ".join(rng.choice(words, 5, replace=False)) for _ in range(59))]
    pd.DataFrame({"text": texts}).to_csv(folder / "spam.csv", index=False)
    private = (folder / "loans.toml").read_text().replace('"loans"', '"private"').replace("public = true", "")
    (folder / "private.toml").write_text(private)
    for name in ("loans", "private", "spam"):
        run(server, "add", folder / f"{name}.toml", "--sample", 0)


def use(server, telegram):
    """Returns what the operator and the people are left with: secrets, and what they were shown."""
    keys = {
        "all": run(server, "keys", "create", "all", *(f"--scope={one}" for one in SCOPES)),
        "narrow": run(server, "keys", "create", "narrow", "--scope=cases", "--system=loans"),
        "revoked": run(server, "keys", "create", "revoked", "--scope=reviews"),
    }
    operator = httpx.Client(base_url=server.url, headers={"Authorization": f"Bearer {keys['all']}"}, timeout=60)
    links = {"staff": run(server, "link", "private", "--staff"), "notice": run(server, "link", "private", "1")}
    for name in ("dispute", "confirmation", "under_review", "policy", "revoked", "chat"):
        policy = (
            {"decision": "rejected", "reasons": ["Your address could not be confirmed"]} if name == "policy" else {}
        )
        case = {"system": "private", "case": name, "values": REFUSED, **policy}
        links[name] = operator.post("/api/cases", json=case).raise_for_status().json()["link"]

    conversations = {}
    for name, (opening, lines) in CONVERSATIONS.items():
        talk = server.open(**{"link": links[opening["link"]]} if "link" in opening else opening)
        for line in lines:
            talk.press(line[1:-1]) if line.startswith("[") else talk.say(line)
        print(f"\n== {name}", *talk.transcript, sep="\n")
        conversations[name] = httpx.get(f"{talk.url}/download", headers=talk.headers).json() | {"token": talk.token}
    person = Person(telegram)
    for line in (telegram.opening(links["chat"]), "I can't change my savings"):
        person.say(line)
    run(server, "revoke", links["revoked"])
    run(server, "keys", "revoke", "revoked")
    (review,) = operator.get("/api/reviews").json()["reviews"]
    notice = conversations["notice"]["messages"][-1]["link"]["url"]
    return {
        "keys": keys,
        "links": links,
        "conversations": conversations,
        "chat": {"address": person.address, "buttons": person.buttons},
        "review": operator.get(f"/api/reviews/{review['reference']}").json(),
        "export": json.loads(run(server, "export", conversations["refined"]["id"])),
        "notice": notice.removeprefix(server.url),
    }


def keep(home):
    shutil.copytree(home / "systems", FROZEN / "systems", ignore=shutil.ignore_patterns("*.lock"))
    for manifest in FROZEN.glob("systems/*/*/system.json"):
        manifest.write_text(manifest.read_text().replace(str(home / "sources"), "/srv/models"))
    tables = MetaData()
    with create_engine(f"sqlite:///{home / 'askwhy.db'}").connect() as connection:
        tables.reflect(connection)
        statements = connection.scalars(text("SELECT sql FROM sqlite_master WHERE sql NOT NULL"))
        (FROZEN / "sqlite.sql").write_text("".join(f"{one};\n" for one in statements))
        with gzip.open(FROZEN / "rows.jsonl.gz", "wt") as file:
            for table in tables.sorted_tables:
                for row in connection.execute(table.select().order_by(text("rowid"))).mappings():
                    print(json.dumps([table.name, dict(row)], default=str, separators=",:"), file=file)
    with running_postgres() as postgres:
        url = postgres.new_database()
        askwhy(home, "keys", "list", database_url=url).check_returncode()
        dump = subprocess.check_output([programs() / "pg_dump", "--schema-only", "--no-owner", url], text=True)
    lines = [line for line in dump.splitlines() if line and not line.startswith(("--", "\\", "SET ", "SELECT "))]
    (FROZEN / "postgresql.sql").write_text("\n".join([*lines, ""]))


def public_surface(folder):
    from jinja2.defaults import DEFAULT_FILTERS

    from actions.replies import templates
    from actions.systems.description import Description
    from bot.channels.settings import SlackSettings, TelegramSettings
    from bot.settings import Settings

    with reopened(folder) as home:
        routes, widget = tour(home), surface.widget(home.server)
    return {
        "engine": surface.engine(),
        "results": surface.results(),
        "commands": surface.commands(),
        "settings": surface.settings(Settings, TelegramSettings, SlackSettings),
        "description": surface.description(Description),
        "routes": routes,
        "widget": widget,
        "wording": {
            "everywhere": [*templates.ALWAYS_GIVEN, *templates.GIVEN_WITH_A_SYSTEM],
            "filters": sorted(set(templates._environment().filters) - set(DEFAULT_FILTERS)),
            "templates": {key: sorted(templates._variables(key)) for key in sorted(templates._templates())},
        },
    }


def run(server, *arguments):
    done = server.run(*arguments)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def main():
    subprocess.run(
        ["git", "diff", "--quiet", "955f910", "--", "actions", "bot", "explain_engine"], cwd=ROOT, check=True
    )
    shutil.rmtree(FROZEN, ignore_errors=True)
    with tempfile.TemporaryDirectory() as first, tempfile.TemporaryDirectory() as second:
        with TelegramStandIn().running() as telegram:
            server = Server(new_home(Path(first)), demos=False, **telegram.settings)
            add_systems(server, server.home / "sources")
            try:
                shown = use(server.start(), telegram)
            finally:
                server.stop()
        keep(server.home)
        (FROZEN / "shown.json").write_text(json.dumps(shown, indent=1) + "\n")
        (FROZEN / "surface.json").write_text(json.dumps(public_surface(Path(second)), indent=1) + "\n")


if __name__ == "__main__":
    main()
