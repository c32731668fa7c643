from designkit import Game, Pile


class Bluff(Game):
    """Pass a card face down and say what it is. Your neighbour believes you or not; who is wrong takes it."""

    def setup(self):
        self.animals = ["bat", "rat", "toad"]
        self.shuffle(self.deck)
        self.deal(self.options.hand_size)
        self.offer = Pile()
        for player in self.players:
            player.taken = Pile(face_up=True)

    def turn(self, player):
        card = player.choose("Pass a card", player.hand)
        claim = player.choose("Say what it is", self.animals, about=card)
        player.hand.give(card, self.offer)
        neighbour = self.next_player
        believes = neighbour.choose("Do you believe it?", [True, False], about=claim)
        loser = player if believes == (claim == card.animal) else neighbour
        self.offer.give(card, loser.taken)
        if not neighbour.hand:
            self.end("hands empty")

    def score(self, player):
        return -len(player.taken)
