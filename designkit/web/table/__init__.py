"""The table: a game for people in their browsers, with bots in the other seats."""
