"""Changes to counts, cells and options: applied in memory, or saved to the designer's files."""
