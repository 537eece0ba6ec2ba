import gc
import shutil
import weakref
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from actions.operations.checking import check_system
from actions.systems import catalogue as catalogues
from actions.systems.catalogue import EARLIER_VERSIONS_IN_MEMORY, Catalogue
from actions.systems.errors import DescriptionError, ModelUnavailable, UnknownName
from tests.systems.workbench import OUTCOMES

POLICY = "def decide(rows):\n    return (rows.income >= {}).map({{True: 'approved', False: 'rejected'}})\n"
RECIPE = """
from sklearn.tree import DecisionTreeClassifier
def unseen(table):
    return table["income"] < 0
def train(features, outcomes):
    outcomes = (features["income"] >= {}).map({{True: "approved", False: "rejected"}})
    return DecisionTreeClassifier().fit(features, outcomes)
"""


def add_policy(bench, table, least):
    (bench.folder / "policy.py").write_text(POLICY.format(least))
    return bench.add(table, model="policy:decide").versions.key


def approves(system, income):
    return system.decide(system.record("0001") | {"income": income}).favourable


def test_an_earlier_version_decides_as_it_did_once_the_operators_files_are_gone(bench, table):
    first, second = add_policy(bench, table, 2000), add_policy(bench, table, 4000)
    for name in ("policy.py", "loans.csv", "loans.toml"):
        (bench.folder / name).unlink()
    restarted = bench.catalogue()
    assert restarted.get("loans").versions.key == second
    assert (approves(restarted.get("loans", first), 3000), approves(restarted.get("loans"), 3000)) == (True, False)


def test_the_same_system_has_the_same_key_however_its_table_was_saved(bench, table, model):
    first = bench.add(table, model).versions.key
    table.to_csv(bench.folder / "other.csv", sep=";", decimal=",", index=False)
    assert bench.add(data="other.csv").versions.key == first
    assert bench.add(title="Other").versions.key != first


def test_a_running_catalogue_offers_what_another_process_adds(bench, table, model):
    running = bench.catalogue()
    assert running.descriptions() == {}
    bench.add(table, model, "public = true\n" + OUTCOMES)
    assert running.public("loans") is running.get("loans")
    private = bench.add()
    assert (running.descriptions(), running.get("loans").versions.key) == ({}, private.versions.key)
    with pytest.raises(UnknownName):
        running.public("loans")


def test_a_failed_add_leaves_every_file_as_it_was(bench, table, model):
    def files():
        return {file: file.read_bytes() for file in bench.home.rglob("*") if file.is_file()}

    bench.add(table, model)
    before = files()
    with pytest.raises(DescriptionError):
        bench.add(table.drop(columns="rate"))
    assert files() == before


def test_systems_that_are_added_at_once_are_all_kept(bench, table, model):
    names = [f"system_{number}" for number in range(4)]
    checked = [check_system(bench.write(table, model, "public = true\n" + OUTCOMES, name=name)) for name in names]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda candidate: bench.catalogue().register(candidate), checked))
    assert list(bench.catalogue().descriptions()) == names


def test_only_a_few_earlier_versions_stay_in_memory(bench, table):
    running, loaded = bench.catalogue(), []
    for least in range(2000, 2000 + EARLIER_VERSIONS_IN_MEMORY + 3):
        key = add_policy(bench, table, least)
        loaded.append((key, weakref.ref(running.get("loans"))))
    gc.collect()
    assert sum(held() is not None for _, held in loaded) <= EARLIER_VERSIONS_IN_MEMORY + 1
    assert approves(running.get("loans", loaded[0][0]), 2000)


@pytest.mark.parametrize("key", ["../loans", "0" * 16 + f"-{'0' * 16}" * 2])
def test_an_unknown_version_is_refused(bench, table, model, key):
    bench.add(table, model)
    with pytest.raises(UnknownName, match="no longer here"):
        bench.catalogue().get("loans", key)


def test_a_built_in_system_keeps_its_earlier_version_through_an_upgrade(bench, table, monkeypatch):
    shipped = bench.folder / "demo"
    shipped.mkdir()
    monkeypatch.setattr(catalogues, "BUILT_IN", bench.folder)
    monkeypatch.setattr(catalogues, "BUILT_IN_NAMES", ("demo",))
    table[["id", "income", "outcome"]].to_csv(shipped / "loans.csv", index=False)
    bench.write(name="demo", model="recipe.py").rename(shipped / "system.toml")
    (shipped / "recipe.py").write_text(RECIPE.format(2000))
    first = Catalogue(bench.home).get("demo").versions.key
    (shipped / "recipe.py").write_text(RECIPE.format(4000))
    upgraded = Catalogue(bench.home)
    assert (approves(upgraded.get("demo", first), 3000), approves(upgraded.get("demo"), 3000)) == (True, False)
    with pytest.raises(UnknownName):
        bench.catalogue().get("demo")


def test_a_function_whose_own_files_have_changed_is_noticed(bench, table):
    least = "int(__import__('pathlib').Path(__file__).with_name('least.txt').read_text())"
    (bench.folder / "least.txt").write_text("2000")
    add_policy(bench, table, least)
    (bench.folder / "least.txt").write_text("4000")
    with pytest.raises(ModelUnavailable, match="no longer answers as it did"):
        approves(bench.catalogue().get("loans"), 3000)


def test_a_damaged_system_is_named_and_leaves_the_others_on_offer(bench, table, model):
    broken = bench.add(table, model, "public = true\n" + OUTCOMES)
    bench.add(None, None, "public = true\n" + OUTCOMES, name="sound")
    (bench.home / "systems" / "loans" / broken.versions.key / "system.json").write_text("{")
    assert list(bench.catalogue().descriptions()) == ["sound"]
    with pytest.raises(DescriptionError, match="damaged"):
        bench.catalogue().get("loans")


def test_a_home_in_the_first_stored_format_still_opens(bench):
    shutil.copytree(Path(__file__).with_name("format_1"), bench.home / "systems")
    system = bench.catalogue().get("loans")
    assert system.record("0002") == {"income": 4000, "city": "Besançon"}
    assert (approves(system, 2999), approves(system, 3000)) == (False, True)
