from designkit import bot


@bot
def rival(game, player, question, options):
    def value(card):
        return card.value

    if not game.trick:
        return min(options, key=lambda card: card.value + 20 * (card.suit == "spades" and card.value >= 12))
    led = game.trick[0].suit
    if options[0].suit != led:
        return max(options, key=lambda c: c.value + 2 * c.penalty + 9 * (c.suit == "spades" and c.value > 12))
    best = max(card.value for card in game.trick.where(suit=led))
    under = [card for card in options if card.value < best]
    safe = [card for card in options if card.penalty < 13] or options
    if under:
        return max(under, key=lambda card: card.value + card.penalty)
    last = len(game.trick) == len(game.players) - 1
    return max(safe, key=value) if last or not game.discard else min(safe, key=value)
