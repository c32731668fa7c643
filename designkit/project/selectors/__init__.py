"""Choosing cards, as `--only` and `--count` do."""
