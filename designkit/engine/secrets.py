"""`player.secret`: attributes that one player alone sees."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any


class Secrets:
    """Rules may give it any attributes."""

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any: ...
        def __setattr__(self, name: str, value: Any) -> None: ...

    def __init__(self, bit: int) -> None:
        self._bit = bit  # of the seat that sees them
