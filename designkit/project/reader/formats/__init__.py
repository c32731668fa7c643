"""File formats, each read into rows of text."""
