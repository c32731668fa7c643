"""A game through time: its kept versions, what changed between them, and the games played on paper."""
