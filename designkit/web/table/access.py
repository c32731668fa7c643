"""Who may do what: a link's token names one seat or the host, and requests have limits."""

import hashlib
import hmac
import threading
import time
from base64 import urlsafe_b64encode
from dataclasses import dataclass

MOST_CALLERS = 5000  # whose rates are remembered


@dataclass(frozen=True)
class Access:
    seat: int | None  # None sees what everyone at the table sees
    is_host: bool = False


class Tokens:
    def __init__(self, secret: bytes, table: str, people: int) -> None:
        self._secret, self._table = secret, table
        seats = range(1, people + 1)
        allowed = [Access(None, True), *(Access(seat, host) for seat in seats for host in (False, True))]
        self._by_digest = {_digest(self.token(access)): access for access in allowed}

    def token(self, access: Access) -> str:
        message = f"{self._table} {access.seat} {access.is_host}".encode()
        return urlsafe_b64encode(hmac.digest(self._secret, message, "sha256")[:18]).decode()

    def access(self, token: str) -> Access | None:
        """By digest, so that the time of the look-up says nothing about a real token."""
        return self._by_digest.get(_digest(token))


def _digest(token: str) -> bytes:
    return hashlib.sha256(token.encode(errors="replace")).digest()


class RateLimit:
    """A token bucket for each caller."""

    def __init__(self, per_second: float, burst: int) -> None:
        self._per_second, self._burst = per_second, burst
        self._buckets: dict[object, tuple[float, float]] = {}  # what is left, and when that was
        self._lock = threading.Lock()

    def allows(self, caller: object) -> bool:
        now = time.monotonic()
        with self._lock:
            left, then = self._buckets.pop(caller, (self._burst, now))
            left = min(self._burst, left + (now - then) * self._per_second)
            self._buckets[caller] = (left - 1 if left >= 1 else left, now)
            if len(self._buckets) > MOST_CALLERS:
                del self._buckets[next(iter(self._buckets))]
        return left >= 1
