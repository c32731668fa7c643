from designkit import Game, Pile


class Hearts(Game):
    """Follow suit, and avoid the tricks that hold hearts or the queen of spades, unless you can take all.

    One hand is played, with no passing. The lowest penalty wins.
    """

    def setup(self):
        self.all_penalties = sum(card.penalty for card in self.deck)
        self.shuffle(self.deck)
        self.deal(len(self.deck) // len(self.players))
        self.trick = Pile(face_up=True)
        self.hearts_broken = False
        for player in self.players:
            player.penalty = 0
        clubs = [(card.value, p.seat, p) for p in self.players for card in p.hand.where(suit="clubs")]
        self.next_player = min(clubs)[-1]

    def turn(self, player):
        card = player.choose("Play a card", self.playable(player.hand))
        player.hand.give(card, self.trick)
        if card.penalty:
            self.hearts_broken = True
        if len(self.trick) == len(self.players):
            self.take_trick(leader=self.next_player)

    def playable(self, hand):
        first_trick = not self.discard
        if self.trick:
            following = hand.where(suit=self.trick[0].suit)
            return following or (first_trick and hand.where(penalty=0)) or hand
        if first_trick:
            return [min(hand.where(suit="clubs"), key=lambda card: card.value)]
        if self.hearts_broken:
            return hand
        return [card for card in hand if card.suit != "hearts"] or hand

    def take_trick(self, leader):
        best, penalty = self.trick[0], 0
        for card in self.trick:
            penalty += card.penalty
            if card.suit == best.suit and card.value > best.value:
                best = card
        winner = self.next_player = self.players_from(leader)[self.trick.index(best)]
        self.say("{} takes the trick with {}, the highest of the suit led", winner, best)
        winner.penalty += penalty
        self.trick.give(self.trick, self.discard)
        if not winner.hand:
            took_all = [player for player in self.players if player.penalty == self.all_penalties]
            self.track("took them all", len(took_all))
            if took_all:
                self.say("{} took every penalty, so the others get them instead", took_all[0])
                for player in self.players:
                    player.penalty = 0 if player in took_all else self.all_penalties
            self.end("all tricks played")

    def score(self, player):
        return -player.penalty
