from designkit import Game


class OneCardPoker(Game):
    """You and your neighbour get a card each. Raise, as a bluff if you like; they call or fold."""

    def setup(self):
        self.shuffle(self.deck)
        self.hands_played = 0
        for player in self.players:
            player.chips = 0

    def turn(self, player):
        rival = self.next_player
        for each in (player, rival):
            each.hand.append(self.deck.draw())
        difference = player.hand.top.rank - rival.hand.top.rank
        won = (difference > 0) - (difference < 0)
        if player.choose("Raise?", ["raise", "check"]) == "raise":
            called = rival.choose("Call?", ["call", "fold"]) == "call"
            won = won * (1 + self.options.raise_by) if called else 1
        player.chips += won
        rival.chips -= won
        for each in (player, rival):
            each.hand.give(each.hand, self.discard)
        self.hands_played += 1
        if self.hands_played == self.options.hands:
            self.end("last hand")

    def score(self, player):
        return player.chips
