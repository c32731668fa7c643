"""The designer's own files: saving edits to them, and creating those of a new game."""

import os
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from designkit.errors import DesignError, place
from designkit.project.files import digest, read_bytes
from designkit.project.limits import TEXT_BYTES
from designkit.project.storage.atomic import Transaction
from designkit.project.storage.locks import locked


def read_unchanged(path: Path, known_digest: str) -> bytes:
    data = read_bytes(path, TEXT_BYTES)
    if digest(data) != known_digest:
        raise DesignError(
            "The file has changed since it was read, so nothing was written.", place(path), "Try again."
        )
    return data


def save_edits(files: Mapping[Path, bytes], digests: Mapping[Path, str]) -> list[Path]:
    """Replace all of these files or none, and only if each still has the digest with which it was read.

    A file without a digest is new, and must not exist.
    """
    with Transaction() as transaction:
        for path, data in files.items():
            transaction.stage(path, data)
        with locked("edits"):
            refuse_existing([path for path in files if path not in digests])
            for path in files.keys() & digests.keys():
                read_unchanged(path, digests[path])
            transaction.commit(keep_identity=True)
    return list(files)


def refuse_existing(folders: Sequence[Path]) -> None:
    for taken in filter(os.path.lexists, folders):
        raise DesignError("This exists already, and stays as it is.", place(taken), "Choose another name.")


@contextmanager
def new_folders(folders: Sequence[Path], files: Mapping[Path, bytes]) -> Iterator[None]:
    """Create these folders with their files. If the `with` block fails, they are removed again."""
    with locked("edits"), Transaction() as transaction:
        refuse_existing(folders)
        try:
            for path, data in files.items():
                assert any(path.is_relative_to(folder) for folder in folders)
                transaction.stage(path, data)
            transaction.commit()
            yield
        except BaseException:
            for folder in folders:
                shutil.rmtree(folder, ignore_errors=True)
            raise
