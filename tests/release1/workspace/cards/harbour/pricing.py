def price(cards):
    return sum(card.value for card in cards)
