"""Serving the table on waitress, and making the links that lead to it."""

import ipaddress
import logging
import re
import signal
import socket
import threading
import webbrowser
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import quote, urlsplit

import ifaddr
from waitress.server import create_server

from designkit.errors import UsageError
from designkit.web.commands import TableResult
from designkit.web.table.access import Access
from designkit.web.table.deal import TableSettings, in_background
from designkit.web.table.news import MOST_WAITING
from designkit.web.table.routes import MOST_BYTES, make_app
from designkit.web.table.session import TableSession

LOOPBACK = "127.0.0.1"
USUAL_PORTS = range(8024, 8044)  # tried in order, so that after a restart the same links work


@dataclass(frozen=True)
class Address:
    host: str = LOOPBACK
    port: int | None = None
    public_url: str | None = None
    framed_by: str | None = None  # the origin of a page that shows the table inside itself


def serve(
    settings: TableSettings,
    address: Address,
    on_ready: Callable[[TableResult], None],
    open_browser: bool = False,
    replay: str | None = None,
) -> TableResult:
    """Serve until Ctrl-C."""
    public = _checked_url(address.public_url)
    with _listen(address.host, address.port) as listener:
        table = TableSession(settings)
        try:
            bound, port = listener.getsockname()[:2]
            is_everywhere = ipaddress.ip_address(bound).is_unspecified
            local = _url(("::1" if ":" in bound else LOOPBACK) if is_everywhere else address.host, port)
            shared = public or (_url(network_address(), port) if is_everywhere else local)

            def link(access: Access) -> str:
                return f"{local if access.is_host else shared}/t/{table.tokens.token(access)}/"

            people = range(1, settings.people + 1)
            result: TableResult = {
                "links": [link(Access(seat)) for seat in people],
                "host": link(Access(1 if len(people) == 1 else None, True)),
                "resumed": table.is_resumed,
            }
            if replay:
                result["host"] += f"?replay={quote(table.replays.checked_name(replay))}"
            elif not address.framed_by:
                table.start()
            logging.getLogger("waitress").setLevel(logging.ERROR)
            server = create_server(
                make_app(table, link, address.framed_by),
                sockets=[listener],
                threads=8 + MOST_WAITING * (2 * len(people) + 1),
                max_request_body_size=MOST_BYTES,
                max_request_header_size=16_000,
                connection_limit=300,
                channel_timeout=60,
                url_prefix=urlsplit(public).path,
                ident="designkit",
            )

            def answer() -> None:
                with suppress(OSError, ValueError):  # the listener has been closed
                    server.run()

            in_background(answer)
            _wait_for_ctrl_c(lambda: on_ready(result), result["host"] if open_browser else None)
            return result
        finally:
            table.close()


def _wait_for_ctrl_c(announce: Callable[[], None], page: str | None) -> None:
    is_main = threading.current_thread() is threading.main_thread()
    before = signal.signal(signal.SIGTERM, signal.default_int_handler) if is_main else None
    try:
        with suppress(KeyboardInterrupt):
            announce()
            if page:
                in_background(lambda: webbrowser.open(page))
            while not threading.Event().wait(
                0.5
            ):  # on Windows, Ctrl-C does not get through a wait without an end
                pass
    finally:
        if is_main:
            signal.signal(signal.SIGTERM, before)


def print_links(result: TableResult) -> None:
    links = result["links"]
    lines = ["The unfinished game goes on."] * result["resumed"]
    lines.append(f"Your page, as the host: {result['host']}")
    if len(links) > 1:
        lines.append("Give each person one of these. Your page has them as QR codes.")
    for seat, link in enumerate(links, 1):
        lines.append(f"  Seat {seat}: {link}")
    if len(links) > 1 and _is_local(links[0]):
        lines.append("These links work on this computer only. For phones on your network, add --host 0.0.0.0")
    print("\n".join([*lines, "Press Ctrl-C to stop. Every move is saved."]), flush=True)


def _is_local(link: str) -> bool:
    return urlsplit(link).hostname in (LOOPBACK, "localhost", "::1")


def _url(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def network_address() -> str:
    """This machine's likeliest address on a home network. Containers and VPNs seldom use 192.168."""
    found = [str(ip.ip) for adapter in ifaddr.get_adapters() for ip in adapter.ips if ip.is_IPv4]
    usable = [each for each in found if not each.startswith(("127.", "169.254."))]
    starts = ("192.168.", "10.", "172.", "")
    return next((each for start in starts for each in usable if each.startswith(start)), LOOPBACK)


def _checked_url(url: str | None) -> str:
    if url is not None and not re.fullmatch(r"https?://[^\s/?#@]+(/[\w./~-]*)?", url):
        remedy = "Give the whole address that the tunnel shows, like https://example.com"
        raise UsageError(f"'{url}' is not the address of a site.", "--public-url", remedy)
    return (url or "").rstrip("/")


def _listen(host: str, port: int | None) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        socket.create_server((host or "?", 0), family=family).close()
    except (OSError, ValueError, TypeError):
        remedy = "Give 0.0.0.0 for every network that it is on, or leave it out."
        raise UsageError(f"'{host}' is not an address of this computer.", "--host", remedy) from None
    for each in [*USUAL_PORTS, 0] if port is None else [port]:
        with suppress(OSError, OverflowError):
            return socket.create_server((host, each), family=family)
    raise UsageError(
        f"Port {port} is taken, or cannot be used.", "--port", "Choose another, or leave it out."
    )
