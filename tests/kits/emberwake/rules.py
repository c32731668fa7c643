from designkit import Card, effect
from designkit.kits import Duel


def creatures(game, player):
    return [*player.in_play, *player.opponent.in_play]


class Emberwake(Duel):
    """The duel, with Burn and the five cards that it cannot play."""

    def turn(self, player):
        self._has_burnt, self._ash_played = False, 0
        super().turn(player)

    def moves(self, player):
        burns = [] if self._has_burnt else [("Burn", card) for card in player.hand.distinct()]
        return super().moves(player) + burns

    def make_move(self, player, verb, card):
        if verb == "Burn":
            self._has_burnt = True
            self.say("{} burns {} for 1 more Ember", player, card)
            player.hand.give(card, player.discard)
            player.mana += 1
        else:
            super().make_move(player, verb, card)
            self._ash_played += verb == "Play" and card.faction == "Ash"

    @effect("Fan the Flames", "Deal {n} damage to the enemy Captain. Kindle: deal {more} instead.")
    def fan_the_flames(self, player, n, more):
        self.hurt(player.opponent, more if self._ash_played else n)

    @effect("Cutlass", "Attach to a creature. It gets +{a}/+{h}.", targets=creatures)
    def cutlass(self, player, creature, a, h):
        self.change(creature, a, h)

    @effect("Ship's Surgeon", "When this enters play, heal {n}.")
    def surgeon(self, player, n):
        self.restore(player, n)

    @effect("Ironclad Crab", "Armor {n}.")
    def armor(self, player, n):
        """See `wound`."""

    @effect("Bilge Leech", "Siphon.")
    def siphon(self, player):
        """See `strike`."""

    def after_armor(self, target, n):
        has_armor = isinstance(target, Card) and target.name == "Ironclad Crab"
        return max(n - self.numbers(target).n, 0) if has_armor else n

    def wound(self, target, n):
        return super().wound(target, self.after_armor(target, n))

    def strike(self, player, unit, n, target):
        if unit.name == "Bilge Leech":
            self.gain_life(player, self.after_armor(target, n))
        super().strike(player, unit, n, target)
