"""Makes the environment of a model that another release of scikit-learn saved."""

import bz2
import io
import lzma
import os
import re
import subprocess
import sys
import zlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib.metadata import PackageNotFoundError
from importlib.metadata import version as installed
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from filelock import FileLock
from uv import find_uv_bin

from actions.systems.errors import DescriptionError

SAVED_BY = re.compile(rb"_sklearn_version.{1,400}?(\d\.\d+\.\d+)", re.DOTALL)
COMPRESSIONS: dict[bytes, Callable[[bytes], bytes]] = {
    b"x": zlib.decompress,
    b"\x1f\x8b": lambda content: zlib.decompress(content, 31),
    b"BZ": bz2.decompress,
    b"\xfd7zXZ": lzma.decompress,
    b"]\x00": lzma.decompress,
    b"PK": lambda content: ZipFile(io.BytesIO(content)).read("schema.json"),
}
"""By the first bytes of a file that joblib or skops has written."""
COMPANIONS = {
    (1, 4): ("numpy<2", "scipy<1.14", "pandas<2.3", "pyarrow<21"),
    (1, 7): ("numpy<2.4", "scipy<1.17", "pandas<3", "pyarrow"),
}
"""What suits each release up to this one. pandas 3 keeps its texts in pyarrow, and XGBoost its categories."""
LATEST = ("pandas", "pyarrow")
LAST_WITHOUT_NEWER_PYTHONS = (1, 5)


def uncompressed(content: bytes) -> bytes:
    """A damaged file is given as it is, for its loader to refuse."""
    for start, decompress in COMPRESSIONS.items():
        if content.startswith(start):
            with suppress(zlib.error, OSError, EOFError, ValueError, KeyError, lzma.LZMAError, BadZipFile):
                return decompress(content)
    return content


def other_release(pickled: bytes) -> str | None:
    """Name the scikit-learn that saved a model, unless it differs from Askwhy's by a patch at most."""
    found = SAVED_BY.search(pickled)
    return found[1].decode() if found and _series(found[1].decode()) != _series(installed("scikit-learn")) else None


def environment_for(release: str, packages: Sequence[str], folder: Path) -> Path:
    """Give the Python of an environment under `folder` with that scikit-learn and these packages, made on first use."""
    home = folder / "-".join(["scikit-learn", release, *packages])
    python, ready = home / "bin" / "python", home / "ready"
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{home}.lock"):
        if not (ready.exists() and python.exists()):
            is_too_new = _series(release) <= LAST_WITHOUT_NEWER_PYTHONS and sys.version_info >= (3, 12)
            companions = next((own for last, own in COMPANIONS.items() if _series(release) <= last), LATEST)
            wanted = [f"scikit-learn=={release}", *companions, *map(_as_here, packages)]
            _uv(release, "venv", "--clear", "--python", "3.11" if is_too_new else sys.executable, home)
            _uv(release, "pip", "install", "--only-binary", ":all:", "--python", python, *wanted)
            ready.touch()
    return python


def _as_here(package: str) -> str:
    try:
        return f"{package}<={installed(package)}"
    except PackageNotFoundError:
        return package


def _uv(release: str, *arguments: str | Path) -> None:
    variables = {"UV_SYSTEM_CERTS": "true", **os.environ}  # a company's package index has its own certificate
    done = subprocess.run([find_uv_bin(), "--quiet", *arguments], capture_output=True, text=True, env=variables)
    if done.returncode:
        raise DescriptionError(
            f"model: it was saved by scikit-learn {release}, and Askwhy runs {installed('scikit-learn')}. An "
            f"environment for it could not be made: {' '.join(done.stderr.split())[:300]}\n"
            "Name the Python that it was made with as `model_python`."
        )


def _series(release: str) -> tuple[int, ...]:
    return tuple(map(int, release.split(".")[:2]))
