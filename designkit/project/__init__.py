"""Card lists and game.toml: reading them, selecting cards, and changing counts, cells and options."""

from designkit.project.cache import write_cache
from designkit.project.changes.in_memory import (
    Change,
    apply_changes,
    current_value,
    for_players,
    parse_count,
    parse_set,
)
from designkit.project.changes.patches import patch_changes
from designkit.project.changes.saving import save_game, write_changes
from designkit.project.files import cache_folder, output_folder, safe_name
from designkit.project.languages import language_suffix, translate
from designkit.project.loading import load, reading_notes
from designkit.project.model import (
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
from designkit.project.modes import pick_mode, pick_players
from designkit.project.numbers import parse_range
from designkit.project.option_scope import check_option, describe_option
from designkit.project.reader.formats.grids import LIST_SUFFIXES
from designkit.project.selectors.selecting import NoSuchCardError, select, selector_for
from designkit.project.settings.parsing import setting_place
from designkit.project.storage.outputs import output_path, write_output, write_outputs
from designkit.project.storage.records import DamagedRecordError, read_record, write_record
from designkit.project.translations import base_language, game_words, our_words
from designkit.project.workspace import find_games, find_template, inside, template_folders

__all__ = [
    "LIST_SUFFIXES",
    "CardList",
    "Change",
    "DamagedRecordError",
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
    "check_option",
    "column_key",
    "current_value",
    "describe_option",
    "find_games",
    "find_template",
    "for_players",
    "game_words",
    "inside",
    "language_suffix",
    "load",
    "our_words",
    "output_folder",
    "output_path",
    "parse_count",
    "parse_range",
    "parse_set",
    "patch_changes",
    "pick_mode",
    "pick_players",
    "read_record",
    "reading_notes",
    "safe_name",
    "save_game",
    "select",
    "selector_for",
    "setting_place",
    "template_folders",
    "translate",
    "write_cache",
    "write_changes",
    "write_output",
    "write_outputs",
    "write_record",
]
