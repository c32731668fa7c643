"""Writers that do not yet pass the guard in `outputs`. Add no callers."""

from collections.abc import Mapping
from pathlib import Path

from designkit.project.storage.atomic import Transaction
from designkit.project.storage.outputs import output_path as pdf_path

__all__ = ["pdf_path", "write_all", "write_atomic"]


def write_atomic(path: Path, data: bytes) -> Path:
    if path.is_char_device() or path.is_fifo():
        path.write_bytes(data)
        return path
    return write_all({path: data})[0]


def write_all(files: Mapping[Path, bytes]) -> list[Path]:
    with Transaction() as transaction:
        for path, data in files.items():
            transaction.stage(path, data)
        transaction.commit()
    return list(files)
