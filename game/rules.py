from designkit import Game, Pile

class Shop(Game):
    def setup(self):
        self.market = Pile(self.deck.take(len(self.deck)), face_up=True)
        for player in self.players:
            player.points = 0

    def turn(self, player):
        card = player.choose("Buy", self.market.distinct())
        player.points += card.worth + self.roll(6)
        if player is self.players[-1]:
            self.end("done")

    def score(self, player):
        return player.points
