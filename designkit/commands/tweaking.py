"""`compare` and `tune`."""

from collections.abc import Sequence
from pathlib import Path

from designkit.analysis.comparing import LEARNERS, Variant, compare_variants
from designkit.analysis.metrics import check_goal
from designkit.analysis.playtesting import Plan, prepare
from designkit.analysis.tuning import TRIALS, tune_game, with_goals
from designkit.commands import Progress, Result
from designkit.commands.request import Request, Several, flag_of, listed, parse_changes
from designkit.errors import DesignError, UsageError
from designkit.project import (
    Project,
    Range,
    apply_changes,
    load,
    output_folder,
    parse_range,
    write_atomic,
    write_changes,
)
from designkit.reports.pages import compare_page
from designkit.simulation.pool import open_pool

FEWEST_GAMES = 60


def compare(
    game: str | Path,
    *others: str | Path,
    mode: str | None = None,
    players: int | None = None,
    games: int = 2000,
    bots: str = "learner",
    train: int | None = None,
    seed: int = 0,
    set: Several = None,
    count: Several = None,
    learners: int = LEARNERS,
    jobs: int | None = None,
    cluster: str | None = None,
    output: str | Path | None = None,
    progress: Progress | None = None,
) -> Result:
    """Play the game as it is and each variant: every count, setting, step of a sweep and other game."""
    plan = Plan(mode, players, games, bots, train, seed)
    changes = parse_changes(count, set)
    if not changes and not others:
        raise UsageError(
            "There is nothing to compare with.", remedy="Add a --count, a --set or another game."
        )
    if games < FEWEST_GAMES:
        raise UsageError(f"{games} games are too few to compare.", "--games", f"Give {FEWEST_GAMES} or more.")
    if learners < LEARNERS:
        raise UsageError(
            "So few learners cannot show the luck of training.", "--learners", f"Give {LEARNERS} or more."
        )
    project = load(game)
    steps = [step for change in changes for step in change.sweep()]
    versions: list[tuple[str, Project, tuple[str, ...]]] = [("unchanged", project, ())]
    versions += [(step.label, apply_changes(project, [step], mode), flag_of(step)) for step in steps]
    versions += [(str(other), load(other), ("GAME", str(other))) for other in others]
    with open_pool(jobs, cluster) as pool, Request(game, plan).offering_replay():
        variants = [
            Variant(label, prepare(version, plan, pool, _labelled(progress, label)), flags)
            for label, version, flags in versions
        ]
        results = compare_variants(variants, learners)
    sweeps = [change for change in changes if len(change.values) > 1]
    page = compare_page(results, sweeps)
    path = write_atomic(Path(output) if output else output_folder(project) / "compare.html", page.encode())
    return {"variants": results, "warnings": project.warnings, "files": [str(path)]}


def _labelled(progress: Progress | None, label: str) -> Progress | None:
    return progress and (lambda stage, done, total: progress(f"{stage} ({label})", done, total))


def tune(
    game: str | Path,
    *,
    goal: Several = None,
    mode: str | None = None,
    players: int | None = None,
    games: int = 2000,
    bots: str = "learner",
    train: int | None = None,
    seed: int = 0,
    set: Several = None,
    count: Several = None,
    trials: int = TRIALS,
    write: bool = False,
    jobs: int | None = None,
    cluster: str | None = None,
    progress: Progress | None = None,
) -> Result:
    """Search the ranges for the smallest change that meets the goals. Only `write` touches a file."""
    plan = Plan(mode, players, games, bots, train, seed)
    ranges, asked = parse_changes(count, set), _goals(listed(goal))
    if not ranges:
        raise UsageError(
            "There is nothing to vary.",
            remedy='Add a range, like --count "Otter: 0..8" or --set target=15..25',
        )
    if trials < 1:
        raise UsageError(f"{trials} trials find nothing.", "--trials", "Give 1 or more.")
    project = load(game)
    with open_pool(jobs, cluster) as pool, Request(game, plan).offering_replay():
        base = prepare(project, plan, pool, progress)
        for name in asked:
            check_goal(name, base.setup, None, "--goal")
        if not (goals := {**base.mode.goals, **asked}):
            raise UsageError(
                "There is no goal.", remedy="Add one, like --goal turns=40..60, or [goals] in game.toml."
            )
        tuned = tune_game(with_goals(base, goals), ranges, trials)
    try:
        written = write_changes(project, tuned.changes, base.mode.name or None) if write and tuned.met else []
    except DesignError as error:  # the search took long, and its answer must not be lost with the write
        found = f"The goals are met with: {', '.join(change.label for change in tuned.changes)}"
        raise DesignError(error.cause, error.place, f"{error.remedy}\n{found}") from None
    notes = ["Nothing was written, since the goals were not met."] if write and not tuned.met else []
    return {
        "met": tuned.met,
        "counts": {change.target: change.values[0] for change in tuned.changes if change.kind == "count"},
        "options": {change.target: change.values[0] for change in tuned.changes if change.kind != "count"},
        "changes": [change.label for change in tuned.changes],
        "result": tuned.result,
        "tried": tuned.tried,
        "unplayable": tuned.unplayable,
        "written": [str(path) for path in written],
        "notes": notes,
        "warnings": project.warnings,
    }


def _goals(texts: Sequence[str]) -> dict[str, Range]:
    goals = {}
    for text in texts:
        name, _, span = text.rpartition("=")
        if not name.strip():
            raise UsageError(
                f"'{text}' is not a goal.", "--goal", "Write it like turns=40..60 or seat_gap=..0.05"
            )
        goals[name.strip()] = parse_range(span)
    return goals
