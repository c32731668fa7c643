"""What a game's rules really do, card by card, and where that is not what the cards say."""
