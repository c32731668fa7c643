"""Playing games inside a test's own process, and staging a position to play on from."""

from functools import cache

from workbench import ROOT

from designkit.analysis.checks import Scope
from designkit.analysis.experiment import Plan, prepare
from designkit.analysis.metrics.wins import Wins, seat_shares
from designkit.analysis.playtesting import run_playtest
from designkit.analysis.to_json import playtest_json
from designkit.engine import CardDesign, GameSpec, Match
from designkit.engine.game import GameOver
from designkit.project import apply_changes, load, parse_count, parse_set, pick_mode
from designkit.simulation.runner import Runner
from designkit.simulation.setup import make_setup

GAMES = ROOT / "tests" / "games"


@cache
def setup_of(game, mode=None, players=4, counts=(), settings=()):
    project = apply_changes(load(game), [*map(parse_count, counts), *map(parse_set, settings)], mode)
    return make_setup(project, pick_mode(project, mode), players)


def table_of(*game, **how):
    return Runner(setup_of(*game, **how)).spec


def plain_table(rules, players=2, cards=10, **options):
    designs = [CardDesign(n, f"Card {n}", "cards", 1, {"value": n, "+Cards": n % 2}) for n in range(cards)]
    return GameSpec(rules, designs, options, players, turn_limit=50)


class Staged:
    """A game just after set-up, whose cards a test lays out and whose questions it answers."""

    def __init__(self, game, mode=None, players=2, **how):
        self.answers, self.asked = [], []
        self.match = Match(table_of(game, mode, players, **how), 0, [self._answer] * players)
        self.game, self.players = self.match.game, self.match.players
        self.game.setup()
        self._placed = []

    def lay(self, pile, *names):
        """Make a pile hold just these cards. Its others go under the deck."""
        for card in list(pile):
            pile.remove(card)
            self.game.deck.insert(0, card)
        self.add(pile, *names)

    def add(self, pile, *names):
        for name in names:
            card = next(c for c in self.match.spec.cards if c.name == name and c not in self._placed)
            self._placed.append(card)
            if (old := card._state.pile) is not None:
                place = old.index(card)
                old.remove(card)
                if old is not self.game.deck:
                    old.insert(place, self.game.deck.pop(0))
            pile.append(card)

    def turn(self, seat, *answers):
        """Play a turn. An answer is an option as `asked` shows it. Returns the ending, if it came."""
        self.answers = list(answers)
        self.game.next_player = self.players[seat % len(self.players)]
        try:
            self.game.turn(self.players[seat - 1])
        except GameOver:
            return self.match.reason
        assert not self.answers
        return None

    def _answer(self, player, question, options, about):
        shown = [self._show(option) for option in options]
        self.asked.append((question, shown))
        return shown.index(self.answers.pop(0)) if self.answers else 0

    def _show(self, option):
        if isinstance(option, list):
            return "deck" if option is self.game.deck else "discard"
        return tuple(map(str, option)) if isinstance(option, tuple) else option and str(option)


def names(cards):
    return [card.name for card in cards]


def prepared(pool, game, *settings, counts=(), **plan):
    changes = [*map(parse_count, counts), *map(parse_set, settings)]
    return prepare(apply_changes(load(game), changes), Plan(**plan), pool)


def playtested(pool, game, *settings, explain=True, **plan):
    """A playtest's result, without its report. Without `explain`, the checks only confirm what stood out."""
    return playtest_json(run_playtest(prepared(pool, game, *settings, **plan), scope=Scope(explain=explain)))


def played(pool, game, **plan):
    """A playtest's games, without the figures on cards and without any check."""
    experiment = prepared(pool, game, **plan)
    return experiment.summarise(experiment.play(experiment.lineup(), range(1, experiment.plan.games + 1), ""))


def wins_in(pool, game, **plan):
    return played(pool, game, **plan).tally[Wins]


def first_seat_wins(pool, game, **plan):
    return wins_in(pool, game, **plan).rates(seat_shares)[1].value
