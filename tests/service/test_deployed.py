"""One service set up as an operator would: behind an HTTPS proxy, with a listed site, a brand and a webhook."""

import hashlib
import hmac
import json
import os
import re
import signal
import ssl
from http.server import BaseHTTPRequestHandler
from types import SimpleNamespace

import httpx
import psutil
import pytest
from playwright.sync_api import expect

from bot.settings import Settings
from tests.browsing import PATIENCE_MS, PHONE, Chat, assert_accessible
from tests.postgres import free_port
from tests.proxy import NO_NGINX, nginx_program, running_nginx
from tests.running import Server, fetch, new_home, site, until, with_demos
from tests.serving import served

NAME, CONTACT, SECRET = "Quokka & <Sons>", "help@quokka.example", "a secret of the ticket system"


class TicketSystem(BaseHTTPRequestHandler):
    """Gives its `statuses` in turn, and then 200."""

    statuses, calls = [], []

    def do_POST(self):
        body, status = self.rfile.read(int(self.headers["Content-Length"])), [*self.statuses, 200][0]
        del self.statuses[:1]
        self.calls.append(SimpleNamespace(status=status, headers=self.headers, body=body))
        self.send_response(status)
        self.end_headers()


@pytest.fixture(scope="module")
def deployment(tmp_path_factory):
    pages, port = tmp_path_factory.mktemp("site"), free_port()
    with site(pages) as listed, site(pages) as unlisted, served(TicketSystem) as tickets:
        url = f"https://127.0.0.1:{port}/askwhy"
        brand = {"name": NAME, "colour": "#ffd400", "contact": CONTACT}
        server = Server(
            with_demos(new_home(tmp_path_factory.mktemp("home"))),
            **{"public_url": url, "trusted_proxies": "127.0.0.1", "origins": listed},
            **{"webhook_url": tickets, "webhook_secret": SECRET, **brand},
        ).start()
        tag = f'<script src="{server.url}/widget.js" data-system="german_credit" data-case="286" data-target="main">'
        (pages / "index.html").write_text(f"<!doctype html><main></main>{tag}</script>")
        yield SimpleNamespace(server=server, url=url, port=port, listed=listed, unlisted=unlisted)
        server.stop()


@pytest.fixture
def deployed(deployment):
    if deployment.server.process.poll() is not None:
        deployment.server.start()
    return deployment


@pytest.fixture
def certificate(deployed, tmp_path):
    if not nginx_program():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(NO_NGINX)
    with running_nginx(tmp_path, deployed.port, deployed.server.settings["port"]) as certificate:
        yield certificate


def test_an_unlisted_site_is_told_so_at_once_and_logged_while_a_listed_one_works(page, deployed):
    page.goto(deployed.unlisted)
    log = page.get_by_role("log")
    expect(log).to_contain_text(f"list {deployed.unlisted} in ASKWHY_ORIGINS", timeout=PATIENCE_MS)
    expect(log).to_contain_text(CONTACT)
    expect(page.get_by_text("starting up")).to_have_count(0)
    with page.expect_response("**/api/site"):
        page.get_by_role("button", name="Try again").click()
    expect(log.locator(".notice")).to_have_count(1)
    (logged,) = (line for line in deployed.server.log.read_text().splitlines() if "ASKWHY_ORIGINS" in line)
    assert json.loads(logged)["origin"] == deployed.unlisted
    read = "(url) => fetch(url).then(() => 'read', () => 'withheld')"
    assert page.evaluate(read, f"{deployed.server.url}/api/systems") == "withheld"

    page.goto(deployed.listed)
    expect(Chat(page).log).to_contain_text("rejected")


def test_a_link_its_notice_and_its_download_work_over_https_under_the_public_address(browser, deployed, certificate):
    link = deployed.server.run("link", "german_credit", "286").stdout.split()[0]
    assert link.startswith(f"{deployed.url}/case#")
    with browser.new_context(ignore_https_errors=True, viewport=PHONE) as context:
        page, requested = context.new_page(), []
        context.on("request", lambda request: requested.append(request.url))
        page.goto(link)
        chat = Chat(page)
        expect(page.get_by_role("banner")).to_have_text(NAME)
        expect(page.get_by_role("banner")).to_have_css("background-color", "rgb(255, 212, 0)")
        expect(page.get_by_role("heading", level=1)).to_have_text("Application 286")
        chat.say("can I have this in writing")
        assert_accessible(page)
        with page.expect_popup() as notice:
            page.get_by_role("link", name="Open the written notice").click()
        expect(notice.value.get_by_role("heading", level=1)).to_contain_text("286")
        chat.say("I want to download this conversation")
        download = chat.log.get_by_role("link").last.get_attribute("href")
        with page.expect_download() as saved:
            page.goto(f"{download}).")
        assert "can I have this in writing" in saved.value.path().read_text()
        assert_accessible(page)
        tokens = [address.partition("#")[2] for address in (link, notice.value.url, download)]
    assert [len(token) for token in tokens] == [40] * 3
    assert not [url for url in requested if any(token in url.partition("#")[0] for token in tokens)]
    assert all(url.startswith(f"{deployed.url}/") for url in [*requested, download])

    with httpx.Client(verify=ssl.create_default_context(cafile=certificate)) as client:
        assert "can I have this in writing" in fetch(download, client).text
        erased = client.get(f"{deployed.url}/notices/{'0' * 40}")
    assert (erased.status_code, erased.headers["Content-Type"]) == (404, "text/html; charset=utf-8")
    assert CONTACT in erased.text
    assert "Quokka &amp; &lt;Sons&gt;" in erased.text


def test_the_webhook_is_called_again_until_it_is_taken(deployed):
    TicketSystem.statuses[:] = [503]
    talk = deployed.server.open("german_credit", "286")
    for text in ("I want a person", "you left out my wombat farm", "yes"):
        talk.say(text)
    reference = re.search(r"reference is (\w+)", talk.text)[1]
    store = Settings(home=deployed.server.home, database_url=None).store()
    until(lambda: TicketSystem.calls and not store.reviews.unannounced())

    assert [call.status for call in TicketSystem.calls] == [503, 200]
    for call in TicketSystem.calls:
        signed = f"{call.headers['Askwhy-Timestamp']}.".encode() + call.body
        signature = hmac.new(SECRET.encode(), signed, hashlib.sha256).hexdigest()
        assert call.headers["Askwhy-Signature"] == f"sha256={signature}"
        assert json.loads(call.body)["url"] == f"{deployed.url}/review#{reference}"
        assert b"wombat" not in call.body
    first, second = (int(call.headers["Askwhy-Timestamp"]) for call in TicketSystem.calls)
    assert second > first, "a receiver refuses an old timestamp, so each try is signed anew"


# Last, since it stops the service, and any test after it would have to start it again.
def test_an_applicant_learns_why_and_what_to_change_across_a_crash(page, credit, deployed):
    server = deployed.server
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    page.goto(server.url)
    expect(page.get_by_role("heading", name="Application 286", exact=True)).to_be_visible()
    chat = Chat(page)
    why, simpler, detailed = (chat.say(text) for text in ("why was I rejected", "simpler please", "more detail"))
    reasons = ["checking account", "10,722 DM", "47 months", "loan purpose"]
    assert [[reason in said for reason in reasons].count(True) for said in (why, simpler, detailed)] == [3, 2, 4]
    expect(chat.log.locator("[data-chart=bars]")).to_have_count(3)

    orphans = psutil.Process(server.process.pid).children(recursive=True)
    server.stop(signal.SIGKILL)
    until(lambda: not alive(orphans))
    server.start()
    page.reload()
    chat = Chat(page)
    expect(chat.log.locator("[data-from=person]")).to_have_count(3)
    assert chat.say("simpler please") == why

    assert "would be approved if your checking account were “balance of 200 DM or more”" in chat.say(
        "what could I change"
    )
    assert credit.decide("286", checking_account="200 DM or more") == "good"
    other_way = chat.say("I can't change that")
    assert "repayment period were 11 months" in other_way
    assert "loan amount were 2,500 DM" in other_way
    assert credit.decide("286", duration=11, amount=2500) == "good"
    assert "Keeping your checking account unchanged" in chat.say("I can't change that")
    assert all(url.startswith(server.url) for url in requested)

    children = psutil.Process(server.process.pid).children(recursive=True)
    assert children
    assert server.stop(signal.SIGINT) == 0
    assert not alive(children)
    assert "Training" not in server.log.read_text()


def alive(processes):
    def lives(process):
        try:
            return process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    return [process for process in processes if lives(process)]
