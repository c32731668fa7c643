"""What the page shows, as named parts that it asks for again only when they change."""

import threading
from collections.abc import Mapping
from typing import Any

from designkit.errors import DesignError


class StateStore:
    def __init__(self) -> None:
        self._parts: dict[str, tuple[int, Any]] = {}
        self._version = 0
        self._changed = threading.Condition()

    def post(self, parts: Mapping[str, Any]) -> None:
        with self._changed:
            news = {name: part for name, part in parts.items() if self._parts.get(name, (0, None))[1] != part}
            if news:
                self._version += 1
                self._parts |= {name: (self._version, part) for name, part in news.items()}
                self._changed.notify_all()

    def since(self, version: int, patience: float) -> dict[str, Any]:
        """The parts that are newer than a version, waiting a while if there are none."""
        with self._changed:
            self._changed.wait_for(lambda: self._version > version, patience)
            parts = {name: part for name, (posted, part) in self._parts.items() if posted > version}
            return {"version": self._version, "parts": parts}


def told(error: Exception) -> dict[str, str]:
    """An error as the page shows it. Whatever goes wrong, the page stays up."""
    if isinstance(error, DesignError):
        return {"place": error.place, "cause": error.cause, "remedy": error.remedy}
    return {
        "place": "",
        "cause": f"{type(error).__name__}: {error}",
        "remedy": "This is a fault in designkit.",
    }
