"""Serves the Rasa project in the working directory. It runs in Rasa's environment.

Rasa's own server would need the secret and the database's password in a file, believes any caller, and reports
success for a turn in which an action or the database failed.
"""

# ruff: noqa: E402
import logging

logging.captureWarnings(True)  # the libraries warn as they are imported, and switch on the filters for it themselves

import asyncio
import functools
import gc
import hmac
import importlib
import json
import os
import socket
import sys
import traceback
import warnings
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import aiohttp
import jsonschema
import sqlalchemy
import structlog
from rasa.core.actions.action import RemoteAction
from rasa.core.agent import Agent
from rasa.core.channels.channel import UserMessage
from rasa.core.tracker_store import SQLTrackerStore, TrackerStore
from rasa.engine.constants import PLACEHOLDER_MESSAGE, PLACEHOLDER_TRACKER
from rasa.shared.core.events import Event
from rasa.shared.core.training_data.story_reader.yaml_story_reader import YAMLStoryReader
from rasa.shared.nlu.training_data.message import Message
from rasa.utils.endpoints import EndpointConfig
from sanic import Sanic, response

SECRET_HEADER = "X-Askwhy-Secret"
CHECK_SECONDS = 5

logger = logging.getLogger("rasa")


class ActionFailed(BaseException):
    """A call to the actions failed. Rasa would swallow an `Exception`, and go on with half a turn."""


class Actions(EndpointConfig):  # type: ignore[misc]
    """Calls the actions. It keeps its connections open, where Rasa's own makes one for every action."""

    def __init__(self, url: str, secret: str, seconds: float) -> None:
        super().__init__(url, headers={SECRET_HEADER: secret})
        self._seconds = seconds
        self._session: Any = None

    async def request(self, method: str, *, json: Any = None, **_options: Any) -> Any:
        # The gateway bounds how many turns are under way, and a second bound would tie one system to another.
        self._session = self._session or aiohttp.ClientSession(
            headers=self.headers,
            connector=aiohttp.TCPConnector(limit=0, use_dns_cache=False),
            timeout=aiohttp.ClientTimeout(total=self._seconds, connect=CHECK_SECONDS),
        )
        try:
            async with self._session.request(method, self.url, json=json, raise_for_status=True) as reply:
                return await reply.json()
        except (aiohttp.ClientError, TimeoutError) as error:
            raise ActionFailed from error


class Trackers(SQLTrackerStore):  # type: ignore[misc]
    """Rasa's SQL store, on connections that last and that recover. Askwhy's migrations make its table."""

    def __init__(self, dialect: str, **address: Any) -> None:
        TrackerStore.__init__(self, None)
        url = self.get_db_url(dialect, **address)
        # Askwhy's own tables are the authority, so a tracker need not wait for the disk.
        if dialect == "sqlite":
            self.engine = sqlalchemy.create_engine(url, hide_parameters=True, poolclass=sqlalchemy.pool.StaticPool)
            setting = "PRAGMA synchronous = NORMAL"
        else:
            timeouts = {"connect_timeout": CHECK_SECONDS, "tcp_user_timeout": 20_000}
            self.engine = sqlalchemy.create_engine(url, hide_parameters=True, pool_pre_ping=True, connect_args=timeouts)
            setting = "SET synchronous_commit = off"  # PgBouncer refuses it as a startup parameter

        def configure(connection: Any, _record: Any) -> None:
            connection.cursor().execute(setting)
            connection.commit()

        sqlalchemy.event.listen(self.engine, "connect", configure)
        self.sessionmaker = sqlalchemy.orm.sessionmaker(bind=self.engine)

    def check(self) -> None:
        with self.engine.connect() as connection:
            connection.exec_driver_sql("SELECT 1 FROM events LIMIT 1").close()


class RedactingFormatter(logging.Formatter):
    """One JSON object a line, like the gateway's. Rasa's sentences and errors quote messages, so only places stay."""

    def format(self, record: logging.LogRecord) -> str:
        entry: dict[str, Any] = {
            "event": record.msg if record.pathname == __file__ else f"{record.name}:{record.lineno}",
            "level": record.levelname.lower(),
            "timestamp": datetime.fromtimestamp(record.created, UTC).isoformat(),
        }
        if record.exc_info and (error := record.exc_info[1]):
            frames = traceback.extract_tb(error.__traceback__)[-12:]
            entry["error"] = type(error.__cause__ or error).__name__
            entry["where"] = [f"{frame.filename}:{frame.lineno} {frame.name}" for frame in frames]
        return json.dumps(entry)


def start_logging() -> None:
    warnings.simplefilter("ignore")  # some of Rasa's warnings quote the message
    handler = logging.StreamHandler()
    handler.setFormatter(RedactingFormatter())
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    structlog.configure(
        processors=[lambda _logger, _level, entry: {"msg": entry["event"], "exc_info": entry.get("exc_info")}],
        logger_factory=structlog.stdlib.LoggerFactory(),
        wrapper_class=structlog.make_filtering_bound_logger(logging.WARNING),
    )


def patch_rasa() -> None:
    """Caches what takes over half of a turn: Rasa checks its schema at every action, and lists classes per event."""
    validator = jsonschema.Draft202012Validator(RemoteAction.action_response_format_spec())
    RemoteAction._validate_action_result = lambda _action, result: validator.validate(result)
    Event.resolve_by_type = staticmethod(functools.cache(Event.resolve_by_type))


def loaded_agent(actions: Actions, trackers: Trackers) -> Any:
    agent = Agent(action_endpoint=actions)
    agent.load_model("model.tar.gz")
    asyncio.run(agent.parse_message("why"))
    if not asyncio.run(agent.handle_message(UserMessage("/ping"))):
        sys.exit("The dialogue model does not answer.")
    # Given to the constructor, the store would be wrapped in one that goes on in memory when the database fails.
    trackers.domain = agent.domain
    agent.tracker_store = agent.processor.tracker_store = trackers
    return agent


def command(sent: dict[str, Any], domain: Any) -> Any:
    """An `/intent{…}` that is parsed already. Rasa would run its whole pipeline on it, and then drop the result."""
    parsed = YAMLStoryReader.unpack_regex_message(Message({"text": sent["text"]}), domain).as_dict()
    return UserMessage(sent["text"], sender_id=sent["sender"], metadata=sent["metadata"], parse_data=parsed)


def web_app(agent: Any, actions: Actions, trackers: Trackers, secret: str) -> Any:
    async def check_secret(request: Any) -> Any:
        given = request.headers.get(SECRET_HEADER, "").encode(errors="replace")
        is_allowed = request.path == "/livez" or hmac.compare_digest(given, secret.encode())
        return None if is_allowed else response.empty(401)

    async def alive(_request: Any) -> Any:
        return response.empty()

    async def health(_request: Any) -> Any:
        try:
            trackers.check()
            await actions.request("get")
        except (sqlalchemy.exc.SQLAlchemyError, ActionFailed):
            return response.empty(503)
        return response.empty()

    async def parse(request: Any) -> Any:
        sent = json.loads(request.body)
        messages = [UserMessage(sent.pop("text"), metadata=sent)]
        inputs, target = (
            {PLACEHOLDER_MESSAGE: messages, PLACEHOLDER_TRACKER: None},
            agent.processor.model_metadata.nlu_target,
        )
        parsed = agent.processor.graph_runner.run(inputs=inputs, targets=[target])[target]
        return response.json({"acts": parsed[0].get("acts", []), "languages": parsed[0].get("languages", {})})

    async def embed(request: Any) -> Any:
        network = importlib.import_module("components.network").network()
        return response.json([network.meaning(phrase) for phrase in json.loads(request.body)])

    async def turn(request: Any) -> Any:
        sent = json.loads(request.body)
        try:
            await agent.handle_message(command(sent, agent.domain))
        except (Exception, ActionFailed):
            logger.exception("A turn failed in Rasa")
            return response.empty(503)
        return response.empty()

    app: Any = Sanic("askwhy", configure_logging=False)
    app.register_middleware(check_secret, "request")
    app.add_route(alive, "/livez")
    app.add_route(health, "/healthz")
    app.add_route(parse, "/parse", methods=["POST"])
    app.add_route(embed, "/embed", methods=["POST"])
    app.add_route(turn, "/turns", methods=["POST"])
    return app


def main() -> None:
    sys.path.insert(0, str(Path.cwd()))  # the project's own components
    start_logging()
    patch_rasa()
    settings = json.loads(os.environ.pop("ASKWHY_RASA_SETTINGS"))
    secret, seconds = settings["secret"], settings["turn_seconds"]
    actions, trackers = Actions(settings["actions_url"], secret, seconds), Trackers(**settings["database"])
    app = web_app(loaded_agent(actions, trackers), actions, trackers, secret)
    app.config.RESPONSE_TIMEOUT = app.config.KEEP_ALIVE_TIMEOUT = seconds
    gc.freeze()  # or each full collection would walk all of TensorFlow, in the middle of somebody's turn
    app.run(sock=socket.socket(fileno=settings["socket"]), access_log=False, motd=False)


if __name__ == "__main__":
    main()
