"""From one card list: print the deck, typeset the rulebook and playtest the game.

Everything is imported on first use, so that `designkit --help` starts at once.
"""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

_HOMES = {
    "DesignError": "errors",
    "Card": "engine",
    "Game": "engine",
    "Pile": "engine",
    "Player": "engine",
    "bot": "engine",
    "build": "commands.building",
    "new": "commands.starting",
    "cards": "commands.lists",
    "count": "commands.lists",
    "odds": "commands.lists",
    "check": "commands.printing",
    "export": "commands.printing",
    "print": "commands.printing",
    "rulebook": "commands.rulebooks",
    "playtest": "commands.playtests",
    "replay": "commands.watching",
    "play": "commands.watching",
    "compare": "commands.tweaking",
    "tune": "commands.tweaking",
    "preview": "web.preview.server",
}

# A star import must not replace Python's own print.
__all__ = [name for name in _HOMES if name != "print"]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'designkit' has no attribute {name!r}")
    return getattr(import_module(f"designkit.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return ["__version__", *_HOMES]
