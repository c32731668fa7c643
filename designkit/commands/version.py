from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Unpack

from designkit.commands.shared.declaration import Output, command
from designkit.errors import DesignError, UsageError, place
from designkit.options import (
    DEFAULT_BOTS,
    DEFAULT_GAMES,
    Flag,
    GameName,
    Players,
    Progress,
    ReadingOptions,
    ReportPath,
)
from designkit.results import PlayedVersion, VersionResult

if TYPE_CHECKING:
    from designkit.analysis.experiment import Plan
    from designkit.project import Project


@command('version my-game v2 -m "Cheaper Sharks"', "version my-game --since v1", "version my-game --chart")
def version(
    game: GameName,
    name: Annotated[str | None, Flag("Keep the game as it is now, under this name.", "[NAME]")] = None,
    *,
    message: Annotated[str | None, Flag("A note on what is new in it.", "NOTE", short="-m")] = None,
    since: Annotated[str | None, Flag("Make a page of what changed since this version.", "NAME")] = None,
    lang: Annotated[str | None, Flag("The language of that page and its deck, such as es.")] = None,
    chart: Annotated[bool, Flag("Chart length, fairness and fun from version to version.")] = False,
    mode: Annotated[str | None, Flag("A mode of game.toml; by default its first.", "NAME")] = None,
    players: Players = None,
    bots: Annotated[str, Flag("Who plays each version for the chart.", "NAMES")] = DEFAULT_BOTS,
    games: Annotated[int, Flag("How many games they play of each.", "N")] = DEFAULT_GAMES,
    jobs: Annotated[int | None, Flag("Processes to play in; by default one a core.", "N")] = None,
    output: ReportPath = None,
    progress: Progress | None = None,
    **options: Unpack[ReadingOptions],
) -> Output[VersionResult]:
    """Keep a version of the game, list them, or show what changed. --since and --chart run rules.py.

    GAME@NAME then stands for that version in any command.
    """
    from designkit.project import language_suffix, output_path, write_output
    from designkit.project.loading import load_version
    from designkit.project.versions.history import current_version, game_home, read_versions, shared_names
    from designkit.reports.versions import version_summary

    if message is not None and name is None:
        raise UsageError("A note needs a version's name.", "-m", "Write it like: version GAME v2 -m NOTE")
    if output and (since is not None) == chart:
        raise UsageError("It names one page.", "-o", "Give it with either --since or --chart.")
    if lang and since is None:
        raise UsageError("It is for the page of what changed.", "--lang", "Give it with --since.")
    project = _load(game, options)
    earlier = None if since is None else load_version(project, since)
    kept, notes = (None, []) if name is None else _keep(project, name, message or "")
    versions, unreadable = read_versions(game_home(project).history)
    current = current_version(project) if kept is None else None
    same_as = {own: shared for own, shared in shared_names(versions).items() if shared != own}
    result: VersionResult = {
        "kept": kept,
        "current": current.name if current else kept,
        "versions": [
            {
                "name": each.name,
                "kept": each.kept.isoformat(timespec="seconds"),
                "note": each.note,
                "revisions": list(each.revisions),
                "same_as": same_as.get(each.name),
            }
            for each in versions
        ],
        "played": [],
        "files": [],
        "notes": notes,
        "warnings": [*project.warnings, *unreadable],
    }
    changes = None
    if earlier:
        from designkit.printing.print_record import counted, swap_lines
        from designkit.reports.version_pages import changes_page

        page = changes_page(earlier, project, lang)
        file = f"changes-since-{earlier.version}{language_suffix(project, lang)}.html"
        path = output_path(project, output, file)
        changes = page.changes
        result = {**result, **changes}
        result["take_out"], result["put_in"] = counted(page.take_out), counted(page.put_in)
        result["since"], result["swaps"] = earlier.version, swap_lines(page.take_out, page.put_in)
        result["files"].append(str(write_output(project, path, page.html.encode())))
        result["warnings"] += page.warnings
    if chart:
        from designkit.analysis.experiment import Plan

        path = output_path(project, output, "versions.html")
        plan = Plan(mode=mode, players=players, games=games, bots=bots, effort="quick")
        html, result["played"], warnings = charted(project, plan, jobs, progress)
        result["files"].append(str(write_output(project, path, html.encode())))
        result["warnings"] += warnings
    elif kept is None:
        from designkit.analysis.versions import played_in_every_mode, played_versions

        result["played"], warnings = played_versions(project, mode) if mode else played_in_every_mode(project)
        result["warnings"] += warnings
    return Output(result, lambda: version_summary(result, changes))


def _load(game: str | Path, options: Mapping[str, object]) -> "Project":
    """A game that cannot be read today is just when its versions are wanted."""
    from designkit.commands.shared.lists import load_game
    from designkit.project.loading import guessed_home
    from designkit.project.versions.history import read_versions
    from designkit.project.workspace import at_version, split_version
    from designkit.shell import command_line

    try:
        return load_game(game, options)
    except DesignError as error:
        if isinstance(error, UsageError) or split_version(game)[1]:
            raise
        home = guessed_home(game)
        if not (names := [each.name for each in read_versions(home.history)[0]]):
            raise
        copy = command_line("new", f"{home.source.stem}-again", "--from", at_version(game, names[-1]))
        remedy = f"{error.remedy}\nIts versions are: {', '.join(names)}. To copy one out: {copy}"
        raise DesignError(error.cause, error.place, remedy.strip()) from None


def _keep(project: "Project", name: str, note: str) -> tuple[str, list[str]]:
    from designkit.printing.keeping import keep
    from designkit.project.changes.saving import refuse_example

    refuse_example(project)
    kept = keep(project, name, note)
    where = f"A list by itself keeps its versions in {place(kept.store)}, so do not delete that folder."
    return kept.name, [where] * project.bare


def charted(
    project: "Project", plan: "Plan", jobs: int | None = None, progress: Progress | None = None
) -> tuple[str, list[PlayedVersion], list[str]]:
    """The chart's page, its figures, and warnings."""
    from designkit.analysis.versions import played_versions, with_bots
    from designkit.project import pick_mode, pick_players
    from designkit.reports.terminal import several
    from designkit.reports.version_pages import chart_page
    from designkit.reports.versions import won_together
    from designkit.simulation.pool import open_pool
    from designkit.simulation.samples import is_cooperative

    played, warnings = played_versions(project, plan.mode, run_rules=True)
    mode = pick_mode(project, plan.mode)
    about = f"Mode: {mode.name}. " if mode.name else ""
    if project.has_rules:
        with open_pool(jobs) as pool:
            played, failures = with_bots(project, played, plan, pool, progress)
        players = several(pick_players(mode, plan.players), "player")
        about += f"Bots: {plan.games:,} games of each version, with {players} ({plan.bots})."
        warnings += failures
    if (together := is_cooperative(project, mode)) is None:
        together = won_together(played)
    return chart_page(project, played, together, about, warnings), played, warnings
