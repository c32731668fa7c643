"""Long polling: a page asks for what came after its version, and waits if nothing has."""

import re
import secrets
import threading
from collections import Counter
from collections.abc import Hashable

POLL_SECONDS = 50  # for which a request is held open; proxies give up after a minute


class Feed:
    """Counts the versions of some state. Whoever reads or changes that state holds `lock`."""

    def __init__(self, most_waiting: int) -> None:
        """A caller may have `most_waiting` requests held open. An older one is then answered at once."""
        self.lock = threading.Condition()
        self.run = secrets.token_hex(4)  # so that a version from before a restart is known for one
        self.number = 0
        self._most_waiting = most_waiting
        self._requests: Counter[Hashable] = Counter()
        self._closed = False

    @property
    def version(self) -> str:
        return f"{self.run}-{self.number}"

    def advance(self) -> int:
        self.number += 1
        self.lock.notify_all()
        return self.number

    def wait(self, after: str, seconds: float, caller: Hashable = None) -> int:
        """Wait for a version later than `after`. Returns the number of `after`, or 0 if it is not ours."""
        known = int(found[1]) if (found := re.fullmatch(rf"{self.run}-([0-9]{{1,9}})", after)) else 0
        self._requests[caller] += 1
        last = self._requests[caller] + self._most_waiting
        self.lock.notify_all()
        self.lock.wait_for(
            lambda: self.number > known or self._closed or self._requests[caller] >= last, seconds
        )
        return known

    def close(self) -> None:
        with self.lock:
            self._closed = True
            self.lock.notify_all()
