"""Many games: loading the rules, and measuring, comparing and tuning what happens."""
