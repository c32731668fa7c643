"""The cards or heroes that a sentence names, found on the table as it is played."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from designkit.engine import Card, Pile, Player, design_index, pile_of
from designkit.kits.phrases.effects import Description, Limit

if TYPE_CHECKING:
    from designkit.kits.phrases.playing import Resolution


def current(card: Card, column: str) -> float:
    """`card.current_attack` if the rules keep one, and else the printed `attack`."""
    value: float = getattr(card, f"current_{column}", getattr(card, column)) or 0
    return value


class Selection:
    """What a phrase's method is given for `{cards}` or `{targets}`."""

    __slots__ = ("_piles", "_resolution", "is_met", "picked", "wanted")

    def __init__(self, resolution: Resolution, wanted: Description) -> None:
        self._resolution, self.wanted = resolution, wanted
        self._piles: dict[Card, tuple[Player, Pile]] = {}
        self.picked: list[Any] = []
        self.is_met = True

    @property
    def source(self) -> Card:
        """The card whose text this is."""
        return self._resolution.card

    def earlier(self) -> list[Any]:
        """Those that its pronoun stands for, wherever they have gone since. `Them` are those not yet used."""
        among = self.wanted.among
        return self._resolution.named.get("rest" if among == "them" else among, [])

    def counted(self) -> list[Any]:
        """Those that a number or a condition is about. Earlier ones count wherever they have gone."""
        if not self.wanted.among:
            return self.all()
        cards = (each for each in self.earlier() if isinstance(each, Card))
        return self.narrowed([card for card in cards if design_index(card) in self.wanted.designs])

    def all(self, player: Player | None = None) -> list[Any]:
        """All that fit, asking nothing. With a player: as if the card were theirs."""
        now, wanted = self._resolution, self.wanted
        me, designs = player or now.player, wanted.designs
        owners = (
            [me] if wanted.side == "own" else [p for p in now.game.players if p is not me or not wanted.side]
        )
        if wanted.among:
            return self.narrowed(self._named(owners))
        found: list[Any] = list(owners) if wanted.heroes else []
        for place in self._places(owners) if designs else ():
            for card in self._top(*place) if wanted.top else place[1]:
                if design_index(card) in designs:
                    self._piles[card] = place
                    found.append(card)
        if is_away := getattr(now.game, "is_away", None):
            found = [each for each in found if each not in self._piles or not is_away(each)]
        elif now.is_played and wanted.places == ("discard",) and now.card in found:
            found.remove(now.card)  # it is not among the discards until it is over
        return self.narrowed(found) if wanted.is_narrowed else found

    def _named(self, owners: list[Player]) -> list[Any]:
        """Those of an earlier step that are still within reach."""
        wanted = self.wanted
        places = {id(place[1]): place for place in self._places(owners)}
        found = []
        for each in self.earlier():
            if not isinstance(each, Card):
                found += [each] * wanted.heroes
            elif design_index(each) in wanted.designs and (place := places.get(id(pile_of(each)))):
                self._piles[each] = place
                found.append(each)
        return found

    def narrowed(self, found: list[Any]) -> list[Any]:
        now, wanted = self._resolution, self.wanted
        if wanted.other:
            but = [now.card, *now.named.get(wanted.other, ())]
            found = [each for each in found if each not in but]
        for limit in wanted.limits:
            found = [card for card in found if isinstance(card, Card) and self._is_within(card, limit)]
        for name, is_had in wanted.states:
            found = [card for card in found if isinstance(card, Card) and now.game.has(card, name) == is_had]
        if wanted.different:
            return [
                card
                for cell, card in {getattr(each, wanted.different): each for each in found}.items()
                if cell
            ]
        return found

    def _top(self, owner: Player, deck: Pile) -> list[Card]:
        count = self._resolution.number(self.wanted.count or 0)
        if restock := getattr(self._resolution.game, "restock", None):
            restock(owner, count)
        return deck[: -count - 1 : -1]

    def _places(self, owners: list[Player]) -> Iterator[tuple[Player, Pile]]:
        """Each player's pile of that name, or else the game's. A dict of piles is a supply."""
        game, me = self._resolution.game, self._resolution.player
        for place in self.wanted.places:
            if hasattr(me, place):
                yield from ((owner, getattr(owner, place)) for owner in owners)
            elif hasattr(game, place) or len(self.wanted.places) == 1:
                piles = getattr(game, place)
                yield from ((me, pile) for pile in (piles.values() if isinstance(piles, dict) else [piles]))

    def _is_within(self, card: Card, limit: Limit) -> bool:
        places = self.wanted.places
        is_printed = places and "in_play" not in places
        value = (getattr(card, limit.column) or 0) if is_printed else current(card, limit.column)
        if limit.above:
            earlier = [each for each in self._resolution.named.get(limit.above, []) if isinstance(each, Card)]
            if not earlier:
                return False
            value -= current(earlier[-1], limit.column)
        return (limit.low is None or value >= limit.low) and (limit.high is None or value <= limit.high)

    def pick(self, question: str, in_any_order: bool = False) -> Iterator[Any]:
        """Those that the text names, one at a time, asking the player wherever there is a choice."""
        now, wanted = self._resolution, self.wanted
        left, before = self.all(), len(self.picked)  # a method may pick once for each of several players
        if "in_play" in wanted.places and hasattr(now.game, "is_spared"):
            left = [each for each in left if not (each in self._piles and now.spares(self.owner(each)))]
        if is_slain := getattr(now.game, "is_slain", None):
            left = [each for each in left if not is_slain(each)]
        count = len(left) if wanted.count is None or wanted.top else now.number(wanted.count)
        takes_all = not (wanted.optional or in_any_order) and count >= len(left)
        while left and len(self.picked) - before < count:
            each = left[0] if takes_all else self._one_of(left, question)
            if each is None:
                break
            left.remove(each)
            # What happened to an earlier one may have moved this one.
            if not isinstance(each, Card) or pile_of(each) is self.pile(each):
                self.picked.append(each)
                yield each
        self.is_met = bool(self.picked) and (wanted.optional or len(self.picked) >= count)

    def _one_of(self, left: list[Any], question: str) -> Any:
        now = self._resolution
        if self.wanted.random:
            return now.game.random.choice(left)
        if self.wanted.heroes or self.wanted.places == ("in_play",):
            options = list(left)
        else:  # copies in one pile are all the same, so the one nearest its top stands for them
            nearest = {(design_index(card), id(self.pile(card))): card for card in left}
            options = list(nearest.values())
        if self.wanted.optional:
            options.insert(0, None)
        return now.player.choose(question, options, now.card) if len(options) > 1 else options[0]

    def pile(self, card: Card) -> Pile:
        """Where a card that was picked lay."""
        return self._piles[card][1]

    def owner(self, card: Card) -> Player:
        return self._piles[card][0]

    def move(self, question: str, to: Pile) -> None:
        for card in self.pick(question):
            self.pile(card).give(card, to)
