"""From a card's template to its display list."""
