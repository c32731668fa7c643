"""Moved to `designkit.project.translations`."""

from designkit.project.translations import BLANK, Words

__all__ = ["BLANK", "Words"]
