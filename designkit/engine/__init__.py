"""Cards, piles, players and the playing of one game."""

from designkit.engine.card import Card, Kind
from designkit.engine.game import Game, Player, bot
from designkit.engine.match import Chooser, Match, Table
from designkit.engine.pile import Pile

__all__ = ["Card", "Chooser", "Game", "Kind", "Match", "Pile", "Player", "Table", "bot"]
