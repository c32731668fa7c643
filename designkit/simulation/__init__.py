"""Loading the rules, and playing games in worker processes."""
