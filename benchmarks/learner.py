"""How well the bots play against hand-written rivals, and how far the learner can be exploited.

    python benchmarks/learner.py rivals [--effort quick] [--seeds 3] [--games 1000] [--only realm gems]
    python benchmarks/learner.py search [--games 400] [--only michu]
    python benchmarks/learner.py bluffing

The games and their rivals are in `yardsticks/`. No rival takes part in training.
"""

import argparse
import shutil
import tempfile
from itertools import product
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from designkit.analysis.experiment import Plan, prepare
from designkit.analysis.metrics.wins import Wins
from designkit.project import apply_changes, load, parse_set
from designkit.simulation.pool import open_pool
from designkit.simulation.runner import enter

YARDSTICKS = Path(__file__).resolve().parent / "yardsticks"
EXAMPLES = YARDSTICKS.parent.parent / "cards"


class Yardstick(NamedTuple):
    game: str
    rival: str = "rival"
    mode: str | None = None
    changes: tuple[str, ...] = ()


GAMES = {
    **{name: Yardstick(name) for name in ("realm", "expeditions", "gems", "three-in-a-row", "pig")},
    "duel": Yardstick("duel", "monk"),
    "duel-without-pray": Yardstick("duel", "comboer", changes=("pray_cost=99",)),
    **{name: Yardstick(name) for name in ("pass-or-take", "hearts", "michu")},
    "best-spot": Yardstick("best-spot", mode="strategic"),
    **{name: Yardstick(name) for name in ("knock", "four-in-a-row")},
}


def game_folder(name, scratch):
    """A yardstick, or a copy of an example with its rival added to the rules."""
    if (YARDSTICKS / name).is_dir():
        return YARDSTICKS / name
    folder = shutil.copytree(EXAMPLES / name, Path(scratch, name), dirs_exist_ok=True)
    parts = EXAMPLES / name / "rules.py", YARDSTICKS / "rivals" / f"{name}.py"
    (folder / "rules.py").write_bytes(b"\n\n".join(part.read_bytes() for part in parts))
    return folder


def experiment_of(yardstick, pool, scratch, **plan):
    project = load(game_folder(yardstick.game, scratch))
    project = apply_changes(project, map(parse_set, yardstick.changes), yardstick.mode)
    return prepare(project, Plan(mode=yardstick.mode, fresh=True, **plan), pool)


def share_of_wins(experiment):
    """The first bot's, in per cent, with every other seat taken by the second."""
    games = experiment.plan.games
    tally = experiment.play(experiment.lineup(), range(1, games + 1), "")
    return 100 * tally[Wins].bot_rates()[experiment.bots[0]].value


def rivals(pool, scratch, flags):
    print("| game | par | learner | by seed | decisions trained on |\n|---|---|---|---|---|")
    for name in flags.only or GAMES:
        plan = {"bots": f"learner,{GAMES[name].rival}", "effort": flags.effort, "games": flags.games}
        runs = [experiment_of(GAMES[name], pool, scratch, seed=seed, **plan) for seed in range(flags.seeds)]
        wins = list(map(share_of_wins, runs))
        decisions = fmean(run.policy().record.decisions for run in runs)
        each = ", ".join(f"{share:.1f}" for share in wins)
        print(
            f"| {name} | {100 / len(runs[0].bots):.0f} | {fmean(wins):.1f} | {each} | {decisions:,.0f} |",
            flush=True,
        )


def search(pool, scratch, flags):
    print("| game | par | search against learners | search against rivals |\n|---|---|---|---|")
    for name in flags.only or GAMES:
        plan = {"effort": flags.effort, "games": flags.games}
        others = "learner", GAMES[name].rival
        runs = [experiment_of(GAMES[name], pool, scratch, bots=f"search,{bot}", **plan) for bot in others]
        wins = " | ".join(f"{share_of_wins(run):.1f}" for run in runs)
        print(f"| {name} | {100 / len(runs[0].bots):.0f} | {wins} |", flush=True)


def option_rates(setup, lineup, games=20_000):
    """How often the learner takes each option, by seat, question and hand, with the other seat at random."""
    counts = {}
    with enter(setup) as runner:
        learner = runner.choosers(lineup)["learner"]

        def choose(player, question, options, about):
            answer = learner(player, question, options, about)
            key = player.seat, question, *(card.rank for card in player.hand)
            counts.setdefault(key, [0] * len(options))[answer] += 1
            return answer

        def play(game):
            runner.play(0, "playtest", game, [choose, None] if game % 2 else [None, choose])

        runner.each(play, range(games), lineup)
    return {key: [count / sum(each) for count in each] for key, each in counts.items()}


def kuhn_value(opens, calls_late, calls, bets):
    """The opener's chips a hand. Each argument is a chance for the Jack, the Queen and the King."""
    total = 0.0
    for mine, theirs in product(range(3), repeat=2):
        if showdown := (mine > theirs) - (mine < theirs):
            opened = calls[theirs] * 2 * showdown + 1 - calls[theirs]
            answered = calls_late[mine] * 2 * showdown - (1 - calls_late[mine])
            checked = bets[theirs] * answered + (1 - bets[theirs]) * showdown
            total += (opens[mine] * opened + (1 - opens[mine]) * checked) / 6
    return total


def bluffing(pool, scratch, flags):
    """What a best response gains, as the mean of the two seats. Perfect play gives 0."""
    pure = list(product(product((0, 1), repeat=3), repeat=2))
    questions = [
        (1, "Open?"),
        (1, "Call after checking?"),
        (2, "Call the opening?"),
        (2, "Bet after a check?"),
    ]
    for seed in range(flags.seeds):
        rates = {}
        for game in ("rock-paper-scissors", "kuhn"):
            run = experiment_of(Yardstick(game), pool, scratch, seed=seed, effort=flags.effort)
            rates |= pool.run(option_rates, run.setup, run.lineup())
        signs = [rates[seat, "Show a sign"] for seat in (1, 2)]
        edge = fmean(max(each[n - 1] - each[n - 2] for n in range(3)) for each in signs)
        plays = [[rates.get((*question, rank), [0])[0] for rank in (1, 2, 3)] for question in questions]
        as_opener = max(kuhn_value(*mine, *plays[2:]) for mine in pure)
        as_second = -min(kuhn_value(*plays[:2], *mine) for mine in pure)
        print(
            f"| seed {seed} | rock, paper, scissors: {50 + 50 * edge:.1f}% of the wins "
            f"| Kuhn poker: {(as_opener + as_second) / 2:.3f} chips a hand; "
            f"it bluffs {plays[3][0]:.0%} of Jacks after a check |"
        )


if __name__ == "__main__":
    parts = {part.__name__: part for part in (rivals, search, bluffing)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("--effort", default="normal")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--games", type=int, default=1000)
    parser.add_argument("--only", nargs="+", choices=GAMES)
    arguments = parser.parse_args()
    with open_pool() as opened, tempfile.TemporaryDirectory() as folder:
        parts[arguments.part](opened, folder, arguments)
