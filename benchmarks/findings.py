"""How often a playtest finds what is planted, how often it accuses a fair game, and whether its advice helps.

python benchmarks/findings.py planted [--games draft duel] [--faults number text] [--seeds 100..109]
python benchmarks/findings.py starters [--games draft duel] [--seeds 100..119]
python benchmarks/findings.py duel | fair | tune [--seeds 0..9]

`--page` plays as the live page does, and `--follow` playtests each change that is advised.
`--warm` plants each card as an edit, so that the learner trains on from the unchanged game's.
`--real-games FOLDER` adds space-goats, vires and cluster-clash from there.
The checks were developed on seeds below 100, and another seed plants another fault.
"""

import argparse
import time
from collections import Counter
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

from planting import PLANTS, STARTERS, copy_game, plant

import designkit
from designkit.analysis.checks import Scope
from designkit.analysis.experiment import Plan, prepare
from designkit.analysis.findings.all_clear import all_clear
from designkit.analysis.playtesting import playtest_project, run_playtest
from designkit.project import apply_changes, load, parse_range, parse_set
from designkit.simulation.pool import open_pool

HERE = Path(__file__).resolve().parent
DUEL, SMALL_GAMES = HERE / "yardsticks" / "duel", HERE.parent / "tests" / "games"
PLANTED = {
    (): {"Cinder Drake", "Driftwood", "Pray"},
    ("pray_cost=99",): {"Cinder Drake", "Driftwood", "Brine Priest + Great Spring"},
}
FAIR = [
    ("bazaar", {"train": 3000}),
    *(("lottery", {"mode": mode, "bots": "random"}) for mode in ("fair", "leader-draws", "some-reshuffled")),
]
ACCUSING = ("card", "combo", "strategy", "seat", "side")
FINDINGS_ONLY = Scope(describe=False)  # what it leaves out names no card


def planted(asked):
    """A card counts as named if a leading finding calls it too strong."""
    named, runs, advice = Counter(), Counter(), Counter()
    cases = [(game, fault) for game in asked.games for fault in asked.faults if fault in PLANTS[game]]
    with open_pool(asked.jobs) as pool:
        for seed, case in product(asked.seeds, cases):
            with TemporaryDirectory() as folder:
                game = copy_game(case[0], asked.real_games, Path(folder))
                if asked.warm:
                    prepare(load(game), plan_of(asked, seed), pool).lineup()
                card, change = plant(game, case[1], seed)
                started, experiment = time.perf_counter(), prepare(load(game), plan_of(asked, seed), pool)
                playtest = run_playtest(experiment, scope=FINDINGS_ONLY)
                cards = [each for each in playtest.findings if each.kind == "card" and each.leads]
                is_named = any(each.subject == card and each.size.value > 0 for each in cards)
                named[case], runs[case] = named[case] + is_named, runs[case] + 1
                took = f"{playtest.games} games, {time.perf_counter() - started:.0f} s"
                print(f"{case[0]}, seed {seed}, {change}: {'named' if is_named else 'MISSED'} ({took})")
                show(experiment, playtest, asked, advice)
    for case in cases:
        print(f"{case[0]}, by its {case[1]}: named in {named[case]} of {runs[case]}")
    print(f"All: named in {named.total()} of {runs.total()}. Advice: {dict(advice)}")


def starters(asked):
    """Any finding but a goal that is too close to call is an accusation."""
    accused, advice = Counter(), Counter()
    games = [game for game in asked.games if (STARTERS / game).is_dir()]
    with open_pool(asked.jobs) as pool, TemporaryDirectory() as folder:
        projects = {game: load(copy_game(game, None, Path(folder))) for game in games}
        for seed, game in product(asked.seeds, games):
            started, experiment = time.perf_counter(), prepare(projects[game], plan_of(asked, seed), pool)
            playtest = run_playtest(experiment)
            accused[game] += any(not each.text.startswith("Too close") for each in playtest.findings)
            print(f"{game}, seed {seed} ({playtest.games} games, {time.perf_counter() - started:.0f} s):")
            show(experiment, playtest, asked, advice)
    for game in games:
        print(f"{game}: accused in {accused[game]} of {len(asked.seeds)}")
    print(f"All: accused in {accused.total()} of {len(games) * len(asked.seeds)}. Advice: {dict(advice)}")


def plan_of(asked, seed):
    given = {name: value for name, value in {"bots": asked.bots, "games": asked.play}.items() if value}
    return Plan(seed=seed, effort="quick" if asked.page else "normal", **given)


def show(experiment, playtest, asked, advice):
    """Print the findings, and count what becomes of their advice."""
    for finding in playtest.findings:
        print(f"  * {finding.text} {finding.advice}")
        outcome = "tried" if finding.changes else "no change offered"
        if finding.changes and asked.follow:
            outcome = "shrank" if shrinks(experiment, playtest, finding) else "DID NOT SHRINK"
            print(f"    followed: {outcome}")
        advice[outcome] += 1
    print(end="" if playtest.findings else f"  {all_clear(playtest).text}\n", flush=True)


def shrinks(experiment, playtest, finding):
    """Whether the next playtest, after that change, finds less of that fault."""
    scope = FINDINGS_ONLY if playtest.evidence.banned else Scope(explain=False, known=playtest.evidence)
    again = run_playtest(experiment.variant(finding.changes), scope=scope)
    fair = {"seat": 1 / playtest.players, "side": 1 / max(1, len(playtest.sides))}.get(finding.kind, 0)
    same = [each for each in again.findings if (each.kind, each.subject) == (finding.kind, finding.subject)]
    print(f"    then: {same[0].text if same else 'not found'}")
    return all(abs(each.size.value - fair) < abs(finding.size.value - fair) for each in same)


def duel(asked):
    with open_pool() as pool:
        for changes, planted in PLANTED.items():
            project = apply_changes(load(DUEL), map(parse_set, changes))
            for seed in asked.seeds:
                findings = playtest_project(project, Plan(seed=seed), pool)["findings"]
                leading = {str(each["subject"]) for each in findings if each["leads"]}
                others = {each["subject"] for each in findings if each["kind"] in ACCUSING[:3]} - planted
                print(
                    f"{changes} seed {seed}: missed {planted - leading or 'none'}; also {others or 'none'}",
                    flush=True,
                )


def fair(asked):
    with open_pool() as pool:
        for game, plan in FAIR:
            runs = [
                playtest_project(load(SMALL_GAMES / game), Plan(seed=seed, **plan), pool)
                for seed in asked.seeds
            ]
            accused = [[each["text"] for each in run["findings"] if each["kind"] in ACCUSING] for run in runs]
            print(
                f"{game} {plan}: {sum(map(bool, accused))} of {len(runs)} runs",
                *filter(None, accused),
                flush=True,
            )


def tune(asked):
    for changes in PLANTED:
        for seed in asked.seeds:
            started = time.perf_counter()
            result = designkit.tune(DUEL, set=changes, seed=seed)
            print(f"{changes} seed {seed}: {time.perf_counter() - started:.0f} s, met {result['met']}")
            print(f"  {result['changes']}")
            with open_pool() as pool:
                project = apply_changes(load(DUEL), map(parse_set, result["changes"]))
                for bots in ("learner", "sensible"):
                    metrics = playtest_project(project, Plan(bots=bots, seed=seed + 77, games=4000), pool)[
                        "metrics"
                    ]
                    gaps = ", ".join(
                        f"{name} {metrics[name]['value']:.1%}" for name in ("side_gap", "seat_gap")
                    )
                    print(f"  between new {bots} bots: {gaps}", flush=True)


if __name__ == "__main__":
    parts = {"planted": (planted, "0..9"), "starters": (starters, "0..19"), "duel": (duel, "0..9")}
    parts |= {"fair": (fair, "0..39"), "tune": (tune, "0")}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("part", choices=parts)
    parser.add_argument("--seeds", help="such as 7, or 100..109")
    parser.add_argument("--games", nargs="+", choices=PLANTS)
    parser.add_argument("--faults", nargs="+", choices=["number", "text"], default=["number", "text"])
    parser.add_argument("--real-games", type=Path)
    parser.add_argument("--page", action="store_true")
    parser.add_argument("--warm", action="store_true")
    parser.add_argument("--follow", action="store_true", help="also playtest each change that is advised")
    parser.add_argument("--bots")
    parser.add_argument("--play", type=int, help="games in each playtest")
    parser.add_argument("--jobs", type=int)
    asked = parser.parse_args()
    part, usual = parts[asked.part]
    ends = parse_range(asked.seeds or usual)
    asked.seeds = range(int(ends.low), int(ends.high) + 1)
    at_hand = [game for game in PLANTS if asked.real_games or (STARTERS / game).is_dir()]
    if lacking := set(asked.games or ()) - set(at_hand):
        parser.error(f"{', '.join(sorted(lacking))} needs --real-games")
    asked.games = asked.games or at_hand
    part(asked)
