"""Runs a command for as long as standard input stays open.

The system closes a pipe however its owner ends, `kill -9` included, so the command cannot outlive Askwhy.
"""

import os
import subprocess
import sys
import threading


def main(command: list[str]) -> int:
    # Descriptors stay open, because Rasa is handed its listening socket.
    child = subprocess.Popen(command, stdin=subprocess.DEVNULL, close_fds=False)

    def end_with_input() -> None:
        while os.read(sys.stdin.fileno(), 1024):
            pass
        child.kill()

    threading.Thread(target=end_with_input, daemon=True).start()
    return child.wait()


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
