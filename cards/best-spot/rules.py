from designkit import Game, Pile


class BestSpot(Game):
    """What both ways to play share. A Joker is a Cat with no colour."""

    def draw(self, player):
        piles = [pile for pile in (self.deck, self.discard) if pile]
        if piles:
            player.hand.append(player.choose("Draw a card", piles).draw())

    def discard_down(self, player):
        while len(player.hand) > self.options.hand_size:
            player.hand.give(player.choose("Discard a card", player.hand), self.discard)


class Junior(BestSpot):
    """Draw a card, lay a Cat with a Spot of its colour if you wish, and discard down.

    Each pair scores its Spot's points, and the first to the target wins.
    """

    def setup(self):
        self.shuffle(self.deck)
        self.deal(self.options.hand_size)
        for player in self.players:
            player.laid = Pile(face_up=True)

    def turn(self, player):
        if not self.deck:
            self.deck.extend(self.discard.take(len(self.discard)))
            self.shuffle(self.deck)
        self.draw(player)
        pair = player.choose("Lay a pair", [None, *self.pairs(player.hand.distinct())])
        if pair:
            player.hand.give(pair, player.laid)
            self.say("{} sleeps on {}, which scores {}", *pair, pair[1].points)
            if self.score(player) >= self.options.target:
                self.end("target reached", winners=[player])
            unplayed = self.deck + self.discard + [card for p in self.players for card in p.hand]
            if not any(self.pairs(unplayed)):
                self.end("no matches left")
        self.discard_down(player)

    def pairs(self, cards):
        for cat in cards:
            if cat.kind == "cat":
                for spot in cards:
                    if spot.kind == "spot" and cat.colour in (None, spot.colour):
                        yield cat, spot

    def score(self, player):
        return sum(spot.points for spot in player.laid.where(kind="spot"))


class Strategic(BestSpot):
    """Draw a card, stack Spots on one of your Cats if you wish, and discard down.

    A stack goes down by exactly one each time, and scores its first Spot only if it reaches 1.
    When the deck runs out everyone places what they can, and the highest score wins.
    """

    def setup(self):
        cats = self.deck.where(kind="cat")
        self.spare_cats = Pile(face_up=True)
        self.deck.give(cats, self.spare_cats)
        for player in self.players:
            player.cats = Pile(face_up=True)
            for colour in dict.fromkeys(cat.colour for cat in cats):
                self.spare_cats.give(self.spare_cats.where(colour=colour)[:1], player.cats)
            for cat in player.cats:
                cat.stack = Pile(face_up=True)
        self.spare_cats.clear()  # they leave the game
        self.shuffle(self.deck)
        self.deal(self.options.hand_size)

    def turn(self, player):
        self.draw(player)
        self.place(player)
        self.discard_down(player)
        if not self.deck:
            for anyone in self.players:
                while self.place(anyone):
                    pass
            stacks = [cat.stack for anyone in self.players for cat in anyone.cats]
            self.track("stranded spots", sum(len(stack) for stack in stacks if not self.complete(stack)))
            self.end("deck ran out")

    def place(self, player):
        runs = self.runs(player.hand.distinct())
        moves = [(cat, *run) for run in runs for cat in player.cats if self.fits(run[0], cat)]
        move = player.choose("Place Spots", [None, *moves])
        if move:
            cat, *spots = move
            player.hand.give(spots, cat.stack)
            if self.complete(cat.stack):
                self.say("The stack on {} is down to 1, so it scores {}", cat, cat.stack[0].points)
        return move

    def runs(self, spots):
        """Each Spot alone, and each longer run of one colour that goes down by one."""
        runs = [[spot] for spot in spots]
        for run in runs:  # the list grows as we go, so that longer runs are extended too
            if len(run) < self.options.max_run:
                runs += [[*run, spot] for spot in spots if self.follows(spot, run[-1])]
        return runs

    def fits(self, spot, cat):
        if cat.stack:
            return self.follows(spot, cat.stack.top)
        return cat.colour in (None, spot.colour)

    def follows(self, spot, previous):
        return spot.colour == previous.colour and spot.points == previous.points - 1

    def complete(self, stack):
        return stack and stack.top.points == 1

    def score(self, player):
        return sum(cat.stack[0].points for cat in player.cats if self.complete(cat.stack))
