"""A closer look at a sample of the games: what was picked, what was kept, and who led.

A studied game is played a second time from its answers. So asking for scores in mid-game, which the
rules may not expect, can never disturb the other figures.
"""

from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from designkit.engine import Card, GameSpec, Match, Pile, Player
from designkit.engine.sight import cards_in, holders, knows
from designkit.simulation.measuring.tally import Tally

FIRST_STUDIED = 300
THEN_EVERY = 100
WATCHED_FOR_TAKING = 20


def is_studied(game: int) -> bool:
    return game <= FIRST_STUDIED or game % THEN_EVERY == 0


def designs_named(player: Player, option: Any, by_name: dict[str, int]) -> set[int] | None:
    """The designs in an option: its cards, a pile's top card, a card's name. None if one is hidden."""
    if isinstance(option, Card):
        return {option._design.index} if knows(player, option) else None
    if isinstance(option, Pile):
        return designs_named(player, option[-1], by_name) if option else set()
    if isinstance(option, tuple | list):
        parts = [designs_named(player, part, by_name) for part in option if not isinstance(part, Pile)]
        return None if None in parts else set().union(*filter(None, parts))
    return {by_name[option]} if isinstance(option, str) and option in by_name else set()


def design_names(spec: GameSpec) -> dict[str, int]:
    return {design.name: design.index for design in reversed(spec.designs)}


@dataclass(frozen=True)
class _Pick:
    turn: int
    question: str
    designs: set[int]
    cards: list[Card]
    passed_over: list[Card]
    held: list[Card]


def study(played: Match, game: int, tally: Tally) -> None:
    """Note that this takes the cards back from the game that was played."""
    by_name = design_names(played.spec)
    offered: list[tuple[int, str]] = []
    picked: list[tuple[int, str]] = []
    open_picks: dict[Player, list[_Pick]] = {}
    leaders: list[int | None] = []

    def watch(player: Player, question: str, options: list[Any], about: Any) -> int:
        answer = played.answers[len(match.answers)]
        if game <= WATCHED_FOR_TAKING and (picks := open_picks.get(player)) and picks[0].turn < match.turns:
            _judge(open_picks.pop(player), _held(player), tally)
        if len(options) > 1:
            named = [designs_named(player, option, by_name) for option in options]
            offered.extend([(design, question) for design in set().union(*filter(None, named))])
            picked.extend([(design, question) for design in named[answer] or ()])
            if game <= WATCHED_FOR_TAKING and None not in named and (designs := named[answer]):
                cards = list(cards_in(options[answer]))
                others = [card for option in options for card in cards_in(option) if card not in cards]
                pick = _Pick(match.turns, question, designs, cards, others, _held(player))
                open_picks.setdefault(player, []).append(pick)
        return answer

    def note_leader(_: Player) -> None:
        try:
            scores = list(map(match.game.score, match.players))
            best = max(scores)
            leaders.append(scores.index(best) + 1 if scores.count(best) == 1 else None)
        except Exception:  # some rules have no score, or none before the end
            leaders.append(None)

    match = Match(played.spec, played.seed, [watch] * len(played.players))
    try:
        match.play(note_leader)
    except Exception:
        return
    if (match.turns, match.scores, match.reason) != (played.turns, played.scores, played.reason):
        return
    tally.offered.update(offered)
    tally.picked.update(picked)
    for player, picks in open_picks.items():
        _judge(picks, _held(player), tally)
    note_leader(match.players[0])
    _count_leads(leaders, [winner.seat for winner in match.winners], tally)


def _held(player: Player) -> list[Card]:
    match = player._match
    whose = holders(match)
    return [
        c for c in match.spec.cards if whose.get(id(c if c._state.pile is None else c._state.pile)) is player
    ]


def _judge(picks: list[_Pick], held: list[Card], tally: Tally) -> None:
    """A pick takes a card if the player gained one (a buy), or kept it and lost the others (a draft)."""
    now = Counter(card._design.index for card in held)
    for pick in picks:
        before = Counter(card._design.index for card in pick.held)
        bought = any(now[design] > before[design] for design in pick.designs)
        lost = sum(card not in held for card in pick.passed_over)
        drafted = any(card in held for card in pick.cards) and 2 * lost > len(pick.passed_over)
        tally.takings[pick.question, bought or drafted] += 1


def _count_leads(leaders: list[int | None], winners: list[int], tally: Tally) -> None:
    clear = [leader for leader in leaders if leader is not None]
    if any(leaders[:-1]):
        tally.leads["games with a leader"] += 1
    tally.leads["games"] += 1
    tally.leads["changes"] += sum(before != after for before, after in pairwise(clear))
    if (leader := leaders[(len(leaders) - 1) // 2]) is not None:
        tally.leads["led at half time"] += 1
        tally.leads["and won"] += leader in winners


def taking_questions(tally: Tally) -> frozenset[str]:
    return frozenset(q for q, _ in tally.takings if tally.takings[q, True] > 2 * tally.takings[q, False])
