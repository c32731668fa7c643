"""Solo and co-operative games, in which the players win or lose together against the game."""
