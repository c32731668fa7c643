"""Moved to `designkit.kits.cells`."""

from designkit.kits.cells import check_headers, find_headers, kit_values, text_of, unread_headers

__all__ = ["check_headers", "find_headers", "kit_values", "text_of", "unread_headers"]
