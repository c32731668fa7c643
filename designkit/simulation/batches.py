"""Batches of games, as a worker plays them."""

from collections.abc import Iterator, Sequence

from designkit.simulation.logs.game_log import GameLog, record
from designkit.simulation.measuring.listener import Listener, MoveListener, PlayedGame, follow_moves
from designkit.simulation.measuring.tally import Tally
from designkit.simulation.runner import enter
from designkit.simulation.setup import GameSetup, Lineup


def split(games: range, lineup: Lineup) -> Iterator[range]:
    """Batches do not depend on the workers, so that sums are added up in one order on any machine."""
    least, most = (128, 256) if lineup.learns else (50, 1000)
    size = max(least, min(most, len(games) // 40))
    if any(bot.startswith("search") for bot in lineup.bots):
        size = max(16, min(64, len(games) // 4))
    return (games[start : start + size] for start in range(0, len(games), size))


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
