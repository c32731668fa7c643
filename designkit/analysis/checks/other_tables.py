"""The same game between weaker and stronger players, to see which findings come from the bots."""

from designkit.analysis.experiment import Experiment
from designkit.analysis.summary import Playtest
from designkit.simulation.measuring.tally import Tally
from designkit.simulation.setup import Lineup
from designkit.simulation.strategies import GUESS, Strategy

GAMES = 384
FEWEST_GAMES = 48
DECISIONS = 60_000  # for each table, so that games which stall take no longer than others


def other_tables(experiment: Experiment, playtest: Playtest) -> dict[str, Tally]:
    evidence = playtest.evidence
    if evidence.still_learning is None or not playtest.decisions.made:
        return {}
    bots = {"careless bots": Strategy(GUESS, "sometimes").bot}
    if evidence.stronger_bots:
        name = max(evidence.stronger_bots, key=lambda bot: bot.wins.value).bot
        bots = {f"your bot {name}": name} | bots
    if winners := [each for each in evidence.exploits if each.beats]:
        bots = {"stronger bots": max(winners, key=lambda each: each.wins.value).strategy.bot} | bots
    count = max(FEWEST_GAMES, experiment.scaled(min(GAMES, int(DECISIONS / playtest.decisions.per_game))))
    return {
        who: experiment.play(
            Lineup((bot,) * playtest.players, experiment.policy()), range(1, count + 1), "Trying other bots"
        )
        for who, bot in bots.items()
    }
