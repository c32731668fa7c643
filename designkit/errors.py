"""The one error that users see."""

from collections.abc import Iterable
from pathlib import Path


class DesignError(Exception):
    """A problem that the designer can mend: where it is, what is wrong, and what to do."""

    def __init__(self, cause: str, place: str = "", remedy: str = "") -> None:
        super().__init__(cause, place, remedy)
        self.cause = cause
        self.place = place
        self.remedy = remedy

    def __str__(self) -> str:
        first = f"{self.place}: {self.cause}" if self.place else self.cause
        return f"{first}\n{self.remedy}" if self.remedy else first


class UsageError(DesignError):
    """The fault is in a flag or an argument rather than in a file, so the command exits with 2."""


def place(path: Path | str, line: int | None = None) -> str:
    """A file as the designer would type it from here, with its line if one is known."""
    shown = Path(path)
    if shown.is_relative_to(Path.cwd()):
        shown = shown.relative_to(Path.cwd())
    return f"{shown}, line {line}" if line else str(shown)


def suggest(word: str, known: Iterable[str]) -> str:
    """A remedy for a name that does not exist: the nearest one, or else some that do."""
    from difflib import get_close_matches

    names = {name.casefold(): name for name in known}
    if nearest := get_close_matches(word.casefold(), names, n=1):
        return f"Did you mean '{names[nearest[0]]}'?"
    if not names:
        return ""
    return f"Choose from: {', '.join(list(names.values())[:12])}{', …' if len(names) > 12 else '.'}"
