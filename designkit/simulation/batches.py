"""Batches of games, as a worker plays them."""

from collections.abc import Iterator
from typing import Any

from designkit.engine import Chooser, Player, choose_at_random
from designkit.simulation.logs.game_log import GameLog
from designkit.simulation.logs.recorder import retell
from designkit.simulation.measuring.impact import DrawEffects
from designkit.simulation.measuring.study import design_names, designs_named, is_studied, study
from designkit.simulation.measuring.tally import Tally
from designkit.simulation.runner import enter
from designkit.simulation.setup import GameSetup, Lineup

RANDOMISED_SHARE = 0.2


def split(games: range, lineup: Lineup) -> Iterator[range]:
    """Batches do not depend on the workers, so that sums are added up in one order on any machine."""
    searching = any(bot.startswith("search") for bot in lineup.bots)
    least, most = (2, 4) if searching else (25, 200) if lineup.learns else (50, 1000)
    size = max(least, min(most, len(games) // 40))
    return (games[start : start + size] for start in range(0, len(games), size))


def play_batch(setup: GameSetup, lineup: Lineup, seed: int, games: range, cards: bool) -> Tally:
    """`cards` asks for the figures on each card and on the lead as well."""
    tally, draws = Tally(), DrawEffects(len(setup.designs))
    with enter(setup) as runner:
        choosers = runner.choosers(lineup)
        for game in games:
            bots = lineup.seated(game)
            match = runner.play(seed, "playtest", game, [choosers[bot] for bot in bots])
            tally.count(match, game, bots)
            if cards:
                draws.count_draws(match)
                if is_studied(game):
                    study(match, game, tally)
    tally.draws = draws.sums()
    return tally


def try_choices(
    setup: GameSetup, lineup: Lineup, seed: int, games: range, questions: frozenset[str]
) -> Tally:
    """Games in which chance makes some of the choices that take a card. They count for nothing else."""
    experiments = DrawEffects(len(setup.designs))
    made: list[tuple[int, list[set[int]], int]] = []

    def meddling(bot: Chooser) -> Chooser:
        def choose(player: Player, question: str, options: list[Any], about: Any) -> int:
            if question in questions and len(options) > 1 and player._match.bot_random() < RANDOMISED_SHARE:
                picked = choose_at_random(player, question, options, about)
                named = [designs_named(player, option, by_name) or set() for option in options]
                made.append((player.seat, named, picked))
                return picked
            return bot(player, question, options, about)

        return choose

    with enter(setup) as runner:
        by_name = design_names(runner.spec)
        choosers = {name: meddling(bot or choose_at_random) for name, bot in runner.choosers(lineup).items()}
        for game in games:
            made.clear()
            match = runner.play(seed, "trial", game, [choosers[bot] for bot in lineup.seated(game)])
            experiments.count_choices(match, made)
    return Tally(choices=experiments.sums())


def tell_game(setup: GameSetup, lineup: Lineup, seed: int, game: int) -> GameLog:
    with enter(setup) as runner:
        choosers = runner.choosers(lineup)
        match = runner.play(seed, "playtest", game, [choosers[bot] for bot in lineup.seated(game)])
        return retell(runner.spec, match.seed, match.answers)
