"""From one card list: print the deck, typeset the rulebook and playtest the game.

Everything is imported on first use, so that `designkit --help` starts at once.
"""

import sys
from importlib import import_module
from types import ModuleType
from typing import Any

__version__ = "0.1.0"

_HOMES = {
    "DesignError": "errors",
    "Card": "engine",
    "Game": "engine",
    "Pile": "engine",
    "Player": "engine",
    "bot": "engine",
    "build": "jobs.building",
    "new": "jobs.starting",
    "cards": "jobs.lists",
    "count": "jobs.lists",
    "odds": "jobs.lists",
    "check": "jobs.printing",
    "export": "jobs.printing",
    "print": "jobs.printing",
    "rulebook": "jobs.rulebooks",
    "playtest": "jobs.playtests",
    "replay": "jobs.watching",
    "play": "jobs.watching",
    "compare": "jobs.tweaking",
    "tune": "jobs.tweaking",
    "preview": "preview.server",
}

# A star import must not replace Python's own print.
__all__ = [name for name in _HOMES if name != "print"]


def _find(name: str) -> Any:
    return getattr(import_module(f"designkit.{_HOMES[name]}"), name)


class _Command(ModuleType):
    """A package with a command's name: calling it runs the command."""

    def __call__(self, *args: Any, **flags: Any) -> Any:
        return _find(self.__name__.rpartition(".")[2])(*args, **flags)


class _Designkit(ModuleType):
    def __getattr__(self, name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module 'designkit' has no attribute {name!r}")
        return _find(name)

    def __setattr__(self, name: str, value: Any) -> None:
        # Importing the package `designkit.rulebook` would otherwise hide the function of that name.
        if name in _HOMES and isinstance(value, ModuleType):
            value.__class__ = _Command
        super().__setattr__(name, value)

    def __dir__(self) -> list[str]:
        return ["__version__", *_HOMES]


sys.modules[__name__].__class__ = _Designkit
