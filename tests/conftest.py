import os
import runpy
import shutil
from types import SimpleNamespace

import pandas as pd
import pytest
from playwright.sync_api import sync_playwright

from tests.postgres import MISSING, programs, running_postgres
from tests.running import ROOT, Server, new_home


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Tests that share a costly fixture go to the same process."""
    for item in items:
        item.add_marker(pytest.mark.xdist_group("server" if "server" in item.fixturenames else item.path.parent.name))


@pytest.fixture(scope="module")
def browser():
    """The system's Chromium, or else Playwright's own. While it is open, its thread can run no other event loop."""
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        yield chromium
        chromium.close()


@pytest.fixture
def page(browser):
    page = browser.new_page(reduced_motion="reduce")
    faults = []
    page.on("pageerror", lambda error: faults.append(error))
    yield page
    page.close()
    assert faults == []


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    server = Server(new_home(tmp_path_factory.mktemp("home"))).start()
    yield server
    server.stop()


@pytest.fixture(scope="session")
def postgres():
    if programs() is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(MISSING)
    with running_postgres() as server:
        yield server


@pytest.fixture(scope="session")
def credit():
    """The German credit forest, trained apart from the service, to check the replies against."""
    folder = ROOT / "data" / "german_credit"
    table, recipe = pd.read_csv(folder / "german_credit.csv"), runpy.run_path(str(folder / "recipe.py"))
    cases, unseen = table.drop(columns=["application", "risk"]), recipe["unseen"](table)
    model = recipe["train"](cases[~unseen], table["risk"][~unseen])
    cases, truth = cases.set_axis(table["application"].astype(str)), table["risk"][unseen].to_numpy()
    return SimpleNamespace(
        model=model,
        cases=cases,
        unseen=unseen.to_numpy(),
        truth=truth,
        decide=lambda case, **changes: model.predict(cases.loc[[case]].assign(**changes))[0],
        chance=lambda case, **changes: model.predict_proba(cases.loc[[case]].assign(**changes))[0, 1],
    )
