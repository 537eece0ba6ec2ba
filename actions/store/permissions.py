"""Keeps stored files from the machine's other users."""

import stat
from contextlib import suppress
from pathlib import Path


def make_private(path: Path) -> None:
    """Take away every permission but the owner's.

    A folder that is shared on purpose, as /tmp is, or that belongs to another user, as a container's volume may, stays
    as it is. So whatever holds personal data is also made private by itself.
    """
    with suppress(FileNotFoundError, PermissionError):
        mode = path.stat().st_mode
        if mode & (stat.S_IRWXG | stat.S_IRWXO) and not mode & stat.S_ISVTX:
            path.chmod(mode & stat.S_IRWXU)
