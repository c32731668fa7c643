"""The searcher: it imagines the cards that it cannot see, tries each likely option and plays on at random.

Rules are straight-line code and cannot be paused or copied. So each play-out is a game of its own, on a
second set of cards, with the real game's seed and answers up to the decision. The real game is not touched.
"""

from collections import defaultdict
from math import ceil, log, log2
from random import Random
from typing import Any

from designkit.bots.features import Decision
from designkit.bots.learner import POINT_WORTH, Learner
from designkit.bots.lexicon import Lexicon
from designkit.engine import Card, GameSpec, Match, Pile, Player
from designkit.engine.match import points
from designkit.engine.sight import cards_in, knows, notice, things

PLAY_OUTS = 64
MOST_TRIED = 6
WORTH_TRYING = 0.05  # an option's liking, against 1 for the learner's favourite
HABIT = 0.03  # wins that the play-outs must show to overrule a liking e times as strong
DOUBT = 8  # a handful of play-outs counts for little
BLIND_TRIES = 4


class _Inconsistent(Exception):
    """The imagined game did not reach the decision that the real one is at."""


class Searcher:
    def __init__(self, table: GameSpec, lexicon: Lexicon, play_outs: int = PLAY_OUTS) -> None:
        self.twin = table.copy()
        self.learner = Learner(lexicon, decisiveness=1.0)
        self.play_outs = play_outs

    def __call__(self, player: Player, question: str, options: list[Any], about: Any) -> int:
        notice(player, options, about)
        if len(options) == 1:
            return 0
        lexicon = self.learner.lexicon
        likings = self.learner.chances(Decision(lexicon, player, question, options, about).clues)
        luck = Random(int(player._match.bot_random() * 2**48))
        tried = sorted(range(len(options)), key=lambda i: (-likings[i], luck.random()))[:MOST_TRIED]
        tried = [option for option in tried if likings[option] > WORTH_TRYING]
        if len(tried) == 1:
            return tried[0]
        worlds = _Worlds(self.twin, player, question, options, about, lexicon.policy.get(POINT_WORTH, 0.0))
        totals = dict.fromkeys(tried, 0.0)
        seen, stages = 0, ceil(log2(len(tried)))
        for _ in range(stages):  # successive halving; every option meets the same imagined cards
            for _ in range(max(1, self.play_outs // stages // len(tried))):
                results = worlds.compare(tried, luck.getrandbits(48))
                seen += bool(results)
                for option, result in results.items():
                    totals[option] += result
            tried.sort(key=lambda i: -totals[i] / (seen + DOUBT) - HABIT * log(likings[i]))
            del tried[(len(tried) + 1) // 2 :]
        return tried[0]


class _Worlds:
    """The games that the real one might be, for all that the player knows."""

    def __init__(
        self, twin: GameSpec, me: Player, question: str, options: list[Any], about: Any, point_worth: float
    ) -> None:
        self.twin, self.me, self.real, self.point_worth = twin, me, me._match, point_worth
        self.sight = _visible_to(me, question, options, about)
        self.lots = _unseen_lots(me)
        self.blind_tries = BLIND_TRIES

    def compare(self, options: list[int], seed: int) -> dict[int, float]:
        while True:
            try:
                return {option: self._play_out(option, seed, option == options[0]) for option in options}
            except Exception:  # imagined cards may lead the rules where real ones never would
                if not self.blind_tries:
                    return {}
                self.blind_tries -= 1
                seed += 1

    def _play_out(self, option: int, seed: int, check: bool) -> float:
        real, me = self.real, self.me
        luck = Random(seed)
        answers, now = real.answers, len(real.answers)
        # Dice and secret answers of this turn may be known only to the rules. They are drawn afresh,
        # unless that keeps contradicting what the player sees, which shows that they were open.
        blind = self.blind_tries > 0
        pending = now
        while pending in real.together and pending - 1 in real.together:
            pending -= 1

        def imagine(_: Player | None = None) -> None:
            if match.turns == real.turns:
                self._swap_unseen(luck)
                if blind:
                    match.game.random.seed(luck.getrandbits(48))

        def choose(player: Player, question: str, options: list[Any], about: Any) -> int:
            made = len(match.answers)
            if made < now:
                secret = made in real.together and player.seat != me.seat and match.turns == real.turns
                return (
                    luck.randrange(len(options)) if secret and (blind or made >= pending) else answers[made]
                )
            if player.seat != me.seat:
                raise _Inconsistent
            if check:
                _recall(me, match)
                if _visible_to(player, question, options, about) != self.sight:
                    raise _Inconsistent
            match.game.random.seed(luck.getrandbits(48))
            match.bot_random = luck.random
            for anyone in match.players:
                anyone._chooser = None
            return option

        match = Match(self.twin, real.seed, [choose] * len(real.players))
        imagine()
        match.play(imagine)
        if len(match.answers) <= now:
            raise _Inconsistent
        return self._result(match)

    def _swap_unseen(self, luck: Random) -> None:
        cards = self.twin.cards
        for lot in self.lots:
            faces = [cards[number].__dict__ for number in lot]
            faces.sort(key=lambda _: luck.random())
            for number, face in zip(lot, faces, strict=True):
                object.__setattr__(cards[number], "__dict__", face)

    def _result(self, match: Match) -> float:
        me = match.players[self.me.seat - 1]
        scores = [points(score) or 0.0 for score in match.scores]
        ours: list[float] = []
        theirs: list[float] = []
        for player, score in zip(match.players, scores, strict=True):
            ally = player is me or (me.side is not None and player.side == me.side)
            (ours if ally else theirs).append(score)
        lead = sum(ours) / len(ours) - (sum(theirs) / len(theirs) if theirs else 0)
        return (me in match.winners) / (len(match.winners) or 1) + self.point_worth * lead


def _unseen_lots(me: Player) -> list[list[int]]:
    """Sets of cards that the player cannot tell apart: shuffled together, or picked from one hidden pile."""
    match = me._match
    in_open = {
        id(thing) for _, thing in things(match) if isinstance(thing, Card) and thing._state.pile is None
    }
    unseen = {}
    for card in match.spec.cards:
        state = card._state
        if state.pile is not None:
            known = knows(me, card)
        else:  # one that left the game before any shuffle was picked out by the rules, in the open
            known = bool(state.seen_by & me._bit) or id(card) in in_open or not state.shuffle_id
        if not known:
            unseen[state.number] = state
    # Unknown cards that are shuffled again tie the two shuffles together: either might hold any of them.
    group = list(range(len(match.shuffles) + 1))
    for lot, shuffled in enumerate(match.shuffles, 1):
        if tied := {group[source] for source, knowers in shuffled.sources if not knowers & me._bit}:
            group = [lot if each in tied else each for each in group]
    lots = defaultdict(list)
    for number, state in unseen.items():
        lots[group[state.shuffle_id]].append(number)
    mixed = [
        list(dict.fromkeys(card._state.number for card in state.candidates if card._state.number in unseen))
        for state in unseen.values()
        if state.candidates
    ]
    return [
        *lots.values(),
        *(among for among in mixed if len({group[unseen[n].shuffle_id] for n in among}) > 1),
    ]


def _recall(me: Player, imagined: Match) -> None:
    """Give the imagined player the real one's memory, which includes the loose cards held up to it."""
    for real, card in zip(me._match.spec.cards, imagined.spec.cards, strict=True):
        card._state.seen_by = real._state.seen_by


def _visible_to(me: Player, question: str, options: list[Any], about: Any) -> list[Any]:
    """All that the player sees, in a form that compares equal between two games."""

    def shown(thing: Any) -> Any:
        if isinstance(thing, Pile):
            return [shown(card) for card in thing]
        if isinstance(thing, Card):
            return thing._design.index if knows(me, thing) else None
        if any(cards_in(thing)):
            return [shown(part) for part in thing]
        return thing if isinstance(thing, int | float | str) else type(thing)

    table = [shown(thing) for _, thing in things(me._match)]
    return [question, shown(about), *map(shown, options), *table]
