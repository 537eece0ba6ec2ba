"""Ports, and the web servers on them."""

import os
import socket
from collections.abc import Iterator
from contextlib import contextmanager

import uvicorn
from anyio.from_thread import BlockingPortal
from starlette.types import ASGIApp

from actions.errors import UserFacingError

SECONDS_TO_FINISH = 10
"""For the turns that are under way when the service is told to stop."""
KEEP_ALIVE_SECONDS = 75
"""Longer than Rasa and the usual proxies keep an idle connection, so that none is closed just as they use it."""


def listener(host: str, port: int, remedy: str = "Choose another with --port or --host.") -> socket.socket:
    try:
        bound = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError) as error:
        number = getattr(error, "errno", None) or 0
        cause = os.strerror(number) if number > 0 else "there is no such address"
        raise UserFacingError(f"Askwhy cannot listen on port {port} of {host}: {cause}. {remedy}") from None
    # Connections inherit it. Without it, the second half of each reply waits 40 ms for an acknowledgement.
    bound.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return bound


def inner_listener(url: str | None, setting: str) -> socket.socket:
    """For the traffic between Rasa and the gateway: at the address that a setting gives, or else on loopback."""
    host, _, port = (url or "http://127.0.0.1:0").removeprefix("http://").rpartition(":")
    return listener(host.strip("[]"), int(port), f"Check {setting}.")


def url_of(bound: socket.socket) -> str:
    host, port = bound.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


@contextmanager
def serving(portal: BlockingPortal, app: ASGIApp, bound: socket.socket) -> Iterator[None]:
    server = uvicorn.Server(
        uvicorn.Config(
            app,
            log_config=None,
            access_log=False,  # a path may hold a case's id, or a token
            timeout_graceful_shutdown=SECONDS_TO_FINISH,
            timeout_keep_alive=KEEP_ALIVE_SECONDS,
            proxy_headers=False,
        )
    )
    served = portal.start_task_soon(server.serve, [bound])
    try:
        yield
    finally:
        server.should_exit = True
        served.result()
