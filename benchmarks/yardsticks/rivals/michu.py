from designkit import bot


@bot
def rival(game, player, question, options):
    def chance(card, market):
        suits = list(dict.fromkeys(c.suit for c in market if c.suit))
        if card.suit not in suits:
            return 0
        place = suits.index(card.suit)
        for other in game.table:
            if other.suit in suits and (suits.index(other.suit), -other.value) <= (place, -card.value):
                return 0
        return ([0.7, 0.4, 0.25][place] + card.value / 12 * [0.3, 0.15, 0.1][place]) ** (game.turns_left - 1)

    def liking(card, market):
        return 0.3 if card.suit is None else chance(card, market) - card.value / 200

    if question == "Choose the treasure":
        ends = [player.hand[0], player.hand[-1]]
        return max(
            options, key=lambda t: max(liking(c, [t, *game.market]) for c in ends) + (t.value or 0) / 30
        )
    return max(
        options,
        key=lambda card: liking(card, game.market) - (card.suit is None and question != "Play a card"),
    )
