"""The one place where the parts are put together, started and stopped."""

import logging
import secrets
import socket
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

import uvicorn
from alembic.util import CommandError
from anyio.from_thread import BlockingPortal, start_blocking_portal
from fastapi import FastAPI
from sqlalchemy import Engine
from sqlalchemy.exc import SQLAlchemyError

from actions.executor import action_executor
from actions.store.database import open_database
from actions.store.repository import Store
from actions.systems.catalogue import Catalogue
from actions.systems.errors import DescriptionError
from bot.dialogue.errors import SetupError
from bot.dialogue.server import POLL_SECONDS, RasaServer
from bot.dialogue.setup import prepare
from bot.gateway.action_app import action_app
from bot.gateway.app import public_app
from bot.gateway.conversations import Conversations
from bot.gateway.readers import Readers
from bot.settings import Settings

SECONDS_TO_FINISH = 10
"""For the turns that are under way when the service is told to stop."""

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Service:
    url: str
    _dialogue: Future[None]

    def wait(self) -> None:
        """Until interrupted."""
        self._dialogue.result()


@contextmanager
def running(settings: Settings, progress: Callable[[str], None], *, with_channels: bool = True) -> Iterator[Service]:
    """Entered once a message would be answered. Until then the page is served, and says that Askwhy is starting."""
    with ExitStack() as stack:
        public = stack.enter_context(_listener(settings.host, settings.port))
        internal = stack.enter_context(_listener("127.0.0.1", 0))
        engine = _database(settings)
        stack.callback(engine.dispose)
        store, catalogue, secret = Store(engine), settings.catalogue(), secrets.token_urlsafe(32)
        readers = Readers(catalogue)
        rasa = RasaServer(
            home=settings.home,
            database_url=settings.database,
            action_url=f"{_url(internal)}/webhook",
            action_secret=secret,
        )

        portal = stack.enter_context(start_blocking_portal())
        stack.enter_context(_serving(portal, action_app(action_executor(store, catalogue), secret), internal))
        # Stopped in the reverse order, so that the last turns still have Rasa and the actions.
        later = stack.enter_context(ExitStack())
        stack.enter_context(
            _serving(portal, public_app(Conversations(store, catalogue, readers, rasa), catalogue), public)
        )

        dialogue = portal.start_task_soon(rasa.run, prepare(settings.home, progress))
        later.callback(dialogue.cancel)
        progress("Starting Rasa, and loading the systems")
        _load_systems(catalogue, readers)
        while not rasa.ready:
            if dialogue.done():
                dialogue.result()
            time.sleep(POLL_SECONDS)
        yield Service(_url(public), dialogue)


def _listener(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise SetupError(
            f"Askwhy cannot listen on port {port} of {host}: {str(error.strerror).partition(' (')[0]}. "
            "Choose another with --port or ASKWHY_PORT, or check ASKWHY_HOST."
        ) from None


def _url(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _database(settings: Settings) -> Engine:
    try:
        settings.home.mkdir(parents=True, exist_ok=True, mode=0o700)
        return open_database(settings.database)
    except OSError as error:
        raise SetupError(f"ASKWHY_HOME must be a folder that Askwhy can write to: {error}") from None
    except CommandError as error:
        raise SetupError(f"The database is from a newer Askwhy, and was left as it is: {error}") from None
    except (SQLAlchemyError, ImportError) as error:
        cause = str(error).splitlines()[0]
        raise SetupError(f"The database cannot be opened: {cause}. Check ASKWHY_DATABASE_URL.") from None


@contextmanager
def _serving(portal: BlockingPortal, app: FastAPI, listener: socket.socket) -> Iterator[None]:
    config = uvicorn.Config(app, log_config=None, access_log=False, timeout_graceful_shutdown=SECONDS_TO_FINISH)
    server = uvicorn.Server(config)
    served = portal.start_task_soon(server.serve, [listener])
    try:
        yield
    finally:
        server.should_exit = True
        served.result()


def _load_systems(catalogue: Catalogue, readers: Readers) -> None:
    """So that the first person does not wait for it. One broken system leaves the others working."""
    for name in catalogue.descriptions():
        try:
            _ = catalogue.get(name).population
            readers.read("", name)
        except DescriptionError as error:
            logger.error("The system %s cannot be loaded: %s", name, error)
