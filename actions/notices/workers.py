"""Where work on a system is done: on this machine's cores, or on a Dask cluster."""

import tempfile
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import loky

from actions.errors import UserFacingError
from actions.systems.system import System
from actions.systems.versions.storage import read_version

ONE_THREAD_EACH = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
IDLE_SECONDS = 20
"""After which a worker ends by itself, as it must if its parent was killed."""
CONNECT_SECONDS = 10

Work = Callable[[System], Any]


@dataclass(frozen=True)
class Workers:
    count: int
    submit: Callable[[str, Work], Future[Any]]
    """Takes the key of the system's version first."""


@contextmanager
def local_workers(versions: Path, count: int | None) -> Iterator[Workers]:
    count = count or loky.cpu_count()
    if count == 1:  # a second process would only add its start
        with ThreadPoolExecutor(1) as thread:
            system_in = cache(read_version)
            yield Workers(1, lambda key, work: thread.submit(lambda: work(system_in(versions / key))))
        return
    pool = loky.ProcessPoolExecutor(count, timeout=IDLE_SECONDS, env=ONE_THREAD_EACH)
    try:
        yield Workers(count, lambda key, work: pool.submit(_from_folder, versions / key, work))
    finally:
        pool.shutdown(kill_workers=True)


@contextmanager
def dask_workers(versions: Path, scheduler: str) -> Iterator[Workers]:
    """Connect to a Dask cluster. Its workers need Askwhy installed, but not its home: they are sent the system."""
    try:
        import distributed
    except ImportError:
        raise UserFacingError(
            "--scheduler needs Dask. Install Askwhy with its extra, as in: pip install '.[dask]'"
        ) from None
    dask: Any = distributed
    try:
        client = dask.Client(scheduler, timeout=CONNECT_SECONDS)
    except (OSError, ValueError):
        raise UserFacingError(f"No Dask scheduler answers at {scheduler}.") from None

    @cache
    def packed(key: str) -> Any:
        files = {str(file.relative_to(versions)): file.read_bytes() for file in (versions / key).iterdir()}
        # A task, and not scattered data, so that Dask can make it again for a worker that joins or restarts.
        return client.submit(PackedSystem, files, key=f"askwhy-{key}")

    with client:
        count = max(1, sum(client.nthreads().values()))
        yield Workers(count, lambda key, work: client.submit(PackedSystem.run, packed(key), work, pure=False))


class PackedSystem:
    """A system's files, which become the system on the worker that opens them."""

    def __init__(self, files: Mapping[str, bytes]) -> None:
        self._files = files

    def __reduce__(self) -> tuple[Any, ...]:
        return PackedSystem, (self._files,)

    def run(self, work: Work) -> Any:
        if not hasattr(self, "_system"):
            with tempfile.TemporaryDirectory() as folder:
                for name, content in self._files.items():
                    (Path(folder) / name).parent.mkdir(parents=True, exist_ok=True)
                    (Path(folder) / name).write_bytes(content)
                self._system = read_version(next(Path(folder).iterdir()), is_at_home=False)
        return work(self._system)


_system_in = cache(read_version)


def _from_folder(version: Path, work: Work) -> Any:
    return work(_system_in(version))
