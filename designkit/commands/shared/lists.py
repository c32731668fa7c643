"""Loading a game as the flags say, and what results tell of its list."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from designkit.errors import UsageError
from designkit.options import as_list, reading_options
from designkit.project import Design, Project, Reading, load, reading_notes, select
from designkit.results import CardRow, Messages, PieceCounts


def load_game(game: str | Path, options: Mapping[str, object]) -> Project:
    return load(game, Reading(**reading_options(options)))


def reading_messages(project: Project) -> Messages:
    return {"files": [], "notes": reading_notes(project), "warnings": list(project.warnings)}


def selected(project: Project, only: str | Sequence[str]) -> set[Design]:
    """The designs that any of the selectors matches; all of them if there is none."""
    if not only:
        return set(project.designs)
    return {design for selector in as_list(only) for design in select(project.designs, selector)}


def total(designs: Sequence[Design]) -> int:
    return sum(design.count for design in designs)


def deck_of(project: Project, only: str | None) -> Sequence[Design]:
    """The cards, or those that a selector picks. One that picks only other components gets those."""
    if only is None:
        return project.cards
    picked = select(project.designs, only)
    return [design for design in picked if design.kind == "card"] or picked


def piece_counts(kinds: Iterable[str]) -> PieceCounts:
    """How many cards and other components there are, given the kind of each."""
    counts = Counter(kinds)
    cards = counts.pop("card", 0)
    return {"cards": cards, "components": dict(counts)} if counts else {"cards": cards}


def card_row(design: Design) -> CardRow:
    return {"name": design.name, "list": design.list_id, "row": design.row}


def flattened(arguments: Sequence[str | Sequence[str]], what: str) -> list[str]:
    """Arguments that may each be a text or a list of texts. There must be at least one."""
    texts = [text for argument in arguments for text in as_list(argument)]
    if not texts:
        raise UsageError(f"Give at least one {what}.")
    return texts
