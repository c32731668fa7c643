"""Games that the real one might be, for all that one seat knows. `search` plays them out."""

from designkit.engine.imagining.twin import Twin, had_chance, stop

__all__ = ["Twin", "had_chance", "stop"]
