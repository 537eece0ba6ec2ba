"""Trains or serves the Rasa project in the working directory. It runs in Rasa's environment.

Rasa's own command line would need the secret and the database's password in a file.
"""

import hmac
import json
import logging
import os
import socket
import sys
import warnings
from pathlib import Path
from typing import Any

import rasa
import structlog  # type: ignore[import-not-found, unused-ignore]
from rasa.core.agent import Agent
from rasa.core.channels.rest import RestInput
from rasa.core.run import configure_app
from rasa.core.tracker_store import SQLTrackerStore
from rasa.utils.endpoints import EndpointConfig
from sanic.exceptions import Unauthorized

SECRET_HEADER = "X-Askwhy-Secret"


def train() -> None:
    result = rasa.train("domain.yml", "config.yml", "data", output=".", fixed_model_name="model")
    sys.exit(result.code if result.model else 1)


def serve() -> None:
    warnings.simplefilter("ignore")  # some of Rasa's warnings quote the message
    settings = json.loads(os.environ.pop("ASKWHY_RASA_SETTINGS"))
    secret = settings["action_secret"]

    store = SQLTrackerStore(**settings["database"])
    store.engine.hide_parameters = True
    agent = Agent(action_endpoint=EndpointConfig(settings["action_url"], headers={SECRET_HEADER: secret}))
    # Given to the constructor, the store would be wrapped in one that goes on in memory when the database fails.
    agent.tracker_store = store
    agent.load_model("model.tar.gz")

    def refuse_strangers(request: Any) -> None:
        # The REST channel believes any sender, and other users of the machine can reach loopback too.
        if not hmac.compare_digest(request.headers.get(SECRET_HEADER, "").encode(), secret.encode()):
            raise Unauthorized("Only Askwhy's gateway may call this server.")

    app = configure_app([RestInput()], enable_api=False)
    app.ctx.agent = agent
    app.config.RESPONSE_TIMEOUT = settings["turn_seconds"]
    app.register_middleware(refuse_strangers, "request")
    app.run(sock=socket.socket(fileno=settings["socket"]), access_log=False, motd=False)


def without_details(_logger: Any, _level: str, entry: Any) -> dict[str, Any]:
    """Rasa attaches messages and slots to its log entries. Only the entry's name and traceback are kept."""
    return {"msg": entry["event"], "exc_info": entry.get("exc_info")}


def main(task: str) -> None:
    sys.path.insert(0, str(Path.cwd()))  # the project's own components
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(levelname)s %(name)s: %(message)s", force=True)
    structlog.configure(
        processors=[without_details],
        logger_factory=structlog.stdlib.LoggerFactory(),
        wrapper_class=structlog.make_filtering_bound_logger(logging.INFO),
    )
    {"train": train, "serve": serve}[task]()


if __name__ == "__main__":
    main(sys.argv[1])
