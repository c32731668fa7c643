"""Hosting a table, and making the links that lead to it."""

import ipaddress
import re
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from urllib.parse import quote, urlsplit

import ifaddr

from designkit.errors import UsageError
from designkit.web.commands import TableResult
from designkit.web.server import LOOPBACK, listen, serving, wait_for_ctrl_c
from designkit.web.table.access import Access
from designkit.web.table.deal import TableSettings
from designkit.web.table.news import MOST_WAITING
from designkit.web.table.routes import make_app
from designkit.web.table.session import TableSession

USUAL_PORTS = range(8024, 8044)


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
    with (
        listen(address.host, address.port, USUAL_PORTS) as listener,
        closing(TableSession(settings)) as table,
    ):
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
            name, turn = found.groups() if (found := re.fullmatch(r"(.+):([0-9]+)", replay)) else (replay, "")
            result["host"] += f"?replay={quote(table.replays.checked_name(name))}" + (
                turn and f"#turn={turn}"
            )
        elif not address.framed_by:
            table.start()
        threads = 8 + MOST_WAITING * (2 * len(people) + 1)
        app = make_app(table, link, address.framed_by)
        with serving(app, listener, threads, urlsplit(public).path), closing(table.news):
            wait_for_ctrl_c(lambda: on_ready(result), result["host"] if open_browser else None)
            # A request that is still training a bot fails as the program ends, which is no fault.
            app.log_exception = lambda exc_info: None  # type: ignore[method-assign]
        return result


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
