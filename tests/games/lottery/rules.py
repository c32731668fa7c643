from designkit import Game


class Fair(Game):
    """Dice decide. The cards do nothing, unless the options plant a strong one."""

    def setup(self):
        self.shuffle(self.deck)
        self.round = 0
        for player in self.players:
            player.points = 0
        self.players[0].points = self.options.head_start

    def turn(self, player):
        for anyone in self.players:
            anyone.points += self.random.random()
        for anyone in self.players:
            self.draw(anyone)
        self.round += 1
        if self.round == self.options.rounds:
            self.end("time")

    def draw(self, player):
        player.hand.extend(self.deck.take(1))

    def score(self, player):
        return player.points + self.options.charm * len(player.hand.where(name="Charm"))


class LeaderDraws(Fair):
    def draw(self, player):
        leads = player is max(self.players, key=self.score)
        player.hand.extend(self.deck.take(6 if leads else 1))


class SomeReshuffled(LeaderDraws):
    def draw(self, player):
        super().draw(player)
        player.hand.give(player.hand.where(returns=1), self.deck)
        self.shuffle(self.deck)
