"""`playtest`."""

from dataclasses import replace
from pathlib import Path

from designkit.analysis.playtesting import Plan, prepare, run_playtest
from designkit.commands import Progress, Result
from designkit.commands.request import Request, Several, parse_changes, player_counts
from designkit.project import Project, output_folder, pick_mode, safe_name, write_atomic
from designkit.reports.pages import playtest_page
from designkit.simulation.pool import open_pool


def playtest(
    game: str | Path,
    *,
    mode: str | None = None,
    players: int | str | None = None,
    games: int = 2000,
    bots: str = "learner",
    train: int | None = None,
    seed: int = 0,
    set: Several = None,
    count: Several = None,
    skill: str | None = None,
    jobs: int | None = None,
    cluster: str | None = None,
    output: str | Path | None = None,
    progress: Progress | None = None,
) -> Result:
    """Play many games, and write a report. With a range of players, `results` holds one playtest for each."""
    plan = Plan(mode, None, games, bots, train, seed, skill=skill)
    changes = parse_changes(count, set)
    requests = [Request(game, replace(plan, players=number), changes) for number in player_counts(players)]
    project = requests[0].project()
    results = []
    with open_pool(jobs, cluster) as pool:
        experiments = [prepare(project, request.plan, pool, progress) for request in requests]
        for request, experiment in zip(requests, experiments, strict=True):
            try:
                with request.offering_replay():
                    results.append(run_playtest(experiment))
            except KeyboardInterrupt:
                if not results:
                    raise
                results[-1]["interrupted"] = True
            else:
                results[-1]["replay"] = request.replay_command("K")
            if results[-1].get("interrupted"):
                break
    page, warnings = playtest_page(project, results, [change.label for change in changes])
    path = write_atomic(Path(output) if output else report_path(project, mode), page.encode())
    whole: Result = results[0] if len(requests) == 1 else {"results": results}
    if results[-1].get("interrupted"):
        whole["interrupted"] = True
    return whole | {"warnings": project.warnings + warnings, "files": [str(path)]}


def report_path(project: Project, mode: str | None) -> Path:
    chosen = pick_mode(project, mode)
    suffix = "" if chosen is project.modes[0] else f"-{safe_name(chosen.name)}"
    return output_folder(project) / f"playtest{suffix}.html"
