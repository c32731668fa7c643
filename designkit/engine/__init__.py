"""Cards, piles, players and the playing of one game."""

from designkit.engine.card import Card, CardDesign, design_index, design_of, pile_of
from designkit.engine.game import Game, Player, Question, bot, match_of
from designkit.engine.match import Chooser, GameSpec, Match, choose_at_random
from designkit.engine.observation import Observation, observe
from designkit.engine.pile import Pile
from designkit.engine.resumable import WAIT, ResumableGame

__all__ = [
    "WAIT",
    "Card",
    "CardDesign",
    "Chooser",
    "Game",
    "GameSpec",
    "Match",
    "Observation",
    "Pile",
    "Player",
    "Question",
    "ResumableGame",
    "bot",
    "choose_at_random",
    "design_index",
    "design_of",
    "match_of",
    "observe",
    "pile_of",
]
