"""Bytes to text, in a way that can be turned back into the same bytes."""

import codecs
from pathlib import Path

from designkit.errors import DesignError, place

BOM = "\ufeff"
# What editors and spreadsheets save in, on Windows in each part of the world and on older Macs.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *(f"cp{number}" for number in (1252, 1250, 1251, 1253, 1254, 1257, 1255, 1256, 874, 932, 949)),
    *("gb18030", "big5hkscs", "mac-roman", "iso8859-2", "koi8-r", "cp850"),
)
_REMEDY = "Save it as UTF-8. For a card list you may name its encoding instead, as in --encoding cp1250"


def read_text(data: bytes, path: Path) -> str:
    return decode(data, path)[0].lstrip(BOM)


def decode(data: bytes, path: Path, encoding: str | None = None) -> tuple[str, str]:
    """The text, with its byte order mark if it has one, and the encoding that gives the bytes back."""
    import chardet

    if not encoding:
        body = data.removesuffix(b"\x1a")  # the mark with which DOS programs end a file
        encoding = chardet.detect(body, include_encodings=_ENCODINGS, max_bytes=len(data) + 1)["encoding"]
    if encoding is None:
        raise DesignError(
            "This is not a text file.", place(path), "Save it as plain text, or a list as CSV or xlsx."
        )
    try:
        name = codecs.lookup(encoding).name.removesuffix("-sig").replace("ascii", "utf-8")
        if name in ("utf-16", "utf-32"):
            name += "-be" if data.startswith((codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)) else "-le"
        return data.decode(name), name
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise DesignError(f"This is not {name} text.", place(path, line), _REMEDY) from None
    except (LookupError, ValueError):
        raise DesignError(f"There is no encoding called '{encoding}'.", place(path), _REMEDY) from None
