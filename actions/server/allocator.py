"""Stops glibc's allocator from keeping the memory that finished actions have freed. Elsewhere it does nothing."""

import ctypes
import platform
from functools import cache

M_ARENA_MAX = -8


def share_one_heap() -> None:
    """Make all threads allocate from one heap. It must be called before they start.

    By default glibc spreads threads over eight heaps for each core, and each heap keeps the space of the largest
    explanation that ran in it. Python runs one thread at a time, so it gains little from several.
    """
    if glibc := _glibc():
        glibc.mallopt(M_ARENA_MAX, 1)


def release_free_memory() -> None:
    """Give the heap's free pages back to the system, including those that lie between blocks in use."""
    if glibc := _glibc():
        glibc.malloc_trim(0)


@cache
def _glibc() -> ctypes.CDLL | None:
    return ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
