from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import IO, TYPE_CHECKING, Annotated, Any, Unpack

from designkit.commands.playtest import playtest, report_path
from designkit.commands.shared.declaration import Output, command
from designkit.errors import DesignError, UsageError, place
from designkit.options import Flag, Fresh, Paper, Progress, ReadingOptions, Tell, reading_options
from designkit.results import BuildResult, BuiltGame, Messages

if TYPE_CHECKING:
    from designkit.graphics.display_list import Page
    from designkit.printing.settings import PrintSettings
    from designkit.printing.sheets.document import Printout
    from designkit.project import Project
    from designkit.project.storage.atomic import Content
    from designkit.rulebooks import Edition


class BuildOptions(ReadingOptions, total=False):
    """Those that are given are passed on to `playtest`."""

    players: Annotated[int | None, Flag("Players in the playtest. Default: 4, or the nearest.", "N")]
    games: Annotated[int | None, Flag("Games in each playtest. Default: up to 2000.", "N", minimum=1)]
    bots: Annotated[str | None, Flag("Who plays: learner (the default), random or search.", "NAMES")]
    effort: Annotated[str, Flag("How long the learner trains: quick, normal or thorough.", "WORD", "quick")]
    fresh: Fresh
    seed: Annotated[int | None, Flag("Another seed plays other games. Default: 0.", "N")]
    jobs: Annotated[int | None, Flag("Processes to play in. Default: one a core.", "N", minimum=1)]


class BuildError(DesignError):
    """The errors of the games that failed, as one. `result` is that of the others."""

    result: BuildResult

    @classmethod
    def of(cls, failures: Mapping[str, DesignError], result: BuildResult) -> "BuildError":
        first, *others = failures.values()
        lines = [first.remedy, *(f"Also: {error}" for error in others)]
        if built := [place(made["folder"]) for made in result["games"]]:
            lines.append(f"Not built: {', '.join(failures)}. Built: {', '.join(built)}.")
        error = cls(first.cause, first.place, "\n".join(filter(None, lines)))
        error.result = result
        return error


@command("build michu --paper letter")
def build(
    *game: Annotated[str | Path, Flag("Names, folders or card lists. Default: every game.", "[GAME]...")],
    paper: Paper = None,
    lang: Annotated[str | None, Flag("Only this language. Default: all of the game's.")] = None,
    progress: Progress | None = None,
    tell: Tell | None = None,
    **options: Unpack[BuildOptions],
) -> Output[BuildResult]:
    """Make cards, rulebook, print-and-play file and playtest report. This runs the game's rules.py.

    A game's files are replaced only once all of them are made. A game that fails does not stop the others.
    """
    from designkit.commands.shared.lists import load_game, reading_messages
    from designkit.printing.settings import read_print_settings
    from designkit.project import find_games
    from designkit.reports.rulebooks import build_summary
    from designkit.simulation.pool import one_pool

    # The list is fetched once, here, and not again for each playtest.
    flags = {name: value for name, value in options.items() if value is not None and name != "refresh"}
    result: BuildResult = {"games": [], "files": [], "notes": [], "warnings": []}
    failures: dict[str, DesignError] = {}
    seen: set[tuple[object, ...]] = set()
    for name in dict.fromkeys(game or find_games()):
        try:
            project = load_game(name, options)
            if (identity := (project.name, *project.files)) in seen:
                continue
            seen.add(identity)
            setup = read_print_settings(project, paper=paper, lang=lang)
            languages = [lang] if lang else [*project.languages, *filter(None, [setup.lang])]
            setups = [replace(setup, lang=each) for each in dict.fromkeys(languages)]
            messages = reading_messages(project)
            with one_pool(options["jobs"]):
                result["games"].append(_build_game(name, project, setups, flags, progress, tell, messages))
        except UsageError:
            raise
        except DesignError as error:
            failures[str(name)] = error
            continue
        for key in ("files", "notes", "warnings"):
            result[key] += dict.fromkeys(messages[key])
    failure = BuildError.of(failures, result) if failures else None
    return Output(result, lambda: build_summary(result), failure=failure)


def _build_game(
    game: str | Path,
    project: "Project",
    setups: list["PrintSettings"],
    flags: Mapping[str, Any],
    progress: Progress | None,
    tell: Tell | None,
    messages: Messages,
) -> BuiltGame:
    from tempfile import TemporaryDirectory

    from designkit.commands.shared.request import Request
    from designkit.project import output_folder, write_outputs

    def stages(what: str) -> Progress | None:
        return progress and (
            lambda stage, done, total: progress(f"{what}: {stage[:1].lower()}{stage[1:]}", done, total)
        )

    def news(what: str) -> Tell | None:
        return tell and (lambda line: tell(f"{what}: {line}"))

    folder = output_folder(project)
    made = BuiltGame(name=project.name, title=project.title, folder=str(folder), editions=[], playtests=[])
    files: dict[str, Content] = {}
    for done, setup in enumerate(setups):
        if report := stages(project.title):
            report("Making cards and rulebook", done, len(setups))
        with Request.of(game, reading_options(flags)).offering_replay():
            files |= _pdfs(project, setup, made, messages)

    if not project.has_rules:
        messages["notes"].append(f"{project.title} has no rules.py, so there is no playtest.")
    for mode in project.modes if project.has_rules else ():
        label = f"{project.title}, {mode.name}" if len(project.modes) > 1 else project.title
        path = report_path(project, mode.name)
        with TemporaryDirectory() as scratch:
            draft = Path(scratch, path.name)
            figures = playtest(
                game, mode=mode.name or None, output=draft, progress=stages(label), tell=news(label), **flags
            )
            files[path.name] = draft.read_bytes()
        # Alone, a playtest keeps the games that it had played; a build is all or nothing.
        if figures.get("interrupted"):
            raise KeyboardInterrupt
        messages["warnings"] += figures["warnings"]
        made["playtests"].append({**figures, "mode": mode.name, "files": [str(path)]})
    messages["files"] += map(str, write_outputs(project, folder, files.items()))
    return made


def _pdfs(
    project: "Project", setup: "PrintSettings", made: BuiltGame, messages: Messages
) -> "dict[str, Content]":
    """The PDFs of one language, by name. A game with components or a [box] table gets a box."""
    from designkit.commands.shared.lists import piece_counts
    from designkit.printing.box.sheets import box_options, make_box
    from designkit.printing.sheets.document import sheets_name, sheets_pdf
    from designkit.project import language_suffix
    from designkit.rulebooks import Edition, make_rulebook

    cards = sheets_pdf(project, setup)
    edition = Edition(project, setup.lang)
    book = make_rulebook(edition, setup.paper)
    handout, warnings = print_and_play(edition, setup, book.printed, cards)
    made["editions"].append(
        {
            "lang": edition.lang,
            **piece_counts(cards.kinds.elements()),
            "sheets": cards.sheets,
            "rulebook_pages": book.pages,
        }
    )
    messages["notes"] += cards.notes
    messages["warnings"] += [*cards.warnings, *warnings, *edition.warnings]
    suffix = language_suffix(project, setup.lang)
    files: dict[str, Content] = {
        sheets_name(project, setup.lang): cards.write,
        **dict(cards.cut_files(f"cards{suffix}")),
        f"rulebook{suffix}.pdf": book.pdf,
        f"print-and-play{suffix}.pdf": handout,
    }
    if project.box is not None or (cards.kinds["card"] and len(cards.kinds) > 1):
        box = make_box(project, setup, box_options(project)).printout
        messages["notes"] += box.notes
        messages["warnings"] += box.warnings
        files |= {f"box{suffix}.pdf": box.write, **dict(box.cut_files(f"box{suffix}"))}
    return files


def print_and_play(
    edition: "Edition", setup: "PrintSettings", rules: Sequence["Page"], cards: "Printout"
) -> tuple[Callable[[IO[bytes]], None], Sequence[str]]:
    """A function that writes it, and warnings. `cards` are the sheets that were made for `setup`."""
    from designkit.printing.settings import paper_name
    from designkit.printing.sheets.document import sheets_pdf
    from designkit.rulebooks.handout import Sheets, make_handout

    # Playtesters cut by hand, and want backs.
    by_hand = replace(setup, layout="fold" if setup.layout == "fold" else "duplex", cutter="none")
    backed = cards if by_hand == setup else sheets_pdf(edition.project, by_hand)
    sheets = Sheets(
        backed.printed, backed.layout, setup.flip, backed.revision, paper_name(setup.paper), backed.methods
    )
    return make_handout(edition, setup.paper, rules, sheets), backed.warnings
