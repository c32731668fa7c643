"""From one card list: print the deck, typeset the rulebook and playtest the game.

Everything is imported on first use, so that `designkit --help` starts at once.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "3.0.0"

# The module of each command, in the order of `designkit --help`.
_COMMANDS = {
    "build": "commands.build",
    "new": "commands.new",
    "brief": "commands.brief",
    "list_kits": "commands.kits",  # `designkit kits`; in Python, that name is the package's
    "cards": "commands.cards",
    "count": "commands.count",
    "odds": "commands.odds",
    "looks": "commands.looks",
    "print": "commands.print",
    "box": "commands.box",
    "export": "commands.export",
    "check": "commands.check",
    "version": "commands.version",
    "rulebook": "commands.rulebook",
    "audit": "commands.audit",
    "playtest": "commands.playtest",
    "replay": "commands.replay",
    "play": "commands.play",
    "compare": "commands.compare",
    "tune": "commands.tune",
    "preview": "web.commands",
    "table": "web.commands",
}
_MODULES = {
    "DesignError": "errors",
    "Card": "engine",
    "Game": "engine",
    "Pile": "engine",
    "Player": "engine",
    "bot": "engine",
    "effect": "kits.phrases.vocabulary",
    "phrase": "kits.phrases.vocabulary",
    **_COMMANDS,
}

if TYPE_CHECKING:  # the same names again, for editors and mypy
    from designkit.commands.audit import audit as audit
    from designkit.commands.box import box as box
    from designkit.commands.brief import brief as brief
    from designkit.commands.build import build as build
    from designkit.commands.cards import cards as cards
    from designkit.commands.check import check as check
    from designkit.commands.compare import compare as compare
    from designkit.commands.count import count as count
    from designkit.commands.export import export as export
    from designkit.commands.kits import list_kits as list_kits
    from designkit.commands.looks import looks as looks
    from designkit.commands.new import new as new
    from designkit.commands.odds import odds as odds
    from designkit.commands.play import play as play
    from designkit.commands.playtest import playtest as playtest
    from designkit.commands.print import print as print
    from designkit.commands.replay import replay as replay
    from designkit.commands.rulebook import rulebook as rulebook
    from designkit.commands.tune import tune as tune
    from designkit.commands.version import version as version
    from designkit.engine import Card as Card
    from designkit.engine import Game as Game
    from designkit.engine import Pile as Pile
    from designkit.engine import Player as Player
    from designkit.engine import bot as bot
    from designkit.errors import DesignError as DesignError
    from designkit.kits.phrases.vocabulary import effect as effect
    from designkit.kits.phrases.vocabulary import phrase as phrase
    from designkit.web.commands import preview as preview
    from designkit.web.commands import table as table
else:
    # A star import must not replace Python's own print.
    __all__ = [name for name in _MODULES if name != "print"]

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module 'designkit' has no attribute {name!r}")
        return getattr(import_module(f"designkit.{_MODULES[name]}"), name)

    def __dir__() -> list[str]:
        return ["__version__", *_MODULES]
