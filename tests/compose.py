"""The commands and settings of docker-compose.yml as plain processes, with loopback for the containers' network."""

import os
import re
import secrets
import subprocess
import sys
from urllib.parse import urlsplit

import yaml

from tests.postgres import free_port
from tests.running import COMMAND, ROOT, Server, environment


def services():
    return yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]


class Replica(Server):
    """The gateway, and the Rasa that goes with it. `settings` are what an operator would put in .env."""

    def __init__(self, home, database_url, **settings):
        super().__init__(home, **settings)
        database = urlsplit(database_url)
        self.secret = secrets.token_hex(24)
        self._dot_env = {"POSTGRES_PASSWORD": database.password, "ASKWHY_RASA_SECRET": self.secret}
        self._addresses = {
            "database:5432/askwhy": f"127.0.0.1:{database.port}{database.path}",
            "rasa:5005": f"127.0.0.1:{free_port()}",
            "actions:5055": f"127.0.0.1:{free_port()}",
        }
        self.settings["port"] = free_port()
        self.folder = home / f"replica-{self.settings['port']}"
        self.folder.mkdir()
        self.log, self.rasa_log = self.folder / "gateway.log", self.folder / "rasa.log"

    def variables(self, service="gateway"):
        given = {name: self._resolved(value) for name, value in services()[service]["environment"].items()}
        if service == "rasa":
            return environment(self.folder, rasa_home=self.home / "rasa") | given | {"ASKWHY_HOME": str(self.folder)}
        here = {"ASKWHY_HOME": str(self.home), "ASKWHY_HOST": "127.0.0.1", "ASKWHY_PORT": str(self.settings["port"])}
        # It must never need Rasa's files, so it is told of a place without any.
        return environment(self.home, rasa_home=os.devnull, **self.settings) | given | here

    def command(self, service="gateway"):
        program, *arguments = services()[service]["command"]
        assert program == "askwhy"
        return [*COMMAND, *arguments]

    def start_rasa(self):
        with self.rasa_log.open("a") as log:
            self.rasa = subprocess.Popen(self.command("rasa"), env=self.variables("rasa"), stdout=log, stderr=log)
        return self

    def is_healthy(self, service):
        """By the file's own check."""
        form, program, *arguments = services()[service]["healthcheck"]["test"]
        assert (form, program) == ("CMD", "python")
        checked = subprocess.run([sys.executable, *arguments], env=self.variables(service), capture_output=True)
        return checked.returncode == 0

    def run(self, *arguments):
        """As `docker compose exec gateway askwhy` does."""
        return subprocess.run([*COMMAND, *map(str, arguments)], env=self.variables(), capture_output=True, text=True)

    def down(self):
        self.rasa.terminate()
        return self.stop(), self.rasa.wait(60)

    def _resolved(self, value):
        for address, here in self._addresses.items():
            value = value.replace(address, here)
        return re.sub(r"\$\{(\w+):\?[^}]*}", lambda found: self._dot_env[found[1]], value)
