from designkit import Game


class TwentyOne(Game):
    """Draw for as long as you dare. The score misleads: past the limit, more of it only loses."""

    def setup(self):
        self.shuffle(self.deck)

    def turn(self, player):
        while (
            self.score(player) <= self.options.limit and player.choose("Another?", ["draw", "stop"]) == "draw"
        ):
            player.hand.append(self.deck.draw())
        if player is self.players[-1]:
            standing = [p for p in self.players if self.score(p) <= self.options.limit]
            best = max(map(self.score, standing), default=0)
            self.end("all stood", winners=[p for p in standing if self.score(p) == best])

    def score(self, player):
        return sum(card.value for card in player.hand)
