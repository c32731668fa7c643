"""The tables `[cards]` and `[[cards]]` of a game.toml, and which list each names."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from designkit.errors import DesignError
from designkit.project.files import same_file
from designkit.project.model import CardList
from designkit.project.workspace import usual_list


def card_entries(settings: Mapping[str, Any]) -> list[Any]:
    entries = settings.get("cards", {})
    return list(entries) if isinstance(entries, list) else [entries]


def names_file(entry: Mapping[str, Any], folder: Path, path: Path) -> bool:
    source = str(entry.get("list", ""))
    try:
        return same_file(folder / source.replace("\\", "/") if source else usual_list(folder), path)
    except DesignError:
        return False


def names_list(entry: Mapping[str, Any], folder: Path, cards: CardList) -> bool:
    """Whether the entry reads this list's file, and its sheet."""
    if entry.get("list", "") != cards.origin.address and not names_file(entry, folder, cards.path):
        return False
    sheets = str(entry.get("sheet", "")).casefold()
    return not sheets or sheets.isdecimal() or (cards.origin.sheet or "").strip().casefold() in sheets
