"""What the kits share: ways to ask and to score, and the phrases for hands and for turns."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, NoReturn, TypeVar

from designkit.engine import Card, Game, Pile, Player
from designkit.kits.phrases.playing import CardText, playable_text, stop_endless
from designkit.kits.phrases.selection import Selection
from designkit.kits.phrases.vocabulary import phrase

__all__ = ["HandPhrases", "Kit", "Selection", "TurnPhrases"]

MOST_PLAYS = 500  # in one turn

Move = TypeVar("Move", Card, tuple[str, Card])

# The kits call `Game.say(self, …)`, since a game that builds on one may have a `say` of its own.


class Kit(Game):
    def keep_asking(
        self, player: Player, question: str, options: Callable[[Player], list[Move]]
    ) -> Iterator[Move]:
        """What the player picks, until they pass or have nothing to pick from."""
        picked: list[Card] = []
        moves: list[Any]
        while moves := options(player):
            move = player.choose(question, [None, *moves])
            if move is None:
                return
            picked.append(move[1] if isinstance(move, tuple) else move)
            if len(picked) > MOST_PLAYS:
                self.stop_endless(picked[MOST_PLAYS // 2 :])
            yield move

    def triggers_in_use(self) -> frozenset[str]:
        """The moments at which any card does something. Ask before the deck is dealt."""
        return frozenset().union(*(playable_text(card).abilities for card in self.deck.distinct()))

    def text_of(self, card: Card) -> CardText:
        return playable_text(card)

    def keywords_of(self, card: Card) -> tuple[str, ...]:
        """The kit's names for the keywords that are printed on it."""
        return playable_text(card).keywords

    def stop_endless(self, cards: Iterable[Card]) -> NoReturn:
        """End the game with no winner, naming the cards that would have gone on for ever."""
        stop_endless(self, cards)

    def worth(self, player: Player, cards: Iterable[Card], trigger: str = "score") -> int:
        """What the text of these cards scores, beyond their plain points."""
        sets: set[Any] = set()
        scoring = (card for card in cards if card.on_score or card.on_score_everyone)
        return int(sum(playable_text(card).points(self, card, player, trigger, sets) for card in scoring))

    def pile(self, player: Player, name: str) -> Pile:
        """The player's own deck or discard pile, or else the common one."""
        pile: Pile = getattr(player if hasattr(player, name) else self, name)
        return pile

    def restock(self, player: Player, n: int) -> None:
        """If the deck has fewer than n cards, shuffle the discard pile and put it underneath."""
        deck, discard = self.pile(player, "deck"), self.pile(player, "discard")
        if len(deck) < n and discard:
            top = deck.take(len(deck))
            discard.give(discard, deck)
            self.shuffle(deck)
            deck.extend(top)

    @phrase("Choose {who}")
    def choose_player(self, player: Player, who: list[Player]) -> None:
        """A later sentence says what becomes of them."""

    @phrase("Choose {cards:named in_play hand discard market}")
    def choose_cards(self, player: Player, cards: Selection) -> None:
        list(cards.pick("Choose a card"))

    @phrase("Look at {cards:named deck discard}")
    def look(self, player: Player, cards: Selection) -> None:
        player.see(list(cards.pick("Look at a card")))

    @phrase("Put {cards:named deck hand discard in_play} [on top of|onto|on] your deck")
    def put_on_deck(self, player: Player, cards: Selection) -> None:
        for card in cards.pick("Put a card on top of the deck", in_any_order=True):
            cards.pile(card).give(card, self.pile(player, "deck"))

    @phrase("Put {cards:named deck hand discard} [on the bottom of|at the bottom of|under] your deck")
    def put_under_deck(self, player: Player, cards: Selection) -> None:
        for card in cards.pick("Put a card under the deck"):
            cards.pile(card).remove(card)
            self.pile(player, "deck").insert(0, card)

    @phrase("Shuffle your deck")
    def shuffle_deck(self, player: Player) -> None:
        self.shuffle(self.pile(player, "deck"))

    @phrase("Win the game")
    def win(self, player: Player, card: Card) -> None:
        self.end(f"won by {card.name}", winners=[player])


class HandPhrases(Kit):
    """For games in which each player has a hand of their own."""

    @phrase("Draw {n} cards")
    def draw(self, player: Player, n: int = 1) -> list[Card]:
        deck, hand, drawn = self.pile(player, "deck"), player.hand, []
        for _ in range(n):
            if not deck:
                self.restock(player, 1)
                if not deck:
                    break
            drawn.append(deck.draw())
            hand.append(drawn[-1])
        return drawn

    @phrase("Draw [until you have|up to a hand of] {size} cards (in (your) hand)")
    def draw_up_to(self, player: Player, size: int) -> list[Card]:
        return self.draw(player, size - len(player.hand))

    @phrase("Discard {cards:hand deck}")
    def discard_cards(self, player: Player, cards: Selection) -> None:
        for card in cards.pick("Discard a card"):
            self.throw_away(cards.owner(card), card, cards.pile(card))

    def throw_away(self, owner: Player, card: Card, source: Pile) -> None:
        source.give(card, self.pile(owner, "discard"))

    @phrase("Discard down to {size} (cards) (in (your) hand)")
    def discard_down_to(self, player: Player, size: int) -> None:
        while len(player.hand) > size:
            self.throw_away(player, player.choose("Discard a card", player.hand.distinct()), player.hand)

    @phrase("Reveal {cards:hand deck}")
    def reveal(self, player: Player, cards: Selection) -> None:
        shown = list(cards.pick("Reveal a card"))
        for other in self.players:
            other.see(shown)

    @phrase("Look at {who:other}'s hand")
    def look_at_hand(self, player: Player, who: list[Player]) -> None:
        for other in who:
            player.see(other.hand)

    @phrase("Put {cards:named deck discard trash} [into|in] your hand")
    def take_into_hand(self, player: Player, cards: Selection) -> None:
        cards.move("Take a card into your hand", player.hand)

    @phrase("Search your deck for {cards:deck} [and|,] put [it|them] [into|in] your hand")
    def search(self, player: Player, cards: Selection) -> None:
        player.see(self.pile(player, "deck"))
        cards.move("Take a card from the deck", player.hand)
        self.shuffle_deck(player)

    @phrase("Shuffle {cards:hand discard} into your deck")
    def shuffle_in(self, player: Player, cards: Selection) -> None:
        cards.move("Shuffle a card into the deck", self.pile(player, "deck"))
        self.shuffle_deck(player)

    @phrase("Steal {n} random cards from {who:other}")
    def steal_cards(self, player: Player, n: int, who: list[Player]) -> list[Card]:
        stolen = []
        for other in who:
            stolen += (cards := self.random.sample(other.hand, min(n, len(other.hand))))
            other.hand.give(cards, player.hand)
        return stolen

    @phrase("Give {cards:hand} to {who:other}")
    def give_cards(self, player: Player, cards: Selection, who: list[Player]) -> None:
        for other in who:
            cards.move("Give a card away", other.hand)

    @phrase("Swap hands with {who:one}")
    def swap_hands(self, player: Player, who: list[Player]) -> None:
        for other in who:
            mine = list(player.hand)
            other.hand.give(other.hand, player.hand)
            player.hand.give(mine, other.hand)


class TurnPhrases(Kit):
    """For games of one turn after another. The rules call `pass_turn` at the end of each."""

    _seat_before: Mapping[int, int] = {}  # by seat: the other one that last passed it the turn

    def pass_turn(self, player: Player) -> bool:
        """Returns whether a round is over: the turn has reached the first player, or skipped them."""
        goes_again = player.extra_turns and player in self.players
        if goes_again:
            Game.say(self, "{} takes another turn", player)
            player.extra_turns -= 1
            self.next_player = player
        is_round_over = not goes_again and self.next_player.seat == 1
        while self.next_player.skips:
            Game.say(self, "{} misses a turn", self.next_player)
            self.next_player.skips -= 1
            self.next_player = self.players_from(self.next_player)[1 % len(self.players)]
            is_round_over |= self.next_player.seat == 1
        if self.next_player is not player:
            self._seat_before = {**self._seat_before, self.next_player.seat: player.seat}
        return is_round_over

    def played_before(self, player: Player) -> list[Player]:
        """Whoever had the turn before theirs, if that player is still in the game."""
        return [each for each in self.players if each.seat == self._seat_before.get(player.seat)]

    @phrase("Skip your next turn")
    def skip(self, player: Player) -> None:
        player.skips += 1

    @phrase("Take another turn")
    def take_another_turn(self, player: Player) -> None:
        player.extra_turns += 1

    @phrase("Reverse the order of play")
    def reverse(self, player: Player) -> None:
        now = self.players_from(self.next_player)[-1]
        self.players.reverse()
        Game.say(self, "The order of play is reversed")
        self.next_player = self.players_from(now)[1 % len(self.players)]
