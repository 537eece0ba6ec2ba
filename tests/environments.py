"""Other people's Python environments, which are kept from one run to the next."""

import subprocess
import sys

from uv import find_uv_bin

from tests.running import ROOT


def python_with(name, *requirements):
    environment = ROOT / ".cache" / name
    python = environment / "bin" / "python"
    subprocess.run([find_uv_bin(), "venv", "-q", "--allow-existing", "-p", sys.executable, environment], check=True)
    subprocess.run([find_uv_bin(), "pip", "install", "-q", "-p", python, *requirements], check=True)
    return python
