"""The kind of fault that whoever meets it can mend."""

import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class UserFacingError(Exception):
    """Its message names the cause, in words that can be shown as they are."""


@contextmanager
def writing(path: Path | str) -> Iterator[None]:
    """Name the path if the block finds no room to write. The system's own error names none."""
    try:
        yield
    except OSError as error:
        if error.errno not in NO_ROOM:
            raise
        cause = os.strerror(error.errno or 0)
        raise UserFacingError(f"{path} cannot be written: {cause}. Make room on its disk, and try again.") from None
