"""Cards, piles, players and the playing of one game."""

from designkit.engine.card import Card, CardDesign
from designkit.engine.game import Game, Player, bot
from designkit.engine.match import Chooser, GameSpec, Match
from designkit.engine.observation import Observation, observe
from designkit.engine.pile import Pile

__all__ = [
    "Card",
    "CardDesign",
    "Chooser",
    "Game",
    "GameSpec",
    "Match",
    "Observation",
    "Pile",
    "Player",
    "bot",
    "observe",
]
