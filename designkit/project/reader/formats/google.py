"""A Google Sheet, fetched once into a local copy that everything else reads."""

import re
from pathlib import Path
from urllib.parse import urlsplit

from designkit.errors import DesignError
from designkit.project import limits
from designkit.project.files import digest
from designkit.project.storage.atomic import replace_file

_SHARE = "In Google Sheets choose Share, then 'Anyone with the link'; or download it as CSV and use the file."


def is_address(text: str) -> bool:
    return text.lower().startswith(("https://", "http://"))


def csv_address(address: str) -> str:
    """Where the tab that an address shows can be had as CSV."""
    parts = urlsplit(address)
    sheet = re.match(r"/spreadsheets(?:/u/\d+)?/d/(e/)?([\w-]+)(/gviz)?", parts.path)
    if not sheet or sheet[3]:
        return address
    form = f"e/{sheet[2]}/pub?output=csv" if sheet[1] else f"{sheet[2]}/export?format=csv"
    tabs = re.findall(r"\bgid=(\d+)", address)
    return f"{parts.scheme}://{parts.netloc}/spreadsheets/d/{form}" + (f"&gid={tabs[-1]}" if tabs else "")


def local_copy(address: str, folder: Path, refresh: bool) -> Path:
    try:
        source = csv_address(address)
    except ValueError:
        raise DesignError("This is not a web address.", address, "Copy it from your browser again.") from None
    copy = folder / f"sheet-{digest(source.encode(errors='replace'))[:8]}.csv"
    if refresh or not copy.exists():
        replace_file(copy, _fetch(source, address, copy.exists()))
    return copy


def _fetch(source: str, address: str, has_copy: bool) -> bytes:
    from http.client import HTTPException
    from urllib.error import HTTPError
    from urllib.request import urlopen

    private = DesignError(
        "A sign-in page came in place of the list: the sheet is not shared.", address, _SHARE
    )
    try:
        with urlopen(source, timeout=30) as reply:
            data: bytes = reply.read(limits.TEXT_BYTES + 1)
            is_page, missing = reply.headers.get_content_type() == "text/html", reply.length
    except HTTPError as error:
        error.close()
        if error.code in (401, 403):
            raise private from None
        cause = f"The sheet could not be fetched: {error.code} {error.reason}."
        raise DesignError(cause, address, f"Check the address. {_SHARE}") from None
    except (OSError, HTTPException, ValueError) as error:
        remedy = "Check your connection" + (
            ", or leave out --refresh to use the last copy." if has_copy else "."
        )
        cause = f"The sheet could not be fetched: {getattr(error, 'reason', error)}."
        raise DesignError(cause, address, remedy) from None
    if is_page or re.match(rb"\s*<(!doctype|html)", data[:200], re.IGNORECASE):
        raise private
    if len(data) > limits.TEXT_BYTES:
        cause = f"The sheet is larger than the limit of {limits.TEXT_BYTES // limits.MEGABYTE} MB."
        raise DesignError(cause, address, "Keep only the cards in its tab.")
    if missing or not data.strip():
        raise DesignError("The sheet arrived empty or cut short.", address, "Check its tab, and try again.")
    return data
