"""Locks between the commands and pages that one user runs at once."""

import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from designkit.errors import DesignError
from designkit.project.files import cache_folder

WAIT_SECONDS = 60


@contextmanager
def locked(purpose: str) -> Iterator[None]:
    """There is one lock for each purpose, not for each file, since a file may have several names."""
    from filelock import FileLock, Timeout

    with ExitStack() as held:
        for folder in (cache_folder() / "locks", Path(tempfile.gettempdir())):
            try:
                held.enter_context(FileLock(folder / f"designkit-{purpose}.lock", timeout=WAIT_SECONDS))
            except Timeout:
                cause = "Another designkit command is still saving, so nothing was written."
                raise DesignError(cause, remedy="Let it finish, and try again.") from None
            except (OSError, NotImplementedError):  # the folder is read-only, or its disk has no locks
                continue
            break
        yield
