"""The old name, until the live page has moved."""

from designkit.commands.export import EXPORTS, export

__all__ = ["EXPORTS", "export"]
