from designkit import bot


@bot
def rival(game, player, question, options):
    """For the strategic game."""

    def gain(move):
        if move is None:
            return 0.4
        cat, *spots = move
        worth = (cat.stack[0] if cat.stack else spots[0]).points
        held = {card.points for card in player.hand.where(colour=spots[0].colour)}
        missing = sum(points not in held for points in range(1, spots[-1].points))
        odds = min(0.55, len(game.deck) / 35) ** missing
        return worth * odds + len(spots) / 10 + 0.5 * bool(cat.stack) - 0.05 * (cat.colour is None)

    def use(card):
        return max((gain((cat, card)) for cat in player.cats if game.fits(card, cat)), default=0)

    if question == "Draw a card":
        return options[-1] if game.discard and use(game.discard.top) > 1 else options[0]
    if question == "Discard a card":
        return min(options, key=use)
    return max(options, key=gain)
