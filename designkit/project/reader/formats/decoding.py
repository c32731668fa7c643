"""Bytes to text, in a way that can be turned back into the same bytes."""

import codecs
import re
from pathlib import Path

from designkit.errors import DesignError, place
from designkit.project.reader.formats.codepages import WESTERN, guess_code_page

BOM = "\ufeff"
_MARKED = ("utf-32-le", "utf-32-be", "utf-8", "utf-16-le", "utf-16-be")
_CONTROL = re.compile("[\0-\x08\x0e-\x19]")
_STRAY = re.compile("[\udc80-\udcff]")
_REMEDY = 'Save it as UTF-8, or name its encoding: --encoding cp1250, or encoding = "cp1250" under [cards].'


def decode(data: bytes, path: Path, encoding: str | None = None) -> tuple[str, str]:
    """The text, with its byte order mark if it has one, and the encoding that gives the bytes back."""
    marked = next((name for name in _MARKED if data.startswith(BOM.encode(name))), None)
    try:
        name = marked or codecs.lookup(encoding or _guess(data)).name.removesuffix("-sig")
        name = f"{name}-le" if name in ("utf-16", "utf-32") else name
        text = data.decode(name, "strict" if encoding else "surrogateescape")
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise DesignError(f"This is not {name} text.", place(path, line), _REMEDY) from None
    except (LookupError, ValueError):
        raise DesignError(f"There is no encoding called '{encoding}'.", place(path), _REMEDY) from None
    if len(_CONTROL.findall(text[:4000].rstrip("\0"))) > 3:
        raise DesignError("This is not a text file or a workbook.", place(path), "Save it as CSV or xlsx.")
    return text, name


def encode(text: str, encoding: str) -> bytes:
    return text.encode(encoding, "surrogateescape")


def repair_stray_bytes(text: str) -> str:
    """Decode as Windows-1252 the invalid bytes that a Windows program added to a UTF-8 file."""
    return _STRAY.sub(lambda stray: encode(stray[0], "ascii").decode(WESTERN, "replace"), text)


def first_stray_line(text: str) -> int | None:
    found = _STRAY.search(text)
    return text.count("\n", 0, found.start()) + 1 if found else None


def _guess(data: bytes) -> str:
    start = data[:2000].rstrip(b"\0")
    even, odd = start[::2].count(0), start[1::2].count(0)
    if max(even, odd) > len(start) / 20:
        return "utf-16-be" if even > odd else "utf-16-le"
    strays = len(data) - len((text := data.decode("utf-8", "ignore")).encode())
    if strays <= len(text) - len(text.encode("ascii", "ignore")):
        return "utf-8"
    return guess_code_page(data)
