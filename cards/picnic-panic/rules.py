from designkit import Game, Pile, effect

LAID = ("Food", "Drink", "Gear")  # the types that go on your own blanket


class PicnicPanic(Game):
    """Take a card and play a card. The best blanket wins."""

    def setup(self):
        self.shuffle(self.deck)
        self.deal(self.options.hand_size)
        self.shop = Pile(self.deck.take(self.options.shop_size), face_up=True)
        self.table = Pile(face_up=True)  # for an Action or a Pest, while it happens
        for player in self.players:
            player.blanket = Pile(face_up=True)
            player.stung = False

    def turn(self, player):
        if player.stung:
            player.stung = False
            self.say("{} was stung, and skips this turn", player)
        else:
            self.take_card(player)
            self.play_card(player)
        rest_of_round = self.players[player.seat :]
        if not all(self.has_room(anyone) for anyone in self.players):
            self.last_turns("blanket full", rest_of_round)
        elif not self.deck:
            self.last_turns("deck empty", rest_of_round)

    def take_card(self, player):
        choices = [*self.shop, self.deck] if self.deck else self.shop
        if not choices:
            return
        choice = player.choose("Take a card", choices)
        if choice is self.deck:
            self.draw(player)
        else:
            choice.move(player.hand)
            self.shop.extend(self.deck.take(1))

    def play_card(self, player):
        types = ("Action", "Pest", *LAID) if self.has_room(player) else ("Action", "Pest")
        played = self.play_one(
            player,
            "Play a card",
            [card for card in player.hand if card.type in types],
            to=lambda card: player.blanket if card.type in LAID else self.table,
            must=self.options.must_play,
        )
        if played in self.table:
            played.move(self.discard)

    def has_room(self, player):
        return len(player.blanket) < self.options.blanket_size

    def score(self, player):
        blanket = player.blanket
        points = sum(card.points or 0 for card in blanket)
        points += self.add_up("each copy", blanket, player)
        points += self.add_up("whole set", blanket.distinct(), player)
        return points, -len(blanket.where(name="Ants!"))

    # Cards that score

    @effect("Strawberry", "{a}/{b}/{c}/{d} points for 1/2/3/4 Strawberries.", on="whole set")
    def strawberries(self, player, a, b, c, d):
        points = [0, a, b, c, d]
        count = len(player.blanket.where(name="Strawberry"))
        if self.options.fifth_strawberry == "new_set":
            return count // 4 * d + points[count % 4]
        return points[min(count, 4)]

    @effect("Lemonade", "Each pair of Lemonades is worth {n} points.", on="whole set")
    def lemonades(self, player, n):
        return len(player.blanket.where(name="Lemonade")) // 2 * n

    @effect("Watermelon", "Whoever has the most Watermelons scores {n} points.", on="whole set")
    def watermelons(self, player, n):
        mine, *theirs = (len(each.blanket.where(name="Watermelon")) for each in self.players_from(player))
        if mine == max(theirs):
            return n if self.options.watermelon_tie == "all" else 0
        return n if mine > max(theirs) else 0

    @effect("Cheese", "Worth {n} points if you also have Crackers.", on="each copy")
    def cheese(self, player, card, n):
        return n - card.points if player.blanket.where(name="Crackers") else 0

    @effect("Wicker Hamper", "Worth {n} point for each different Food you have.", on="each copy")
    def hamper(self, player, n):
        return n * len({food.name for food in player.blanket.where(type="Food")})

    @effect("Parasol", "Your Drinks are worth +{n} each.", on="each copy")
    def parasol(self, player, n):
        return n * len(player.blanket.where(type="Drink"))

    # Cards that do something

    def rivals_with_room(self, player):
        return [rival for rival in self.rivals(player) if self.has_room(rival)]

    @effect("Ants!", "Play this on another player's blanket.", targets=rivals_with_room, ask="Whose blanket?")
    def ants(self, player, rival, card):
        card.move(rival.blanket)

    def food_to_steal(self, player):
        return {
            rival: [food for food in rival.blanket.where(type="Food") if food.name != "Birthday Cake"]
            for rival in self.rivals(player)
        }

    @effect(
        "Seagull",
        "Steal a Food from another player's blanket.",
        when=has_room,
        targets=food_to_steal,
        ask=("Steal from whom?", "Steal which Food?"),
    )
    def seagull(self, player, food):
        food.move(player.blanket)

    @effect("Wasp", "Choose a player. They skip their next turn.", targets=Game.rivals, ask="Sting whom?")
    def wasp(self, player, rival):
        rival.stung = True

    @effect("Sudden Shower", "Everyone discards a Food from their blanket.")
    def sudden_shower(self, player):
        for anyone in self.players_from(player):
            if food := anyone.blanket.where(type="Food"):
                anyone.choose("Discard a Food", food).move(self.discard)

    @effect("Swapsies", "Swap hands with another player.", targets=Game.rivals, ask="Swap with whom?")
    def swapsies(self, player, rival):
        mine, theirs = list(player.hand), list(rival.hand)
        player.hand.give(mine, rival.hand)
        rival.hand.give(theirs, player.hand)

    @effect("Second Helpings", "Draw {n} cards and play another card.")
    def second_helpings(self, player, n):
        self.draw(player, n)
        self.play_card(player)

    def is_cancelled(self, card, player, target):
        victim = self.owner_of(target) if card.name == "Seagull" else target
        return victim and self.react(victim, "Shoo it away?", about=card, name="Shoo!")
