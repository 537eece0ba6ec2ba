"""An operator's routes in this process, with a key that posts cases and answers requests."""

import html
import re

from tests.cases.operator import REFUSED
from tests.routes import client_of


class Office:
    def __init__(self, operator, system="loans"):
        self.operator, self.system, self.client = operator, system, client_of(operator.askwhy, home=operator.home)
        self.headers = {"Authorization": f"Bearer {operator.store.keys.create('ana', ['cases', 'reviews'], [])}"}

    def post(self, case, values=REFUSED, **more):
        body = {"system": self.system, "case": case, "values": values, **more}
        return self.client.post("/api/cases", json=body, headers=self.headers)

    def talk(self, case, values=REFUSED, **more):
        return self.operator.askwhy.open(link=self.post(case, values, **more).raise_for_status().json()["link"])

    def dispute(self, talk):
        talk.say("a person please", "contest")
        if not talk.state.in_force.details:  # a correction already says what is wrong
            talk.press("Nothing to add")
        talk.press("Yes, send it")
        return talk.queue[-1].reference

    def review(self, reference):
        return self.client.get(f"/api/reviews/{reference}", headers=self.headers).raise_for_status().json()

    def answer(self, reference, answer="We have looked again.", **more):
        body = {"answer": answer, **more}
        return self.client.post(f"/api/reviews/{reference}/answer", json=body, headers=self.headers)

    def preview(self, reference, **corrections):
        body = {"corrections": corrections}
        return self.client.post(f"/api/reviews/{reference}/preview", json=body, headers=self.headers)

    def read(self, talk, path=""):
        headers = {"Authorization": f"Bearer {talk.token}"}
        return self.client.get(f"/api/conversations/{talk.id}{path}", headers=headers).raise_for_status().json()

    def page(self, talk):
        return self.read(talk, "/case")["case"]

    def ask_for_notice(self, talk):
        """Its token, or None if none is given."""
        links = [one["link"] for one in talk.say("in writing", "in_writing")["messages"] if "link" in one]
        return links[0]["url"].rpartition("#")[2] if links else None

    def notice(self, token):
        page = self.client.get("/notices/", headers={"Authorization": f"Bearer {token}"}).raise_for_status().text
        return " ".join(html.unescape(re.sub(r"(?s)<style>.*</style>|<[^>]+>", " ", page)).split())
