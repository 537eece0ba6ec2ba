import json

from benchmarks.intents import main


def test_messages_are_scored_through_the_running_service(server, tmp_path, capsys):
    messages = [
        {"text": "what if I repaid it in two years", "intents": ["what_if"], "values": {"duration": 24}},
        {"text": "can you simplfy that", "intents": ["simpler"]},
        {"text": "hwat shoud I chagne", "intents": ["what_to_change"]},
        {"text": "what if I were 40", "intents": ["what_if"], "values": {"age": 41}},
        {"text": "why was I rejected", "intents": ["contest"]},
    ]
    (tmp_path / "file.jsonl").write_text("\n".join(map(json.dumps, messages)))
    main(tmp_path / "file.jsonl", "german_credit", url=server.url)
    summary, _, *confusions = capsys.readouterr().out.splitlines()
    assert summary.startswith("Understood 3 of 5: 60.0%")
    assert confusions == ["   1  the values differ", "   1  contest → why"]
