import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from bot.dialogue.workshop import Workshop


def write(folder):
    (folder / "thing").write_text("made")


def refuse(folder):
    raise AssertionError("made again")


def test_a_thing_is_made_again_only_when_its_inputs_change(tmp_path):
    workshop = Workshop(tmp_path, print)
    first = workshop.get("kind", "a", "thing", write)
    assert workshop.get("kind", "a", "thing", refuse) == first
    assert workshop.get("kind", "b", "thing", write) != first


def test_interrupted_work_is_not_taken_for_finished(tmp_path):
    def half(folder):
        (folder / "thing").write_text("half")
        (folder / "debris").touch()
        raise KeyboardInterrupt

    workshop = Workshop(tmp_path, print)
    with pytest.raises(KeyboardInterrupt):
        workshop.get("kind", "a", "thing", half)
    folder = workshop.get("kind", "a", "thing", write)
    assert (folder / "thing").read_text() == "made"
    assert not (folder / "debris").exists()


def test_a_deleted_product_is_made_again(tmp_path):
    workshop = Workshop(tmp_path, print)
    (workshop.get("kind", "a", "thing", write) / "thing").unlink()
    assert (workshop.get("kind", "a", "thing", write) / "thing").exists()


def test_a_second_maker_waits_and_takes_the_work_of_the_first(tmp_path):
    started, waiting = threading.Event(), threading.Event()

    def slowly(folder):
        started.set()
        waiting.wait()
        write(folder)

    with ThreadPoolExecutor() as pool:
        first = pool.submit(Workshop(tmp_path, print).get, "kind", "a", "thing", slowly)
        started.wait()
        second = Workshop(tmp_path, lambda _: waiting.set()).get("kind", "a", "thing", refuse)
    assert second == first.result()


def test_old_versions_do_not_pile_up(tmp_path):
    workshop = Workshop(tmp_path, print)
    for inputs in range(6):
        workshop.get("kind", inputs, "thing", write)
    assert len(list(tmp_path.glob("kind-*"))) == 3
