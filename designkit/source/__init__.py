"""Card lists and game.toml: reading them, selecting cards, and changing counts, cells and options."""

from designkit.source.changes import Change, apply_changes, current_value, parse_count, parse_set
from designkit.source.editing import write_changes
from designkit.source.files import cache_folder, output_folder, pdf_path, safe_name, write_all, write_atomic
from designkit.source.grids import LIST_SUFFIXES
from designkit.source.languages import language_suffix, translate
from designkit.source.loading import load, reading_notes
from designkit.source.model import (
    CardList,
    Design,
    Mode,
    Project,
    Range,
    Reading,
    Value,
    by_players,
    column_key,
)
from designkit.source.modes import pick_mode, pick_players
from designkit.source.numbers import parse_range
from designkit.source.selectors import NoSuchCardError, select, selector_for
from designkit.source.settings import setting_place
from designkit.source.words import base_language, game_words, our_words
from designkit.source.workspace import find_games, find_template, inside, template_folders

__all__ = [
    "LIST_SUFFIXES",
    "CardList",
    "Change",
    "Design",
    "Mode",
    "NoSuchCardError",
    "Project",
    "Range",
    "Reading",
    "Value",
    "apply_changes",
    "base_language",
    "by_players",
    "cache_folder",
    "column_key",
    "current_value",
    "find_games",
    "find_template",
    "game_words",
    "inside",
    "language_suffix",
    "load",
    "our_words",
    "output_folder",
    "parse_count",
    "parse_range",
    "parse_set",
    "pdf_path",
    "pick_mode",
    "pick_players",
    "reading_notes",
    "safe_name",
    "select",
    "selector_for",
    "setting_place",
    "template_folders",
    "translate",
    "write_all",
    "write_atomic",
    "write_changes",
]
