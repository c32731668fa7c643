"""Batches of games, as a worker plays them."""

from collections.abc import Iterator, Sequence
from math import ceil
from time import monotonic

from designkit.simulation.logs.game_log import GameLog, record
from designkit.simulation.measuring.listener import Listener, MoveListener, PlayedGame, follow_moves
from designkit.simulation.measuring.tally import Tally
from designkit.simulation.runner import enter
from designkit.simulation.setup import GameSetup, Lineup

BATCH_DECISIONS = 40_000  # of a learner, so that long games still report often
GLANCE_SECONDS, GLANCE_GAMES = 0.4, 200


def split(games: range, lineup: Lineup) -> Iterator[range]:
    """Batches do not depend on the workers, so that sums are added up in one order on any machine."""
    if any(bot.startswith("search") for bot in lineup.bots):
        return even_parts(games, max(16, min(64, len(games) // 4)))
    if lineup.learns:
        most = max(128, min(256, len(games) // 40))
        return even_parts(games, lineup.games_within(BATCH_DECISIONS, 16, most))
    size = max(50, min(1000, len(games) // 40))
    return (games[start : start + size] for start in range(0, len(games), size))


def even_parts(games: range, most: int) -> Iterator[range]:
    """An even number of one size, so that the cores finish together."""
    count = min(len(games), 2 * ceil(len(games) / most / 2))
    return (games[len(games) * at // count : len(games) * (at + 1) // count] for at in range(count))


def glance(setup: GameSetup, seed: int, classes: Sequence[type[Listener]]) -> Tally:
    """As many random games as fit into a moment. They are shown early, and are part of no result."""
    lineup = Lineup(("random",) * setup.players)
    tally = play_batch(setup, lineup, seed, range(1, 2), classes)
    end = monotonic() + GLANCE_SECONDS
    while tally.games < GLANCE_GAMES and monotonic() < end:
        games = range(tally.games + 1, min(GLANCE_GAMES, tally.games + 1 + tally.games // 4) + 1)
        tally.add(play_batch(setup, lineup, seed, games, classes))
    return tally


def play_batch(
    setup: GameSetup, lineup: Lineup, seed: int, games: range, classes: Sequence[type[Listener]]
) -> Tally:
    """Play the games, with a listener of each class."""
    tally = Tally(len(games))
    move_classes = [cls for cls in classes if issubclass(cls, MoveListener)]
    listeners = [tally[cls] for cls in classes if cls not in move_classes]
    with enter(setup) as runner:
        choosers = runner.choosers(lineup)

        def play(number: int) -> None:
            bots = lineup.seated(number)
            match = runner.play(seed, "playtest", number, [choosers[bot] for bot in bots])
            game = PlayedGame(match, number, bots, setup)
            for listener in listeners:
                listener.game_over(game)
            for listener in follow_moves(game, move_classes):
                tally[type(listener)].add(listener)

        runner.each(play, games, lineup)
    for listener in listeners:
        listener.batch_over()
    return tally


def record_game(setup: GameSetup, lineup: Lineup, seed: int, game: int) -> GameLog:
    with enter(setup) as runner:
        choosers = runner.choosers(lineup)
        match = runner.play(seed, "playtest", game, [choosers[bot] for bot in lineup.seated(game)])
        return record(runner.spec, match.seed, match.answers)
