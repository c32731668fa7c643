"""Results, for the terminal and as HTML."""
