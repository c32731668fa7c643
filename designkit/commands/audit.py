from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Unpack

from designkit.commands.shared.declaration import Output, command
from designkit.options import Flag, GameName, Players, Progress, ReadingOptions, ReportPath, Seed
from designkit.results import AuditResult

if TYPE_CHECKING:
    from designkit.project import Project


@command("audit my-game", 'audit my-game --card "Tractor Beam"')
def audit(
    game: GameName,
    *,
    card: Annotated[str | None, Flag("Tell all about this card, and only its problems.", "NAME")] = None,
    players: Players = None,
    mode: Annotated[str | None, Flag("A mode of game.toml; by default its first.", "NAME")] = None,
    seed: Seed = 0,
    accept: Annotated[
        bool, Flag("Reworded cards mean what they did. With --card: its problem is no fault.")
    ] = False,
    unaccept: Annotated[bool, Flag("Make accepted problems count again: all, or that of --card.")] = False,
    output: ReportPath = None,
    progress: Progress | None = None,
    **options: Unpack[ReadingOptions],
) -> Output[AuditResult]:
    """Show what the rules really do, card by card. Exits with 1 if there is a problem. Runs rules.py."""
    from designkit.auditing.acceptances import take_back
    from designkit.auditing.audit import card_named, run_audit
    from designkit.commands.shared.request import Request
    from designkit.errors import UsageError, place
    from designkit.project import output_path, pick_mode, pick_players, write_output
    from designkit.reports.audits import audit_json, audit_summary, card_summary
    from designkit.reports.pages import audit_page
    from designkit.simulation.pool import open_pool

    if accept and unaccept:
        raise UsageError("It is the opposite of --accept.", "--unaccept", "Give only one of them.")
    project = Request.of(game, options).project()
    chosen = pick_mode(project, mode)
    seats = pick_players(chosen, players, place(project.settings_path or project.folder))
    name = None if card is None else card_named(project, card)
    path = output_path(project, output, audit_path(project, mode).name)
    if unaccept:
        take_back(project, name)
    if progress:
        progress("Watching the rules", 0, 1)
    with open_pool(1) as pool:
        whole = run_audit(
            project,
            chosen,
            seats,
            pool,
            seed,
            accept_texts=accept and not name,
            accept_card=name if accept else None,
        )
    page, warnings = audit_page(whole)
    write_output(project, path, page.encode())
    shown = whole if name is None else whole.only(name)
    result = audit_json(shown, [*project.warnings, *warnings], [str(path)])
    summary = audit_summary if name is None else card_summary
    return Output(result, lambda: summary(shown), exit_code=1 if shown.problems or shown.error else 0)


def audit_path(project: "Project", mode: str | None) -> Path:
    from designkit.commands.playtest import report_path

    path = report_path(project, mode)
    return path.with_name(path.name.replace("playtest", "audit", 1))
