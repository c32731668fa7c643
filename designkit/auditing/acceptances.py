"""The problems that the designer has checked and found to be no fault. They are kept with the game."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from designkit.errors import DesignError
from designkit.project import Project
from designkit.project.storage.records import read_record, write_record
from designkit.project.versions.history import game_home

VERSION = 1


@dataclass(frozen=True)
class Acceptance:
    cards: list[str]
    marks: list[str]  # digests of the problem's kind, of each card, and of the rules' code


def acceptances_path(project: Project) -> Path:
    """Hidden, so that it is neither part of a version nor data of the rules."""
    return game_home(project).history[0] / ".accepted.json"


def read_acceptances(project: Project) -> list[Acceptance]:
    """None from a damaged file, so its problems stand again."""
    with suppress(DesignError, LookupError, TypeError):
        stored = (read_record(acceptances_path(project), VERSION) or {})["accepted"]
        return [Acceptance(list(map(str, each["cards"])), list(map(str, each["marks"]))) for each in stored]
    return []


def write_acceptances(project: Project, acceptances: Sequence[Acceptance]) -> None:
    write_record(acceptances_path(project), VERSION, {"accepted": list(map(asdict, acceptances))})


def take_back(project: Project, card: str | None) -> None:
    """Those that name the card, or else all."""
    before = read_acceptances(project)
    if (kept := [each for each in before if card and card not in each.cards]) != before:
        write_acceptances(project, kept)
