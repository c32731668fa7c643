"""An error, as the pages' scripts take it."""

from typing import TypedDict

from designkit.errors import DesignError


class ErrorState(TypedDict):
    place: str
    cause: str
    remedy: str


def error_state(error: Exception) -> ErrorState:
    if isinstance(error, DesignError):
        return {"place": error.place, "cause": error.cause, "remedy": error.remedy}
    cause = f"{type(error).__name__}: {error}"
    return {"place": "", "cause": cause, "remedy": "This is a fault in designkit."}
