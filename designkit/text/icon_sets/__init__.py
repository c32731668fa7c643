"""Sets of icons in the game's folder: downloads from game-icons.net, and Iconify's sets."""

from designkit.text.icon_sets.drawing import to_icon
from designkit.text.icon_sets.library import IconLibrary
from designkit.text.icon_sets.model import Credit, SetIcon, credit_lines

__all__ = ["Credit", "IconLibrary", "SetIcon", "credit_lines", "to_icon"]
