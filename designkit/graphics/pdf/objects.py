"""PDF's file structure. Each object is written as soon as it is made, so none stays in memory."""

import hashlib
import zlib
from typing import IO


def text_string(text: str) -> str:
    """Any text, in a form that cannot be taken for PDF's own syntax."""
    return f"<FEFF{utf16(text)}>" if not text.isascii() else f"<{text.encode().hex()}>"


def utf16(text: str) -> str:
    return text.encode("utf-16-be", "replace").hex().upper()


class ObjectWriter:
    """Objects are known by their references, such as `12 0 R`."""

    def __init__(self, file: IO[bytes], version: str) -> None:
        self._file, self._position = file, 0
        self._offsets: dict[str, int] = {}
        self._digest = hashlib.sha256()
        self._write(f"%PDF-{version}\n%".encode() + b"\xe2\xe3\xcf\xd3\n")

    def _write(self, data: bytes) -> None:
        self._file.write(data)
        self._digest.update(data[:4096])  # enough to tell documents apart
        self._position += len(data)

    def reserve(self) -> str:
        """A reference to an object that will be added later."""
        reference = f"{len(self._offsets) + 1} 0 R"
        self._offsets[reference] = 0
        return reference

    def add(self, entries: str, stream: bytes | None = None, reference: str = "") -> str:
        """A dictionary, or a stream with its dictionary."""
        reference = reference or self.reserve()
        self._offsets[reference] = self._position
        if stream is None:
            self._write(f"{reference[:-1]}obj\n<< {entries} >>\nendobj\n".encode("ascii"))
        else:
            self._write(
                f"{reference[:-1]}obj\n<< {entries} /Length {len(stream)} >>\nstream\n".encode("ascii")
            )
            self._write(stream)
            self._write(b"\nendstream\nendobj\n")
        return reference

    def add_compressed(self, entries: str, stream: bytes) -> str:
        return self.add(f"{entries} /Filter /FlateDecode", zlib.compress(stream, 3))

    def finish(self, catalog: str, info: str) -> None:
        size, identity = len(self._offsets) + 1, f"<{self._digest.hexdigest()[:32]}>"
        rows = "".join(f"{offset:010} 00000 n \n" for offset in self._offsets.values())
        trailer = f"<< /Size {size} /Root {catalog} /Info {info} /ID [{identity} {identity}] >>"
        table = f"xref\n0 {size}\n0000000000 65535 f \n{rows}"
        self._write(f"{table}trailer\n{trailer}\nstartxref\n{self._position}\n%%EOF\n".encode("ascii"))
