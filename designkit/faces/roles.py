"""Moved to `designkit.project.columns`."""

from designkit.project.columns import ColumnRoles

__all__ = ["ColumnRoles"]
