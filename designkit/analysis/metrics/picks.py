"""Which cards are picked when they are offered, and which questions give a player a card."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from designkit.engine import Card, Match, Player, design_index, pile_of
from designkit.engine.observation import places_by_id
from designkit.engine.sight import cards_in
from designkit.simulation.measuring.listener import Choice, MoveListener, PlayedGame
from designkit.simulation.option_names import designs_by_name, designs_named


@dataclass
class Picks(MoveListener):
    offered: Counter[tuple[int, str]] = field(default_factory=Counter)  # by design and question
    picked: Counter[tuple[int, str]] = field(default_factory=Counter)
    from_hand: Counter[tuple[str, bool]] = field(default_factory=Counter)  # by question, and if one's own

    def __post_init__(self) -> None:
        self._by_name: dict[str, int] = {}

    def choice_made(self, match: Match, choice: Choice) -> None:
        player, question, options, answer = choice
        if len(options) > 1:
            by_name = self._by_name = self._by_name or designs_by_name(match.spec)
            named = [designs_named(player, option, by_name) for option in options]
            for design in set().union(*filter(None, named)):
                self.offered[design, question] += 1
            for design in named[answer] or ():
                self.picked[design, question] += 1
            if (card := next(cards_in(options[answer]), None)) is not None:
                pile = pile_of(card)
                self.from_hand[question, pile is not None and pile.owner is player] += 1

    def hand_questions(self) -> list[str]:
        """Those that pick among the cards that a player holds."""
        return [q for q, own in self.from_hand if own and self.from_hand[q, True] > self.from_hand[q, False]]

    def rates(self, first_rows: Sequence[int]) -> dict[int, dict[str, float]]:
        """By the first of identical rows and by question, the share of offers in which it was picked."""
        offered, picked = Counter[tuple[int, str]](), Counter[tuple[int, str]]()
        for (row, question), offers in self.offered.items():
            offered[first_rows[row], question] += offers
            picked[first_rows[row], question] += self.picked[row, question]
        rates: dict[int, dict[str, float]] = {}
        for (design, question), offers in sorted(offered.items()):
            rates.setdefault(design, {})[question] = picked[design, question] / offers
        return rates


@dataclass(frozen=True)
class _Pick:
    turn: int
    question: str
    designs: set[int]
    cards: list[Card]
    passed_over: list[Card]
    held_before: list[Card]


@dataclass
class TakingQuestions(MoveListener):
    """Finds the questions that take a card, by comparing a player's cards before and after the turn."""

    picks: Counter[tuple[str, bool]] = field(default_factory=Counter)  # by question, and whether it took

    def __post_init__(self) -> None:
        self._open: dict[Player, list[_Pick]] = {}

    @classmethod
    def follows(cls, number: int) -> bool:
        return number <= 20

    def choice_made(self, match: Match, choice: Choice) -> None:
        player, question, options, answer = choice
        if (earlier := self._open.get(player)) and earlier[0].turn < match.turns:
            self._close(match, player)
        if len(options) > 1:
            by_name = designs_by_name(match.spec)
            named = [designs_named(player, option, by_name) for option in options]
            if None not in named and (designs := named[answer]):
                cards = list(cards_in(options[answer]))
                others = [card for option in options for card in cards_in(option) if card not in cards]
                pick = _Pick(match.turns, question, designs, cards, others, _cards_held(match, player))
                self._open.setdefault(player, []).append(pick)

    def game_over(self, game: PlayedGame) -> None:
        for player in list(self._open):
            self._close(game.match, player)

    def _close(self, match: Match, player: Player) -> None:
        """A pick takes a card if the player gained one (a buy), or kept it and lost the others (a draft)."""
        held = _cards_held(match, player)
        now = Counter(map(design_index, held))
        for pick in self._open.pop(player):
            before = Counter(map(design_index, pick.held_before))
            bought = any(now[design] > before[design] for design in pick.designs)
            lost = sum(card not in held for card in pick.passed_over)
            drafted = any(card in held for card in pick.cards) and 2 * lost > len(pick.passed_over)
            self.picks[pick.question, bought or drafted] += 1

    def questions(self) -> frozenset[str]:
        return frozenset(q for q, _ in self.picks if self.picks[q, True] > 2 * self.picks[q, False])


def _cards_held(match: Match, player: Player) -> list[Card]:
    """The cards in the piles that the player owns or keeps, and those kept on the player in no pile."""
    places = places_by_id(match)

    def is_held(card: Card) -> bool:
        pile = pile_of(card)
        place = places.get(id(card if pile is None else pile))
        owner = None if pile is None else pile.owner
        return place is not None and (owner.seat if owner else place.seat) == player.seat

    return list(filter(is_held, match.spec.cards))
