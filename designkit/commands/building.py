"""`build`: all that a game's files can make."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from designkit.commands import Progress, Result
from designkit.commands.request import Request
from designkit.errors import DesignError, UsageError, place
from designkit.printing import PrintSettings, paper_name, read_print_settings, sheets_name, sheets_pdf
from designkit.project import (
    Mode,
    Project,
    Reading,
    find_games,
    language_suffix,
    load,
    output_folder,
    reading_notes,
    write_all,
)
from designkit.rulebooks import Edition, make_rulebook
from designkit.rulebooks.handout import Sheets, handout_pdf


class Unbuilt(DesignError):
    """The faults of the games that failed, as one. `result` is that of the others."""

    result: Result

    @classmethod
    def of(cls, failures: Mapping[str, DesignError], result: Result) -> "Unbuilt":
        first, *others = failures.values()
        lines = [first.remedy, *(f"Also: {error}" for error in others)]
        if built := [place(made["folder"]) for made in result["games"]]:
            lines.append(f"Not built: {', '.join(failures)}. Built: {', '.join(built)}.")
        error = cls(first.cause, first.place, "\n".join(filter(None, lines)))
        error.result = result
        return error


def build(
    *game: str | Path,
    paper: str | None = None,
    lang: str | None = None,
    players: int | None = None,
    games: int | None = None,
    bots: str | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    progress: Progress | None = None,
    **reading: Any,
) -> Result:
    """Make the cards, rulebook, print-and-play file and playtest reports of these games, or of every game.

    A game's files are replaced only once all of them are made. A game that fails does not stop the others.
    """
    given = {"players": players, "games": games, "bots": bots, "seed": seed, "jobs": jobs}
    flags = {name: value for name, value in given.items() if value is not None}
    result: Result = {"games": [], "files": [], "notes": [], "warnings": []}
    failures: dict[str, DesignError] = {}
    folders: dict[Path, Project] = {}
    for name in dict.fromkeys(game or find_games()):
        try:
            project = load(name, Reading(**reading))
            if project.rules_path and (overrides := [key for key in reading if key != "refresh"]):
                cause = (
                    f"The playtest of {project.title} reads the list as game.toml says, and would disagree."
                )
                raise UsageError(cause, f"--{overrides[0].replace('_', '-')}", "Set it in game.toml instead.")
            if (other := folders.setdefault(output_folder(project), project)) is not project:
                if other.files == project.files:
                    continue
                cause = f"Another of these games is written to {place(output_folder(project))} too."
                raise DesignError(cause, str(name), "Rename one, or build them from different folders.")
            setup = read_print_settings(project, paper=paper, lang=lang)
            languages = [lang] if lang else [*project.languages, *filter(None, [setup.lang])]
            made = _build_game(name, project, setup, list(dict.fromkeys(languages)), flags, progress)
        except UsageError:
            raise
        except DesignError as error:
            failures[str(name)] = error
            continue
        for key in ("files", "notes", "warnings"):
            result[key] += dict.fromkeys(made.pop(key))
        result["games"].append(made)
    if failures:
        raise Unbuilt.of(failures, result)
    return result


def _build_game(
    game: str | Path,
    project: Project,
    setup: PrintSettings,
    languages: list[str],
    flags: Mapping[str, Any],
    progress: Progress | None,
) -> Result:
    def stages(what: str) -> Progress | None:
        return progress and (
            lambda stage, done, total: progress(f"{what}: {stage[:1].lower()}{stage[1:]}", done, total)
        )

    made: Result = {
        "name": project.name,
        "title": project.title,
        "folder": str(output_folder(project)),
        "editions": [],
        "playtests": [],
        "notes": reading_notes(project),
        "warnings": list(project.warnings),
    }
    files: dict[str, bytes] = {}
    for done, lang in enumerate(languages):
        if tell := stages(project.title):
            tell("Making cards and rulebook", done, len(languages))
        with Request(game).offering_replay():
            files |= _printed_matter(project, replace(setup, lang=lang), made)

    if project.rules_path:
        for mode in project.modes:
            label = f"{project.title}, {mode.name}" if len(project.modes) > 1 else project.title
            files |= _report(game, project, mode, flags, stages(label), made)
    else:
        made["notes"].append(f"{project.title} has no rules.py, so there is no playtest.")
    made["files"] = list(map(str, write_all({output_folder(project) / name: files[name] for name in files})))
    return made


def _printed_matter(project: Project, setup: PrintSettings, made: Result) -> dict[str, bytes]:
    """The three PDFs of one language, by name."""
    cards = sheets_pdf(project, setup)
    backed = (
        cards if setup.layout in ("duplex", "fold") else sheets_pdf(project, replace(setup, layout="duplex"))
    )
    edition = Edition(project, setup.lang)
    book = make_rulebook(edition, setup.paper)
    sheets = Sheets(backed.pdf, backed.layout, setup.flip, backed.revision, paper_name(setup.paper))
    handout = handout_pdf(edition, setup.paper, book.pdf, sheets)
    made["editions"].append(
        {"lang": edition.lang, "cards": cards.cards, "sheets": cards.sheets, "rulebook_pages": book.pages}
    )
    made["notes"] += cards.notes
    made["warnings"] += [*cards.warnings, *backed.warnings, *edition.warnings]
    suffix = language_suffix(project, setup.lang)
    return {
        sheets_name(project, setup.lang): cards.pdf,
        f"rulebook{suffix}.pdf": book.pdf,
        f"print-and-play{suffix}.pdf": handout,
    }


def _report(
    game: str | Path,
    project: Project,
    mode: Mode,
    flags: Mapping[str, Any],
    progress: Progress | None,
    made: Result,
) -> dict[str, bytes]:
    """The playtest report of one mode, by name."""
    from designkit.commands.playtests import playtest, report_path

    path = report_path(project, mode.name)
    with TemporaryDirectory() as scratch:
        draft = Path(scratch, path.name)
        figures = playtest(game, mode=mode.name or None, output=draft, progress=progress, **flags)
        # Alone, a playtest keeps the games that it had played; a build is all or nothing.
        if figures.get("interrupted"):
            raise KeyboardInterrupt
        made["warnings"] += figures["warnings"]
        made["playtests"].append(figures | {"mode": mode.name, "files": [str(path)]})
        return {path.name: draft.read_bytes()}
