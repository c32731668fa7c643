from designkit import Game, Pile, bot


class BerryBears(Game):
    """Flip cards for berries, and go home before the bees sting."""

    def setup(self):
        self.shuffle(self.deck)  # only the forest cards: the other lists are not cards
        self.board, self.heap = self.decks.board, self.decks.honey
        self.basket = Pile(face_up=True)
        self.bees = self.berries = 0
        for player, bear in zip(self.players, list(self.decks.bears), strict=False):
            player.bear, player.honey = Pile(face_up=True), Pile(face_up=True)
            self.decks.bears.give(bear, player.bear)
            player.space = 0

    def turn(self, player):
        while self.flip(player):
            if player.choose("Flip again or go home?", ["flip again", "go home"]) == "go home":
                self.say("{} goes home, and moves on {}", player, self.berries)
                player.space += self.berries
                if self.berries and player.space in self.options.honey_spaces:
                    player.honey.extend(self.heap.take(1))
                break
        self.basket.give(list(self.basket), self.discard)
        self.bees = self.berries = 0
        if player is self.players[-1] and any(p.space >= self.options.finish for p in self.players):
            self.end("a bear got home")

    def flip(self, player):
        """Flip a card and do what it says. Returns whether the player still has their basket."""
        card = self.deck.draw(refill=self.discard)
        self.basket.append(card)
        self.berries += card.berries
        if card.name == "Hive":
            player.honey.extend(self.heap.take(1))
        elif card.name == "Fox":
            if ahead := [p for p in self.players if p.space > player.space]:
                visited = player.choose("Who does the fox visit?", ahead)
                visited.space = max(0, visited.space - 2)
                self.berries += 2
        elif card.name == "Bee":
            self.bees += 1
            if self.bees >= self.options.stings_at:
                if player.honey:
                    self.say("Buzz! {} can pay a honey to keep the basket", player)
                if not (player.honey and player.choose("Pay a honey?", [True, False])):
                    self.say("That is {} bees: {} is stung, and loses the basket", self.bees, player)
                    self.track("stings")
                    return False
                player.honey.give(player.honey.top, self.heap)
                self.say("The honey saves {} from a sting", player)
        return True

    def score(self, player):
        return player.space, len(player.honey)


@bot
def granny(game, player, question, options):
    if question == "Flip again or go home?":
        return "flip again" if game.bees == 0 or player.honey or game.berries < 4 else "go home"
    if question == "Pay a honey?":
        return game.berries >= 3
    return max(options, key=lambda other: other.space)
