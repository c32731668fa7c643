"""A Google Sheet, fetched once into a local copy that everything else reads."""

import re
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import parse_qs, quote, urlsplit

from designkit.errors import DesignError
from designkit.project import limits
from designkit.project.files import digest
from designkit.project.storage.atomic import replace_file

_SHARE = "In Google Sheets choose Share, then 'Anyone with the link'; or download it as CSV and use the file."
_FROM_DRIVE = (
    "This is a link to Google Drive, and its file may be no Google Sheet. Open it in Google Sheets, "
    "share it with 'Anyone with the link' and copy that address; or download the file and use that."
)
_ACCOUNT = r"(?:/a/[^/]+|/u/\d+)*"
_SHEET = re.compile(rf"{_ACCOUNT}/spreadsheets{_ACCOUNT}/d/(?P<published>e/)?(?P<id>[\w-]+)(?P<query>/gviz)?")
_DRIVE_FILE = re.compile(rf"{_ACCOUNT}(?:/file{_ACCOUNT}/d/(?P<id>[\w-]+)|/open/?$)")


@dataclass(frozen=True)
class Download:
    """Where the cells behind an address can be had."""

    url: str
    suffix: str = ".csv"
    first_tab: bool = False  # the address names no tab
    from_drive: bool = False
    resource_key: str = ""  # older files are shared only with this

    @property
    def copy_name(self) -> str:
        return f"sheet-{digest(self.url.encode(errors='replace'))[:8]}{self.suffix}"


def is_address(text: str) -> bool:
    return text.lower().startswith(("https://", "http://"))


def download_for(address: str, all_tabs: bool = False) -> Download:
    """The tab that an address shows, as CSV; or all tabs, as a workbook. Other addresses stay as they are."""
    parts = urlsplit(address)
    query = {key: values[-1] for key, values in parse_qs(f"{parts.query}&{parts.fragment}").items()}
    sheet, drive = _SHEET.match(parts.path), _DRIVE_FILE.match(parts.path)
    form = "xlsx" if all_tabs else "csv"
    if sheet and sheet["published"] and not sheet["query"]:
        path = f"e/{sheet['id']}/pub?output={form}"
    elif sheet and not sheet["query"]:
        path = f"{sheet['id']}/export?format={form}"
    elif drive and (file_id := drive["id"] or query.get("id")):
        path = f"{quote(file_id, safe='')}/export?format={form}"
    else:
        return Download(address)
    tabs = [] if all_tabs else re.findall(r"\bgid=(\d+)", address)
    host = "docs.google.com" if parts.hostname == "drive.google.com" else parts.netloc
    url = f"{parts.scheme}://{host}/spreadsheets/d/{path}" + (f"&gid={tabs[-1]}" if tabs else "")
    return Download(url, f".{form}", not (tabs or all_tabs), bool(drive), query.get("resourcekey", ""))


def local_copy(
    address: str, folder: Path, refresh: bool, sheet: str | None, sheet_is_key: bool
) -> tuple[Path, list[str], list[str]]:
    """With notes and warnings. Google gives a tab as CSV only by number, so `sheet` needs all tabs."""
    try:
        download = download_for(address, all_tabs=sheet is not None)
    except ValueError:
        raise DesignError("This is not a web address.", address, "Copy it from your browser again.") from None
    path, stored = (folder / each.copy_name for each in (download, download_for(address)))
    if refresh or not path.exists():
        try:
            replace_file(path, _fetch(download, address, path.exists()))
        except DesignError as error:
            # Release 1 stored the address's own tab whatever game.toml gave as `sheet`.
            if refresh or not (sheet_is_key and stored.exists()):
                raise
            used = f"The stored copy of the address's own tab is read in place of sheet '{sheet}'."
            return stored, [], [f"{address}: {error.cause} {used}"]
    if sheet is not None and download.suffix == ".csv":
        return path, [], [f"{address}: This gives one table, so sheet '{sheet}' is ignored."]
    first_tab = "the first tab (the address names none; --sheet reads another)"
    return path, [first_tab] if download.first_tab else [], []


def _fetch(download: Download, address: str, has_copy: bool) -> bytes:
    import ssl
    from http.client import HTTPException
    from urllib.error import HTTPError
    from urllib.request import urlopen

    import truststore

    url = download.url + (f"&resourcekey={quote(download.resource_key)}" if download.resource_key else "")
    limit = limits.TEXT_BYTES if download.suffix == ".csv" else limits.WORKBOOK_BYTES
    share = _FROM_DRIVE if download.from_drive else _SHARE
    cause = "A sign-in page came in place of the list: the sheet is not shared."
    private = DesignError("No list came from this link." if download.from_drive else cause, address, share)
    try:
        # The system's certificates, since python.org's Python for macOS comes with none.
        with urlopen(url, timeout=30, context=truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)) as reply:
            data: bytes = reply.read(limit + 1)
            is_page, missing = reply.headers.get_content_type() == "text/html", reply.length
    except HTTPError as error:
        error.close()
        if error.code in (401, 403):
            raise private from None
        cause = f"The sheet could not be fetched: {error.code} {error.reason}."
        raise DesignError(cause, address, f"Check the address. {share}") from None
    except (OSError, HTTPException, ValueError) as error:
        remedy = "Check your connection" + (
            ", or leave out --refresh to use the last copy." if has_copy else "."
        )
        cause = f"The sheet could not be fetched: {getattr(error, 'reason', error)}."
        raise DesignError(cause, address, remedy) from None
    if is_page or re.match(rb"\s*<(!doctype|html)", data[:200], re.IGNORECASE):
        raise private
    if len(data) > limit:
        cause = f"The sheet is larger than the limit of {limit // limits.MEGABYTE} MB."
        raise DesignError(cause, address, "Keep only the cards in its tab.")
    if missing or not data.strip():
        raise DesignError("The sheet arrived empty or cut short.", address, "Check its tab, and try again.")
    return data
