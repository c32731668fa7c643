from designkit import Game, Pile


class Climb(Game):
    """Lay cards in rising rows. All win if enough are laid, and all lose if someone cannot lay one."""

    def setup(self):
        self.shuffle(self.deck)
        self.deal(self.options.hand_size)
        self.rows = [Pile(face_up=True) for _ in range(self.options.rows)]

    def turn(self, player):
        moves = [(c, row) for c in player.hand for row in self.rows if not row or row.top.number < c.number]
        if not moves:
            self.end("stuck", winners=[])
        card, row = player.choose("Lay a card", moves)
        player.hand.give(card, row)
        player.hand.extend(self.deck.take(1))
        if self.score(player) == self.options.goal:
            self.end("goal reached", winners=self.players)

    def score(self, player):
        return sum(map(len, self.rows))
