"""The old name, until the live page has moved."""

from designkit.commands.rulebook import rulebook

__all__ = ["rulebook"]
