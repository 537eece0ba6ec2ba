import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from bot.rasa_host.build_cache import BuildCache


def write(folder):
    (folder / "thing").write_text("made")


def refuse(folder):
    raise AssertionError("made again")


def test_a_thing_is_made_again_only_when_its_inputs_change(tmp_path):
    cache = BuildCache(tmp_path, print)
    first = cache.get("kind", "a", "thing", write)
    assert cache.get("kind", "a", "thing", refuse) == first
    assert cache.get("kind", "b", "thing", write) != first


def test_interrupted_work_is_not_taken_for_finished(tmp_path):
    def half(folder):
        (folder / "thing").write_text("half")
        (folder / "debris").touch()
        raise KeyboardInterrupt

    cache = BuildCache(tmp_path, print)
    with pytest.raises(KeyboardInterrupt):
        cache.get("kind", "a", "thing", half)
    folder = cache.get("kind", "a", "thing", write)
    assert (folder / "thing").read_text() == "made"
    assert not (folder / "debris").exists()


def test_a_deleted_product_is_made_again(tmp_path):
    cache = BuildCache(tmp_path, print)
    (cache.get("kind", "a", "thing", write) / "thing").unlink()
    assert (cache.get("kind", "a", "thing", write) / "thing").exists()


def test_a_second_maker_waits_and_takes_the_work_of_the_first(tmp_path):
    started, waiting = threading.Event(), threading.Event()

    def slowly(folder):
        started.set()
        waiting.wait()
        write(folder)

    with ThreadPoolExecutor() as pool:
        first = pool.submit(BuildCache(tmp_path, print).get, "kind", "a", "thing", slowly)
        started.wait()
        second = BuildCache(tmp_path, lambda _: waiting.set()).get("kind", "a", "thing", refuse)
    assert second == first.result()


def test_old_versions_do_not_pile_up(tmp_path):
    cache = BuildCache(tmp_path, print)
    for inputs in range(6):
        cache.get("kind", inputs, "thing", write)
    assert len(list(tmp_path.glob("kind-*"))) == 3
