"""python start.py FOLDER: a model's own process. FOLDER is its description's, and has its helper modules."""

import importlib
import os
import sys
import threading
import time
from pathlib import Path
from types import ModuleType

HERE = Path(__file__).parent
PACKAGES = {"askwhy_portable": HERE, "explain_engine": HERE.parents[3] / "explain_engine"}
"""They are made up from their folders, since Askwhy is not installed here and most of it could not be imported."""


def end_with(parent: int) -> None:
    """A model that hangs would never see that its input has ended."""
    while os.getppid() == parent:
        time.sleep(1)
    os._exit(1)


def main() -> None:
    # What the model prints must not get among the replies, nor into a log: it may quote a case.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    for stream in (0, 1):
        os.dup2(os.open(os.devnull, os.O_RDWR), stream)
    threading.Thread(target=end_with, args=(os.getppid(),), daemon=True).start()
    for name, folder in PACKAGES.items():
        sys.modules[name] = ModuleType(name)
        sys.modules[name].__path__ = [str(folder)]
    sys.path = [entry for entry in sys.path if Path(entry).resolve() != HERE.resolve()]
    serving = importlib.import_module("askwhy_portable.serving")
    sys.path.insert(0, sys.argv[1])
    serving.serve(requests, replies)


if __name__ == "__main__":
    main()
