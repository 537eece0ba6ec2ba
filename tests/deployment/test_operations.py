import json
import re

import httpx
import psycopg

from tests.running import metrics, until


def test_metrics_count_turns_intents_failures_and_model_calls_for_a_key_with_that_scope(pair, private, fickle):
    server = pair.free
    for headers in ({}, private.headers):
        assert httpx.get(f"{server.url}/metrics", headers=headers).status_code == 401
    key = server.run("keys", "create", "prometheus", "--scope", "metrics").stdout.strip()
    talk, unlucky = server.open("german_credit", "286"), server.open("fickle", "6")

    def grown_by(*messages, talk=talk):
        before = metrics(server, key)
        replies = [talk.say(message) for message in messages]
        after = metrics(server, key)
        return replies, lambda name, **labels: after(name, **labels) - before(name, **labels)

    (first, unclear), grown = grown_by("why this decision for application 333?", "blue sideways the")
    assert grown("askwhy_turn_seconds_count", system="german_credit") == grown("askwhy_turns_total") == 2
    assert unclear["understood"]["intent"] in ("unclear", "out_of_scope")
    assert [grown("askwhy_turns_total", intent=one["understood"]["intent"]) for one in (first, unclear)] == [1, 1]

    (advice,), grown = grown_by("what could I change")  # which the model confirms, though it has been read
    assert grown("askwhy_model_calls_total", system="german_credit") >= advice["explanation"]["cost"]["calls"] > 0
    assert grown("askwhy_model_rows_total", system="german_credit") >= advice["explanation"]["cost"]["rows"] > 0

    other = server.open("german_credit", "286")
    (_, again), grown = grown_by("why this decision for application 333?", "what could I change", talk=other)
    assert (again["messages"][-1]["text"], grown("askwhy_model_calls_total")) == (advice["messages"][-1]["text"], 0)

    with fickle.made_to("raise"):
        _, grown = grown_by("what if my income were 11111?", talk=unlucky)
    assert grown("askwhy_apologies_total", system="fickle") == 1


def test_logs_are_json_and_hold_no_secret_no_value_and_no_word_of_a_person(pair, private, fickle):
    server, link = pair.free, private.link(values={"income": 23_417_651, "debt": 9_876_543})
    talk, unlucky = server.open(link=link), server.open("fickle", "7")
    talk.say("what if my income were 8675309, said Zebedee")
    talk.post(txet="Zebedee")
    httpx.get(link)
    with fickle.made_to("raise"):
        unlucky.say("what if my income were 76543?")
    assert "something went wrong" in unlucky.text
    # PostgreSQL quotes the row that it refuses, and so would the errors of both Rasa and the gateway.
    with psycopg.connect(pair.database_url, autocommit=True) as connection:
        for table, check in (("events", "intent_name <> 'why'"), ("turns", "text NOT ILIKE '%quagga%'")):
            connection.execute(f"ALTER TABLE {table} ADD CONSTRAINT shy CHECK ({check}) NOT VALID")
            status = talk.post(text="why was I rejected, quagga?").status_code
            connection.execute(f"ALTER TABLE {table} DROP CONSTRAINT shy")
            assert status == 503

    until(lambda: "A turn failed in Rasa" in server.rasa_log.read_text())
    lines = [*server.log.read_text().splitlines(), *server.rasa_log.read_text().splitlines()]
    entries = [json.loads(line) for line in lines if not line.endswith("…") and "is ready at" not in line]
    assert {"ValueError", "CheckViolation"} <= {entry.get("error") for entry in entries}
    password = server.variables()["PGPASSWORD"]
    secrets = [talk.token, unlucky.token, link.rpartition("#")[2], private.key, server.secret, password]
    private_words = ["23417651", "23,417,651", "9876543", "8675309", "76543", "zebedee", "quagga"]
    logged = re.sub(r'"timestamp": "[^"]*"', "", "\n".join(lines)).lower()
    assert [one for one in (*secrets, *private_words) if one.lower() in logged] == []
