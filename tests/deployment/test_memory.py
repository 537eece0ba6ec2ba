import platform
import subprocess
import sys

import pytest

from tests.running import ROOT

# In a process of its own, since the allocator's settings last for good.
CROWD = """
import asyncio, threading, numpy as np, psutil
from actions.server.allocator import share_one_heap
from actions.server.threads import ActionThreads

def explain():
    samples = [np.ones(500_000) for _ in range(4)]
    kept.append(np.ones(1000))
    together.wait()
    return len(samples)

async def crowd():
    threads = ActionThreads(60)
    for _ in range(3):
        await asyncio.gather(*(threads.run("loans", explain) for _ in range(together.parties)))

share_one_heap()
kept, together, before = [], threading.Barrier(8), psutil.Process().memory_info().rss
np.ones(2_000_000)  # once glibc has freed a large block, it takes such blocks from its heaps
asyncio.run(crowd())
for thread in set(threading.enumerate()) - {threading.main_thread()}:
    thread.join()
print((psutil.Process().memory_info().rss - before) / 1e6)
"""


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="only glibc's allocator is tuned")
def test_eight_actions_of_16_mb_each_leave_under_4_mb_behind():
    assert float(subprocess.check_output([sys.executable, "-c", CROWD], cwd=ROOT)) < 4
