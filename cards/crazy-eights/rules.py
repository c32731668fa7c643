from designkit import Game


class CrazyEights(Game):
    """Empty your hand by matching the suit or the rank of the last card played. Eights are wild.

    You may draw instead, even when you could play. The cards left in your hand count against you.
    """

    def setup(self):
        self.suits = list(dict.fromkeys(card.suit for card in self.deck))
        self.shuffle(self.deck)
        self.deal(self.options.hand_size)
        while self.deck.top.wild:
            self.shuffle(self.deck)
        self.discard.append(self.deck.draw())
        self.suit = self.discard.top.suit
        self.passes = 0

    def turn(self, player):
        for draws_left in range(self.options.draw_limit, -1, -1):
            instead = "draw" if draws_left and self.deck else "pass"
            choice = player.choose("Play a card", [*self.playable(player.hand), instead])
            if choice != "draw":
                break
            player.hand.append(self.deck.draw())
        if choice != "pass":
            self.play(player, choice)
        elif not self.deck:
            self.passes += 1
            if self.passes > len(self.players):
                self.end("blocked")

    def playable(self, hand):
        rank = self.discard.top.rank
        return [card for card in hand if card.wild or card.suit == self.suit or card.rank == rank]

    def play(self, player, card):
        player.hand.give(card, self.discard)
        self.passes = 0
        if not player.hand:
            self.end("hand empty")
        self.suit = player.choose("Name a suit", self.suits) if card.wild else card.suit

    def score(self, player):
        return -sum(card.penalty for card in player.hand)
