from designkit import Game, Pile


class DeckBuilder(Game):
    """Buy better cards with the ones you draw. When the Castles are gone, the most points win."""

    def setup(self):
        self.supply = {card.name: Pile(face_up=True) for card in self.deck.distinct()}
        for card in self.deck.take(len(self.deck)):
            self.supply[card.name].append(card)
        for player in self.players:
            player.deck, player.discard = Pile(), Pile(face_up=True)
            for pile in self.supply.values():
                player.discard.extend(pile.take(pile.top.start))
            self.draw(player, self.options.hand_size)

    def turn(self, player):
        self.draw(player, max((card.draws for card in player.hand), default=0))
        player.coins = sum(card.coins for card in player.hand)
        within_reach = [name for name, pile in self.supply.items() if pile and pile.top.cost <= player.coins]
        name = player.choose("Buy a card", [None, *within_reach])
        if name:
            player.discard.append(self.supply[name].draw())
        player.coins = 0
        player.hand.give(player.hand, player.discard)
        self.draw(player, self.options.hand_size)
        if not self.supply["Castle"] or self.round_is_last(player):
            self.end("game over")

    def round_is_last(self, player):
        player.turns = getattr(player, "turns", 0) + 1
        return player is self.players[-1] and player.turns == 20

    def draw(self, player, count):
        for _ in range(count):
            if not player.deck:
                player.discard.give(player.discard, player.deck)
                self.shuffle(player.deck)
            player.hand.extend(player.deck.take(1))

    def score(self, player):
        return sum(card.points for card in player.deck + player.discard + player.hand)
