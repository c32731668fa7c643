from dataclasses import replace
from pathlib import Path
from typing import Annotated, Unpack

from designkit.commands.shared.declaration import Output, command
from designkit.errors import UsageError
from designkit.options import Flag, GameName, Players, PlaytestOptions, Progress, ReportPath
from designkit.results import CompareResult

FEWEST_GAMES = 60
FEWEST_LEARNERS = 3


@command('compare my-game --count "Otter: 0..8" --set target=12')
def compare(
    game: GameName,
    *others: Annotated[str | Path, Flag("Other games, each a variant.", "[OTHER]...")],
    players: Players = None,
    learners: Annotated[int, Flag("Learners to train for each variant.", "N")] = FEWEST_LEARNERS,
    output: ReportPath = None,
    progress: Progress | None = None,
    **options: Unpack[PlaytestOptions],
) -> Output[CompareResult]:
    """Show what each change would do, and which effects are clear. Runs rules.py.

    Each --count and --set is a variant of its own, and a range is one for each step.
    """
    from designkit.analysis.comparing import Variant, compare_variants
    from designkit.analysis.playtesting import prepare
    from designkit.analysis.to_json import playtest_json
    from designkit.commands.shared.request import Request, flag_of
    from designkit.project import Project, apply_changes, load, output_path, write_output
    from designkit.project.option_scope import option_notes
    from designkit.reports.balancing import compare_summary
    from designkit.reports.pages import compare_page
    from designkit.simulation.pool import open_pool

    request = Request.of(game, options, players=players)
    plan, changes = request.plan, request.changes
    if not changes and not others:
        raise UsageError(
            "There is nothing to compare with.", remedy="Add a --count, a --set or another game."
        )
    if plan.games < FEWEST_GAMES:
        cause = f"{plan.games} games are too few to compare."
        raise UsageError(cause, "--games", f"Give {FEWEST_GAMES} or more.")
    if learners < FEWEST_LEARNERS:
        cause = "So few learners cannot show the luck of training."
        raise UsageError(cause, "--learners", f"Give {FEWEST_LEARNERS} or more.")
    project = load(game, request.reading)
    path = output_path(project, output, "compare.html")
    steps = [step for change in changes for step in change.sweep()]
    versions: list[tuple[str, Project, tuple[str, ...]]] = [("unchanged", project, ())]
    versions += [(step.label, apply_changes(project, [step], plan.mode), flag_of(step)) for step in steps]
    versions += [(str(other), load(other, request.reading), ("GAME", str(other))) for other in others]
    unchanged = replace(request, changes=())
    with open_pool(options["jobs"], options["cluster"]) as pool, unchanged.offering_replay():
        variants = [
            Variant(label, prepare(version, plan, pool, _labelled(progress, label)), flags)
            for label, version, flags in versions
        ]
        compared = compare_variants(variants, learners)
    sweeps = [change for change in changes if len(change.values) > 1]
    base = compared[0].playtest
    notes = option_notes(project, changes, base.mode, base.players)
    write_output(project, path, compare_page(compared, sweeps, notes).encode())
    result: CompareResult = {
        "variants": [
            {
                "label": variant.label,
                "result": playtest_json(variant.playtest),
                "changes": [
                    {
                        "metric": c.metric,
                        "change": c.size.value,
                        "interval": c.size.interval,
                        "clear": c.clear,
                    }
                    for c in variant.changes
                ],
            }
            for variant in compared
        ],
        "warnings": project.warnings + notes,
        "files": [str(path)],
    }
    return Output(result, lambda: compare_summary(compared))


def _labelled(progress: Progress | None, label: str) -> Progress | None:
    return progress and (lambda stage, done, total: progress(f"{stage} ({label})", done, total))
