"""Fonts, icons, markup and line breaking."""
