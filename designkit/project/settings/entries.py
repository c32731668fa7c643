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


def names_list(entry: Mapping[str, Any], folder: Path, cards: CardList) -> bool:
    """Whether the entry reads this list's file, and its sheet."""
    source = str(entry.get("list", ""))
    try:
        path = folder / source.replace("\\", "/") if source else usual_list(folder)
    except DesignError:
        return False
    if source != cards.origin.address and not same_file(path, cards.path):
        return False
    sheets = str(entry.get("sheet", "")).casefold()
    return not sheets or sheets.isdecimal() or (cards.origin.sheet or "").strip().casefold() in sheets
