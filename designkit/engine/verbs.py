"""Small steps that most games share. Each is a method of `Game`, unless the rules have one of its name."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable
from typing import TYPE_CHECKING, Any

from designkit.engine.card import Card, pile_of, text_of
from designkit.engine.pile import Pile, at_rest

if TYPE_CHECKING:
    from designkit.engine.game import Game, Player


def rivals(game: Game, player: Player) -> list[Player]:
    """The others who are still playing, in the order of play after this player."""
    return [each for each in game._match.playing_from(player) if each is not player]


def draw(
    game: Game, player: Player, n: int = 1, *, deck: Pile | None = None, refill: Pile | None = None
) -> list[Card]:
    """Draw n cards into the hand, or what there is, and return them. An empty deck is made of `refill`."""
    deck, drawn = game.deck if deck is None else deck, list[Card]()
    while len(drawn) < n and (deck or (refill and at_rest(refill))):
        drawn.append(deck.draw(refill))
        player.hand.append(drawn[-1])
    return drawn


def discard_down(game: Game, player: Player, limit: int, to: Pile | None = None) -> None:
    """The player discards cards of their choice, until they hold no more than the limit."""
    while len(player.hand) > max(limit, 0):
        player.hand.give(player.choose("Discard a card", player.hand), game.discard if to is None else to)


def owner_of(game: Game, card: Card) -> Player | None:
    """The player in one of whose piles the card lies."""
    if (pile := pile_of(card)) is None:
        return None
    keepers = (each for each in game._match.players if any(kept is pile for kept in vars(each).values()))
    return next(keepers, pile.owner)


def add_up(game: Game, moment: str, cards: Iterable[Card], player: Player, about: Any = None) -> float:
    """The sum of what these cards' effects return for this moment, such as their points or a bonus."""
    total: float = 0
    sets: set[Any] = set()
    for card in cards:
        # The names always match. The audit listens for that comparison, to try a turn without the card.
        if (text := text_of(card)) and moment in text.abilities and card.name == card._design.name:
            total += text.points(game, card, player, moment, sets, about)
    return total


def roll(game: Game, sides: int = 6) -> int:
    """Roll a die in sight of all. The same number as `self.random.randint(1, sides)` would give."""
    if type(sides) is not int or sides < 1:
        raise ValueError(f"a die cannot have {sides!r} sides; write self.roll(6)")
    outcome: int = 1 + game.random._randbelow(sides)  # type: ignore[attr-defined]
    for log in game._match.logs:
        log.chance("roll", (sides,), outcome, in_open=True)
    return outcome


def react(
    game: Game,
    players: Player | Iterable[Player],
    question: str,
    *,
    about: Any = None,
    when: Callable[[Player, Card], object] | None = None,
    to: Pile | None = None,
    **columns: Any,
) -> Card | None:
    """Offer each player in turn the fitting cards in their hand. Discard and return the first that is played.

    Those who hold none are asked too, or being asked would give a hand away.
    """
    for player in list(players) if isinstance(players, Iterable) else [players]:
        fitting: list[Card] = []  # one of each, even where the list has a row for every copy
        for held in player.hand:
            if (
                all(_is_among(getattr(held, name), wanted) for name, wanted in columns.items())
                and (when is None or when(player, held))
                and all(held._design.values != other._design.values for other in fitting)
            ):
                fitting.append(held)
        if card := _ask_to_react(player, question, fitting, about):
            for log in game._match.logs:
                log.chosen([card], player, "play")
            player.hand.give(card, game.discard if to is None else to)
            for log in game._match.logs:
                log.played(card)
            return card
    return None


def _is_among(value: Any, wanted: Any) -> bool:
    return (
        value in wanted if isinstance(wanted, Collection) and not isinstance(wanted, str) else value == wanted
    )


class Reactions(list[Card | None]):
    """The options of a question that is put to everybody, whatever they hold."""


def _ask_to_react(player: Player, question: str, cards: list[Card], about: Any) -> Card | None:
    match = player._match
    if cards:
        return player.choose(question, Reactions([None, *cards]), about)
    # This is no decision, so it uses none of the bots' luck.
    luck, match.bot_random, match.feigning = match.bot_random, lambda: 0.0, True
    try:
        player.choose(question, Reactions([None]), about)
    finally:
        match.bot_random, match.feigning = luck, False
    match.feints += 1
    return None


def rearrange(game: Game, player: Player, n: int, pile: Pile | None = None) -> None:
    """The player looks at the top n cards of the deck, and puts them back in any order."""
    pile = game.deck if pile is None else pile
    left = pile[: -n - 1 : -1] if n > 0 else []
    player.see(left)
    if len(left) < 2:
        return
    for card in left:
        card._state.seen_by = player._bit  # whoever knew one of them loses track of it
    for depth in range(len(left) - 1):
        card = player.choose("Put which card back next, from the top down?", left)
        left.remove(card)
        list.remove(pile, card)
        list.insert(pile, len(pile) - depth, card)
    for log in game._match.logs:
        log.said("{} puts the top {} cards back in any order", (player, depth + 2))


def eliminate(game: Game, *players: Player, last_wins: bool = True) -> None:
    """These players take no more turns, and cannot win by their score. The last player or side left wins."""
    match = game._match
    going = [player for player in game.players if player in players]
    if len(going) < len(players) and not all(player in match.players for player in players):
        raise TypeError("eliminate takes players, as in self.eliminate(player) or self.eliminate(*losers)")
    if not going:
        return
    after = [each for each in match.playing_from(game.next_player) if each not in going]
    game.players = [player for player in game.players if player not in going]
    for player in going:
        player.eliminated = True
        match.eliminated |= player._bit
        for log in match.logs:
            log.said("{} is out of the game", (player,))
    if not after:
        game.end("everybody is out", [])
    game.next_player = after[0]
    if last_wins and len(_sides(after)) == 1 < len(_sides(match.players)):
        winners = [each for each in match.players if _sides([each]) == _sides(after)]
        game.end("last one standing", winners)


def _sides(players: Iterable[Player]) -> set[Any]:
    return {player if player.side is None else player.side for player in players}


def last_turns(game: Game, reason: str, players: Iterable[Player] | None = None) -> None:
    """After this turn each of these players has one more, and the game ends. Only the first call counts."""
    match = game._match
    if match.closing is None:
        waiting = tuple(match.playing_from(game.next_player) if players is None else players)
        match.closing = reason, tuple(player.seat for player in waiting)
        game.last_turns_left = len(waiting)
        for log in match.logs:
            log.said(*(("the last turns go to {}", (waiting,)) if waiting else ("this is the last turn", ())))
