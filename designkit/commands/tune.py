from dataclasses import replace
from typing import Annotated, Unpack

from designkit.commands.shared.declaration import Output, command
from designkit.errors import DesignError, UsageError, place
from designkit.options import (
    DEFAULT_TRIALS,
    Flag,
    GameName,
    Players,
    PlaytestOptions,
    Progress,
    Repeated,
    as_list,
)
from designkit.results import TuneResult


@command("tune my-game", 'tune my-game --goal turns=40..60 --count "Otter: 0..8" --set target=10..20')
def tune(
    game: GameName,
    *,
    goal: Annotated[Repeated, Flag("Besides the [goals] of game.toml.", "KEY=RANGE")] = None,
    players: Players = None,
    trials: Annotated[int, Flag("The most versions of the game to try in one search.", "N")] = DEFAULT_TRIALS,
    write: Annotated[bool, Flag("Put the change into the list and game.toml.")] = False,
    progress: Progress | None = None,
    **options: Unpack[PlaytestOptions],
) -> Output[TuneResult]:
    """Find the smallest change that meets the goals. Runs rules.py.

    It varies the ranges that you give. With none, it proposes its own from a playtest's findings.
    With no goal, it aims at even seats and sides.
    """
    from designkit.analysis.experiment import prepare
    from designkit.analysis.goals import check_goal, check_share
    from designkit.analysis.to_json import playtest_json
    from designkit.analysis.tuning import default_goals, tune_game, with_goals
    from designkit.analysis.unplayed import much_unplayed
    from designkit.commands.shared.request import Request
    from designkit.project import load, parse_range, write_changes
    from designkit.reports.balancing import tune_summary
    from designkit.simulation.pool import open_pool
    from designkit.simulation.restating import doubtful_texts

    request = Request.of(game, options, players=players)
    asked = {name: parse_range(span) for name, span in map(_split_goal, as_list(goal))}
    if trials < 1:
        raise UsageError(f"{trials} trials find nothing.", "--trials", "Give 1 or more.")
    project = load(game, request.reading)
    unchanged = replace(request, changes=(), patches=())
    with open_pool(options["jobs"], options["cluster"]) as pool, unchanged.offering_replay():
        base = prepare(project, request.plan, pool, progress)
        if unplayed := much_unplayed(base.setup):
            remedy = "`designkit audit` says which text. Reword it, or have it played: see `designkit brief`."
            raise DesignError(unplayed, place(project.lists[0].path), remedy)
        for name in asked:
            check_goal(name, base.setup, None, "--goal")
        if not (goals := {**base.mode.goals, **asked} or default_goals(base)):
            raise UsageError(
                "There is no goal.",
                remedy="Add one, like --goal win_rate=50%..70% or turns=40..60, or [goals] in game.toml.",
            )
        for name, span in goals.items():
            check_share(name, span)
        tuned = tune_game(with_goals(base, goals), request.all_changes(project), trials)
    doubts = list(doubtful_texts(project, tuned.changes, base.plan.mode))
    try:
        if doubts and write and tuned.met:
            remedy = "If it is another number, make the change in the spreadsheet. Nothing was written."
            (where, first), *others = doubts
            raise DesignError("\n".join([first, *map(": ".join, others)]), where, remedy)
        written = write_changes(project, tuned.changes, base.mode.name or None) if write and tuned.met else []
    except DesignError as error:  # the search took long, and its answer must not be lost with the write
        found = f"The goals are met with: {', '.join(change.label for change in tuned.changes)}"
        raise DesignError(error.cause, error.place, f"{error.remedy}\n{found}") from None
    result: TuneResult = {
        "met": tuned.met,
        "counts": {change.target: change.values[0] for change in tuned.changes if change.kind == "count"},
        "options": {change.target: change.values[0] for change in tuned.changes if change.kind != "count"},
        "changes": [change.label for change in tuned.changes],
        "result": playtest_json(tuned.playtest),
        "tried": tuned.tried,
        "unplayable": list(tuned.unplayable),
        "proposed": [change.label for change in tuned.proposed],
        "off_curve": list(tuned.pushed_off),
        "written": [str(path) for path in written],
        "notes": ["Nothing was written, since the goals were not met."] if write and not tuned.met else [],
        "warnings": [*project.warnings, *map(": ".join, doubts)],
    }
    return Output(result, lambda: tune_summary(tuned, written))


def _split_goal(text: str) -> tuple[str, str]:
    name, _, span = text.rpartition("=")
    if not name.strip():
        raise UsageError(
            f"'{text}' is not a goal.", "--goal", "Write it like turns=40..60 or seat_gap=..0.05"
        )
    return name.strip(), span
