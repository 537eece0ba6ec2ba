"""Whatever the last release documented is still there, under its name. More may be added."""

import shutil

import pytest

# Settings and descriptions cannot be listed from outside.
from actions.systems.describing.description import Description
from bot.channels.settings import SlackSettings, TelegramSettings
from bot.settings import Settings
from tests.release import surface
from tests.release.home import REFUSED, SCHEMAS, SOURCES, frozen, lost
from tests.release.routes import tour
from tests.running import askwhy

RELEASED = frozen("surface")
# Changed on purpose, with an upgrade step in CHANGELOG.md.
RELEASED["settings"]["ASKWHY_DEMOS"]["default"] = "None"
del RELEASED["wording"]["templates"]["refusals.preparing"]
TODAY = {
    "engine": surface.engine,
    "results": surface.results,
    "commands": surface.commands,
    "settings": lambda: surface.settings(Settings, TelegramSettings, SlackSettings),
    "description": lambda: surface.description(Description),
}


def broken(then, now):
    return lost(then, now) + surface.newly_required(then, now)


@pytest.mark.parametrize("part", TODAY)
def test_names_arguments_and_defaults_are_kept(part):
    assert broken(RELEASED[part], TODAY[part]()) == []


def test_routes_keep_their_requests_and_replies(on_sqlite):
    assert broken(RELEASED["routes"], tour(on_sqlite[SCHEMAS[-1]])) == []


def test_the_widget_reads_the_same_attributes(on_sqlite):
    assert broken(RELEASED["widget"], surface.widget(on_sqlite[SCHEMAS[-1]].server)) == []


def test_a_description_may_reword_every_template_with_every_variable_and_filter(tmp_path):
    wording, lines = RELEASED["wording"], []
    for key, variables in wording["templates"].items():
        shown = [*variables, *wording["everywhere"], *(f"title | {name}" for name in wording["filters"])]
        lines.append(f'wording.{key} = "{" ".join("{{ " + one + " }}" for one in shown)}"')
    folder = shutil.copytree(SOURCES, tmp_path / "sources")
    own = (folder / "loans.toml").read_text().partition("[wording")[0]
    (folder / "loans.toml").write_text("\n".join([*lines, own]))
    rows = [REFUSED, REFUSED.values(), (5000, 100, "plenty", 40), (3000, 900, "some", 50)]
    (folder / "loans.csv").write_text("".join(",".join(map(str, row)) + "\n" for row in rows))

    added = askwhy(tmp_path, "add", folder / "loans.toml", "--sample", 0)
    assert added.returncode == 0, added.stderr


@pytest.mark.parametrize(
    ("now", "faults"),
    [
        ({"parameters": {"point": {"at": 0}, "seed": {"default": "0"}, "size": {"default": "3"}}, "more": {}}, 0),
        ({"parameters": {"point": {"at": 0, "default": "None"}, "seed": {"default": "0"}}}, 0),
        ({"parameters": {"point": {"at": 0}}}, 1),
        ({"parameters": {"point": {"at": 0}, "random_state": {"default": "0"}}}, 1),
        ({"parameters": {"point": {"at": 1}, "seed": {"default": "1"}}}, 2),
        ({"parameters": {"point": {"at": 0}, "seed": {}}}, 1),
        ({"parameters": {"point": {"at": 0}, "seed": {"default": "0"}, "size": {}}}, 1),
    ],
)
def test_the_comparison_passes_additions_and_fails_whatever_breaks_a_caller(now, faults):
    then = {"parameters": {"point": {"at": 0}, "seed": {"default": "0"}}}
    assert len(broken({"run": then}, {"run": now})) == faults
