"""A real PostgreSQL on loopback, in a folder of its own, that tests and benchmarks can kill and start again."""

import os
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import psycopg

MISSING = "PostgreSQL is not installed: there is no initdb on PATH or under /usr/lib/postgresql"
NO_PGBOUNCER = "PgBouncer is not installed"
PATIENCE = 120
PGBOUNCER = """
[databases]
* = host=127.0.0.1 port={server}

[pgbouncer]
listen_addr = 127.0.0.1
listen_port = {port}
unix_socket_dir =
auth_type = scram-sha-256
auth_file = users.txt
pool_mode = session
"""


def programs():
    """The folder of the server's programs, or None."""
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), key=lambda path: float(path.parts[-3]))
    found = shutil.which("initdb") or (debian[-1] if debian else None)
    return found and Path(found).resolve().parent


def pgbouncer_program():
    return shutil.which("pgbouncer") or shutil.which("pgbouncer", path="/usr/sbin")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as bound:
        return bound.getsockname()[1]


@contextmanager
def running_postgres():
    with tempfile.TemporaryDirectory(prefix="askwhy-postgres-") as folder:
        server = Postgres(Path(folder)).start()
        try:
            yield server
        finally:
            server.stop()


class Postgres:
    def __init__(self, folder):
        self.folder, self.port, self.password = folder, free_port(), secrets.token_hex(8)
        self._data, self._log = folder / "data", folder / "log"
        # PostgreSQL refuses to run as root.
        self._as = {"cwd": folder, "user": "postgres" if os.geteuid() == 0 else None}
        (folder / "password").write_text(self.password)
        if self._as["user"]:
            for path in (folder, folder / "password"):
                shutil.chown(path, "postgres")
        options = ["--username=askwhy", "--pwfile=password", "--auth=scram-sha-256", "--encoding=UTF8", "--locale=C"]
        subprocess.run(
            [programs() / "initdb", *options, "--no-sync", self._data], check=True, capture_output=True, **self._as
        )

    def start(self):
        command = [programs() / "postgres", "-D", self._data, "-h", "127.0.0.1", "-p", str(self.port), "-k", ""]
        with self._log.open("a") as log:
            self.process = subprocess.Popen(command, stdout=log, stderr=log, **self._as)
        _wait_for_connection(self.url("postgres"), self.process, self._log)
        return self

    @contextmanager
    def behind_pgbouncer(self):
        """Runs PgBouncer in session mode, with its defaults. Yields what turns a URL into one through it."""
        port, log = free_port(), self.folder / "pgbouncer.log"
        (self.folder / "users.txt").write_text(f'"askwhy" "{self.password}"\n')
        (self.folder / "pgbouncer.ini").write_text(PGBOUNCER.format(server=self.port, port=port))

        def pooled(url):
            return url.replace(f":{self.port}/", f":{port}/")

        with log.open("a") as output:
            process = subprocess.Popen([pgbouncer_program(), "pgbouncer.ini"], stdout=output, stderr=output, **self._as)
        try:
            _wait_for_connection(pooled(self.url("postgres")), process, log)
            yield pooled
        finally:
            process.kill()
            process.wait()

    def kill(self):
        """Every one of its processes, with no chance to write anything."""
        self.process.send_signal(signal.SIGSTOP)  # or it would start new ones meanwhile
        workers = psutil.Process(self.process.pid).children()
        for worker in workers:
            with suppress(psutil.NoSuchProcess):
                worker.kill()
        self.process.kill()
        self.process.wait()
        for worker in workers:
            with suppress(psutil.NoSuchProcess):
                while worker.status() != psutil.STATUS_ZOMBIE:
                    time.sleep(0.01)

    def stop(self):
        self.process.send_signal(signal.SIGQUIT)
        self.process.wait(PATIENCE)

    def url(self, database):
        return f"postgresql://askwhy:{self.password}@127.0.0.1:{self.port}/{database}"

    def new_database(self):
        """The URL of an empty one."""
        name = f"askwhy_{secrets.token_hex(6)}"
        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self.url(name)


def _wait_for_connection(url, process, log):
    deadline = time.monotonic() + PATIENCE
    while True:
        with suppress(psycopg.OperationalError), psycopg.connect(url):
            return
        assert process.poll() is None and time.monotonic() < deadline, log.read_text()
        time.sleep(0.05)
