from designkit import Game, Pile


class Draft(Game):
    """Everyone keeps a card and passes the rest on. Only full sets score."""

    def setup(self):
        self.shuffle(self.deck)
        self.deal(self.options.hand_size)
        for player in self.players:
            player.kept = Pile(face_up=True)

    def turn(self, player):
        picks = self.choose_together("Keep a card", {p: p.hand.distinct() for p in self.players})
        for picker, card in picks.items():
            picker.hand.give(card, picker.kept)
        hands = [p.hand.take(len(p.hand)) for p in self.players]
        for receiver, cards in zip(self.players_from(self.players[1]), hands, strict=True):
            receiver.hand.extend(cards)
        if not player.hand:
            self.end("hands empty")

    def score(self, player):
        kept = player.kept
        return sum(len(kept.where(name=c.name)) // c.set_size * c.points for c in kept.distinct())
