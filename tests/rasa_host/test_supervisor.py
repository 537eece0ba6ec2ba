import sys

import psutil
from anyio.from_thread import start_blocking_portal

from bot.rasa_host.server import RasaServer
from bot.rasa_host.setup import Prepared
from bot.rasa_host.supervisor import Supervisor
from tests.running import until

# Stands in for Rasa's interpreter. It answers one health check, and then lives on without answering.
SEIZING = f"""#!{sys.executable}
import json, os, socket, time
print(os.getpid(), flush=True)
with socket.socket(fileno=json.loads(os.environ["ASKWHY_RASA_SETTINGS"])["socket"]) as bound:
    with bound.accept()[0] as connection:
        connection.recv(4096)
        connection.sendall(b"HTTP/1.1 204 No Content\\r\\nConnection: close\\r\\n\\r\\n")
time.sleep(600)
"""


def test_a_rasa_that_lives_but_no_longer_answers_is_replaced(tmp_path):
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin" / "python").write_text(SEIZING)
    (tmp_path / "bin" / "python").chmod(0o755)
    log, rasa = tmp_path / "log", RasaServer("secret")
    supervisor = Supervisor(
        prepared=Prepared(tmp_path, tmp_path),
        url=None,
        database_url=f"sqlite:///{tmp_path}/askwhy.db",
        actions_url="http://127.0.0.1:0",
        secret="secret",
        scratch=tmp_path / "scratch",
        log=log,
        stuck_seconds=1,
    )
    with start_blocking_portal() as portal:
        supervising = portal.start_task_soon(supervisor.run, rasa)
        try:
            until(lambda: len(log.read_text().split() if log.exists() else []) == 2)
            assert not psutil.pid_exists(int(log.read_text().split()[0]))
        finally:
            supervising.cancel()
