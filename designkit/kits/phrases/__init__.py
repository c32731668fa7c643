"""From a card's printed text to effects that can be played."""
