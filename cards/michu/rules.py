from designkit import Game, Pile


class Michu(Game):
    """Win treasures from the market, until some of your kitties add up to exactly the target.

    Play the first or the last card of your hand, and draw into its middle. A special gives an action
    and another play. The highest kitty of the treasure's suit takes the round; if nobody played that
    suit, the next market card's suit decides.
    """

    def setup(self):
        self.shuffle(self.deck)
        self.deal(self.options.hand_size)
        self.market = Pile(face_up=True)  # the treasure comes first; new cards join at the end
        self.table = Pile(face_up=True)
        self.turns_left = len(self.players)
        for player in self.players:
            player.won = Pile(face_up=True)
        self.refill_market()

    def turn(self, player):
        card = self.play_card(player)
        while card.suit is None:
            self.use_special(player, card)
            self.draw_into_middle(player)
            card = self.play_card(player)
        player.kitty = card
        self.draw_into_middle(player)
        self.turns_left -= 1
        if self.turns_left == 0:
            self.finish_round(starter=self.next_player)

    def play_card(self, player):
        if not player.hand:  # only a deck too small to deal from leaves a hand empty
            self.end("cards ran out")
        card = player.choose("Play a card", [player.hand[0], player.hand[-1]])
        player.hand.give(card, self.table)
        return card

    def use_special(self, player, special):
        if special.name == "Stretch" and player.hand:
            self.move_to_front(player.choose("Move a card to the front", player.hand), player.hand)
        elif special.name == "Pounce":
            self.move_to_front(player.choose("Choose the treasure", self.market), self.market)
        elif special.name == "Swat":
            self.discard.append(self.market.pop(0))
            self.refill_market()

    def finish_round(self, starter):
        winner = self.round_winner(starter)
        treasure = self.market.pop(0)
        if winner:
            winner.won.append(treasure)
            self.next_player = winner
            if self.score(winner) == self.options.target:
                self.end("target reached", winners=[winner])
        else:
            self.discard.append(treasure)
        self.discard.extend(self.table.take(len(self.table)))
        for player in self.players:
            player.kitty = None
        self.turns_left = len(self.players)
        self.refill_market()

    def round_winner(self, starter):
        in_order = self.players_from(starter)  # of two equal kitties, max keeps the first
        for card in self.market:
            matching = [player for player in in_order if player.kitty.suit == card.suit]
            if matching:
                winner = max(matching, key=lambda player: player.kitty.value)
                self.say("{} wins the round with {}, the highest {} kitty", winner, winner.kitty, card.suit)
                return winner
            self.say("No kitty matches {}", card)
        if self.options.no_match == "highest":
            winner = max(in_order, key=lambda player: player.kitty.value)
            self.say("{} wins the round with {}, the highest kitty", winner, winner.kitty)
            return winner
        self.say("Nobody wins the round")
        return None

    def score(self, player):
        """The best total, not above the target, that some of the player's kitties add up to."""
        totals = {0}
        for card in player.won:
            totals |= {total + (card.value or 0) for total in totals}
        return max(total for total in totals if total <= self.options.target)

    def draw(self):
        if not self.deck:
            self.deck.extend(self.discard.take(len(self.discard)))
            self.shuffle(self.deck)
        if not self.deck:
            self.end("cards ran out")
        return self.deck.draw()

    def draw_into_middle(self, player):
        player.hand.insert(len(player.hand) // 2, self.draw())

    def refill_market(self):
        while len(self.market) < self.options.market_size:
            self.market.append(self.draw())

    def move_to_front(self, card, pile):
        pile.remove(card)
        pile.insert(0, card)
