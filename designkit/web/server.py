"""Serving an app on waitress until Ctrl-C."""

import logging
import signal
import socket
import threading
import time
import webbrowser
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any
from wsgiref.types import WSGIApplication

from waitress import create_server, wasyncore

from designkit.errors import UsageError
from designkit.web.tasks import in_background

LOOPBACK = "127.0.0.1"
MOST_BYTES = 64_000  # of a request


def listen(host: str, port: int | None, usual_ports: Iterable[int]) -> socket.socket:
    """The usual ports are tried in order, so that a page left open reconnects after a restart."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        socket.create_server((host or "?", 0), family=family).close()
    except (OSError, ValueError, TypeError):
        remedy = "Give 0.0.0.0 for every network that it is on, or leave it out."
        raise UsageError(f"'{host}' is not an address of this computer.", "--host", remedy) from None
    for each in [*usual_ports, 0] if port is None else [port]:
        with suppress(OSError, OverflowError):
            return socket.create_server((host, each), family=family)
    raise UsageError(
        f"Port {port} is taken, or cannot be used.", "--port", "Choose another, or leave it out."
    )


@contextmanager
def serving(
    app: WSGIApplication,
    listener: socket.socket,
    threads: int,
    url_prefix: str = "",
    most_bytes: int = MOST_BYTES,
) -> Iterator[None]:
    """Answer requests on other threads. Afterwards, all of them have ended and every socket is closed."""
    logging.getLogger("waitress").setLevel(logging.ERROR)
    sockets: dict[int, Any] = {}
    server = create_server(
        app,
        sockets,
        sockets=[listener],
        threads=threads,
        max_request_body_size=most_bytes,
        max_request_header_size=64_000,  # a browser sends the cookies of every other program on this host
        connection_limit=300,
        channel_timeout=60,
        url_prefix=url_prefix,
        ident="designkit",
    )
    stopped = threading.Event()

    def answer() -> None:
        while not stopped.is_set():
            wasyncore.loop(timeout=1, map=sockets, count=1)

    loop = in_background(answer)
    try:
        yield
    finally:
        stopped.set()
        server.pull_trigger()
        loop.join()
        server.task_dispatcher.shutdown(timeout=1)
        wasyncore.close_all(sockets)


def wait_for_ctrl_c(announce: Callable[[], None], page: str | None) -> None:
    """Say that we are ready, open the page if there is one, and wait. SIGTERM counts as Ctrl-C."""
    with ExitStack() as stack, suppress(KeyboardInterrupt):
        if threading.current_thread() is threading.main_thread():
            before = signal.signal(signal.SIGTERM, signal.default_int_handler)
            stack.callback(signal.signal, signal.SIGTERM, before)
        announce()
        if page:
            in_background(lambda: webbrowser.open(page))
        while True:
            time.sleep(0.5)
