"""Whole conversations, as each profile reads them. To accept a change of wording, run with ACCEPT_WORDING=1."""

import os
import re
from pathlib import Path

import pytest

GOLDEN = Path(__file__).with_name("golden")
OPENINGS = {
    "lay_user": ("german_credit", "286"),
    "auditor": ("german_credit", "286"),
    "domain_expert": ("adult", "2"),
    "technical_expert": ("german_credit", "12"),
    "spam": ("sms_spam",),
}


@pytest.mark.parametrize("name", OPENINGS)
def test_a_conversation_reads_as_it_was_reviewed(server, name):
    file, talk = GOLDEN / f"{name}.txt", server.open(*OPENINGS[name])
    for said in re.findall(r"^> (.*)", file.read_text(encoding="utf-8"), re.MULTILINE):
        talk.press(said[1:-1]) if said.startswith("[") else talk.say(said)
    transcript = re.sub(r"(?<=reference is )\w+", "REFERENCE", "\n\n".join(filter(None, talk.transcript))) + "\n"
    if os.environ.get("ACCEPT_WORDING"):
        file.write_text(transcript, encoding="utf-8")
    assert transcript == file.read_text(encoding="utf-8")
