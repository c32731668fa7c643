"""Finding the tables, headers, names and counts among rows of text."""
