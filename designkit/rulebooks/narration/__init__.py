"""Examples of play, told from real games."""
