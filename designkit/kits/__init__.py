"""Ready-made rules for six kinds of game, whose cards do what their text says."""

from designkit.kits.base import HandPhrases, Kit, Selection, TurnPhrases
from designkit.kits.deck_builder.rules import DeckBuilder
from designkit.kits.draft.rules import Draft
from designkit.kits.duel.rules import Duel
from designkit.kits.push_your_luck.rules import PushYourLuck
from designkit.kits.shedding.rules import Shedding
from designkit.kits.tricks.rules import Tricks

__all__ = [
    "DeckBuilder",
    "Draft",
    "Duel",
    "HandPhrases",
    "Kit",
    "PushYourLuck",
    "Selection",
    "Shedding",
    "Tricks",
    "TurnPhrases",
]
