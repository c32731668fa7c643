"""Moved to `designkit.bots.features.card_tables`."""

from designkit.bots.features.card_tables import Columns

__all__ = ["Columns"]
