"""The secret behind the keys in our links."""

import secrets
from contextlib import suppress

from designkit.project import cache_folder, write_cache
from designkit.project.storage.locks import locked

SECRET_BYTES = 32


def machine_secret() -> bytes:
    """Links follow from it, so they outlast a restart, and a game's record can be shared without them."""
    path = cache_folder() / "table" / "secret"
    with locked("secret"):  # commands that start together must not each make their own
        with suppress(OSError):
            if len(stored := path.read_bytes()) == SECRET_BYTES:
                return stored
        write_cache("table", path.name, secret := secrets.token_bytes(SECRET_BYTES))
    with suppress(OSError):
        path.chmod(0o600)
    return secret
