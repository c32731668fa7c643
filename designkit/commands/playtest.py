import re
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Unpack

from designkit.commands.shared.declaration import Output, command
from designkit.errors import UsageError
from designkit.options import Flag, GameName, PlaytestOptions, Progress, ReportPath, Tell
from designkit.results import PlaytestResult

if TYPE_CHECKING:
    from designkit.project import Project

INTERRUPTED = 130  # the exit code


@command('playtest my-game --players 2..4 --count "Otter: +2"')
def playtest(
    game: GameName,
    *,
    players: Annotated[int | str | None, Flag("By default 4; 2..6 gives a table.", "N")] = None,
    skill: Annotated[str | None, Flag("Also measure this bot against random players.", "BOT")] = None,
    output: ReportPath = None,
    progress: Progress | None = None,
    tell: Tell | None = None,
    **options: Unpack[PlaytestOptions],
) -> Output[PlaytestResult]:
    """Play thousands of games, and say what is wrong. Runs rules.py."""
    from designkit.analysis.checks import Scope
    from designkit.analysis.experiment import prepare
    from designkit.analysis.people import people_figures
    from designkit.analysis.playtesting import run_playtest
    from designkit.analysis.summary import Playtest
    from designkit.analysis.to_json import playtest_json
    from designkit.analysis.versions import played_versions
    from designkit.commands.shared.request import Request
    from designkit.project import output_path, write_output
    from designkit.reports.news import News
    from designkit.reports.pages import playtest_page
    from designkit.reports.playtests import playtest_summary, tables_summary, unread_warnings
    from designkit.reports.versions import played_lines
    from designkit.simulation.pool import open_pool
    from designkit.simulation.table_records import load_records

    requests = [Request.of(game, options, players=number, skill=skill) for number in _player_counts(players)]
    project = requests[0].project()
    path = output_path(project, output, report_path(project, options["mode"]).name)
    changes = [*requests[0].patches, *(change.label for change in requests[0].changes)]
    scope = Scope(is_saved=not changes)
    playtests: list[Playtest] = []
    with open_pool(options["jobs"], options["cluster"]) as pool:
        experiments = [prepare(project, request.plan, pool, progress) for request in requests]
        for request, experiment in zip(requests, experiments, strict=True):
            try:
                news = News(experiment, tell) if tell else None
                told = replace(experiment, progress=news.progress) if news else experiment
                watch = news.watch if news else None
                with request.offering_replay():
                    playtests.append(request.with_commands(run_playtest(told, watch, scope)))
            except KeyboardInterrupt:
                if not playtests:
                    raise
                playtests[-1] = replace(playtests[-1], interrupted=True)
            if playtests[-1].interrupted:
                break
    records, _ = load_records(project)
    played, unreadable = played_versions(project, options["mode"], run_rules=True)
    played = [each for each in played if each["paper"] or each["table"]]
    playtests = [replace(each, people=people_figures(each, records)) for each in playtests]
    replays = [each.replay for each in playtests]
    page, warnings = playtest_page(playtests, replays, changes, played)
    write_output(project, path, page.encode())

    tables: list[PlaytestResult] = [
        {**playtest_json(each), "replay": replay} for each, replay in zip(playtests, replays, strict=True)
    ]
    result: PlaytestResult = tables[0] if len(requests) == 1 else {"results": tables}
    result.update(
        {
            "warnings": [*project.warnings, *warnings, *unreadable, *unread_warnings(playtests)],
            "played": played,
            "files": [str(path)],
        }
    )

    def summary() -> str:
        text = playtest_summary(playtests[0], replays[0]) if len(requests) == 1 else tables_summary(playtests)
        return "\n  ".join([f"{text}\n\nPeople, by version", *played_lines(played)]) if played else text

    if playtests[-1].interrupted:
        result["interrupted"] = True
        return Output(result, summary, INTERRUPTED, "Stopped early: these are the games that had finished.")
    return Output(result, summary)


def report_path(project: "Project", mode: str | None) -> Path:
    from designkit.project import output_folder, pick_mode, safe_name

    chosen = pick_mode(project, mode)
    suffix = "" if chosen is project.modes[0] else f"-{safe_name(chosen.name)}"
    return output_folder(project) / f"playtest{suffix}.html"


def _player_counts(players: int | str | None) -> list[int | None]:
    """`4`, or `2..6`."""
    from designkit.project import parse_range

    if not isinstance(players, str):
        return [players]
    if not re.fullmatch(r"\s*\d{1,4}\s*(\.\.\s*\d{1,4}\s*)?", players):
        raise UsageError(f"'{players}' is not a number of players.", "--players", "Write it like 4 or 2..6")
    span = parse_range(players)
    return list(range(int(span.low or 0), int(span.high or 0) + 1))
