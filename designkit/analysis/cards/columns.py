"""Moved to `designkit.analysis.cards.traits`."""

from designkit.analysis.cards.traits import ListColumns, number, shared_name

__all__ = ["ListColumns", "number", "shared_name"]
