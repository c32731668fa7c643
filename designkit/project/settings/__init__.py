"""game.toml: the keys that it may hold, and parsing it with messages that name the line."""
