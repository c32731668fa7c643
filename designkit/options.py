"""The flags that several commands share, each declared once.

The command line, the keywords of the Python functions and `[print]` in game.toml follow from these.
A flag of one command alone is declared in that command's signature.
"""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, NamedTuple, TypedDict, get_args

DEFAULT_TRIALS = 60
DEFAULT_GAMES = 2000
DEFAULT_BOTS = "learner"


class Flag(NamedTuple):
    """Marks a parameter as part of the command line. Its type decides how the text is read."""

    help: str
    metavar: str | None = None
    default: object = None  # for a key of a group; a parameter has its own default
    short: str | None = None
    minimum: int | None = None
    hidden: bool = False


Progress = Callable[[str, int, int], None]  # what is being done, how much is done, and of how much
Tell = Callable[[str], None]  # gets a line of news while a command is at work
Repeated = str | Sequence[str] | None

GameName = Annotated[str | Path, Flag("A game's name or folder, or a card list.", "GAME")]
Deck = Annotated[str | None, Flag("Take only these cards for the deck.", "SELECTOR")]
Only = Annotated[str | Sequence[str], Flag("Only these cards. May be repeated.", "SELECTOR")]
Paper = Annotated[str | None, Flag("a4, letter, a3, a5, legal, tabloid or 200x300mm.")]
Numbers = Annotated[bool | None, Flag("Put 7/54 at the foot of each card.")]
Cutter = Annotated[
    str | None, Flag("Add files for a cutting machine: silhouette, silhouette-4 or outlines.", "MACHINE")
]
PdfPath = Annotated[str | Path | None, Flag("The PDF to write.", "FILE", short="-o")]
ReportPath = Annotated[str | Path | None, Flag("Where to write the report.", "FILE", short="-o")]
Given = Annotated[Repeated, Flag("A --set or --count that the unchanged game has too.", "CHANGE")]
Players = Annotated[int | None, Flag("By default 4, or the nearest allowed.", "N")]
Fresh = Annotated[bool, Flag("Train from nothing, and not from the game's last learner.", default=False)]
Seed = Annotated[int, Flag("The same seed plays the same games.", "N", default=0)]


class ReadingOptions(TypedDict, total=False):
    """For every command. Each is a field of `project.Reading`."""

    sheet: Annotated[str | None, Flag("Read only this sheet of a workbook.", "NAME")]
    header: Annotated[int | None, Flag("The row that names the columns; 0 for none.", "ROW")]
    columns: Annotated[str | None, Flag("Read only these columns.", "A:F")]
    name_column: Annotated[str | None, Flag("The column of names: a header, a letter or none.", "COLUMN")]
    count_column: Annotated[str | None, Flag("The column of counts: a header, a letter or none.", "COLUMN")]
    separator: Annotated[str | None, Flag("comma, semicolon, tab or pipe.", "MARK")]
    encoding: Annotated[str | None, Flag("Such as utf-8 or cp1250.", "NAME")]
    decimal: Annotated[str | None, Flag("comma or point.", "MARK")]
    keep_rows: Annotated[str | None, Flag("Rows that are cards, whatever they look like: 7,12..14.", "ROWS")]
    skip_rows: Annotated[str | None, Flag("Rows to leave out.", "ROWS")]
    allow_folder: Annotated[
        Sequence[str | Path] | None,
        Flag("Let cells and templates use files in this folder.", "FOLDER"),
    ]
    refresh: Annotated[bool, Flag("Fetch a Google Sheet again.", default=False)]
    look: Annotated[
        str | None, Flag("default, fantasy, sci-fi, party, full-art, playing-card or plain.", "NAME")
    ]
    role: Annotated[Repeated, Flag("What a column is on the card: cost=Mana, hide=Notes.", "ROLE=COLUMN")]


class CardOptions(ReadingOptions, total=False):
    """For `print`, `export` and `check`. Each is a key of `[print]` and a field of `PrintSettings`."""

    size: Annotated[str | None, Flag("Card size: poker, bridge, tarot, mini…, 63x88mm or 2.5x3.5in.")]
    lang: Annotated[str | None, Flag("Language: with es, the column text_es replaces text.")]


class PrintOptions(CardOptions, total=False):
    """For `print`. Each is a key of `[print]` and a field of `PrintSettings`."""

    paper: Paper
    layout: Annotated[
        str | None, Flag("fronts (the default), duplex, fold, manual (all fronts, then all backs) or backs.")
    ]
    flip: Annotated[str | None, Flag("The edge that the paper turns on: long or short.")]
    offset: Annotated[str | Sequence[float] | None, Flag("Move the backs right and down, in mm.", "X,Y")]
    orientation: Annotated[str | None, Flag("auto (the most cards), portrait or landscape.")]
    margin: Annotated[float | None, Flag("The least blank edge of the paper. Default: 5.", "MM")]
    bleed: Annotated[float | None, Flag("How far each card runs past its cut. Default: 0.", "MM")]
    gap: Annotated[float | None, Flag("Blank paper between cards. Default: 0.", "MM")]
    marks: Annotated[str | None, Flag("Cutting guides: crop, outline or none.")]
    overlap: Annotated[float | None, Flag("Of the parts of a large board. Default: 10.", "MM")]
    dice: Annotated[str | None, Flag("stickers (the default), or a net to fold.")]
    cutter: Cutter
    registration: Annotated[
        str | None,
        Flag("The inset, length and thickness of Silhouette's marks. Default: 10,8.9,1.", "MM,MM,MM"),
    ]
    leave_empty: Annotated[
        str | None, Flag("Print no card in these corners, by a cutter's marks: bottom-left.", "CORNERS")
    ]
    numbers: Numbers
    stamp: Annotated[bool | None, Flag("Put the version's name at the foot of each card.")]
    ink_saver: Annotated[bool | None, Flag("A light version of the cards.")]


class PlayOptions(ReadingOptions, total=False):
    """For every command that plays. A key that is also a field of `Plan` is passed on to it."""

    mode: Annotated[str | None, Flag("A mode of game.toml; by default its first.", "NAME")]
    bots: Annotated[
        str,
        Flag("learner, random, search, search:N or your own; learner,random mixes.", "NAMES", DEFAULT_BOTS),
    ]
    effort: Annotated[str, Flag("How long the learner trains: quick, normal or thorough.", "WORD", "normal")]
    train: Annotated[int | None, Flag("Games that the learner trains on, in place of --effort.", "N")]
    fresh: Fresh
    set: Annotated[Repeated, Flag('An option or a cell: target=12, "Otter.cost=3".', "KEY=VALUE")]
    count: Annotated[Repeated, Flag('A count: "Otter: 6", "Otter: +2".', "CHANGE")]
    patch: Annotated[Repeated, Flag("A named set of changes from game.toml.", "NAME")]
    jobs: Annotated[int | None, Flag("Processes to play in; by default one a core.", "N")]


class PlaytestOptions(PlayOptions, total=False):
    """For the commands that play many games: `playtest`, `compare` and `tune`."""

    games: Annotated[int | None, Flag("How many games to play; by default up to 2000.", "N")]
    seed: Seed
    cluster: Annotated[str | None, Flag("Play on this Dask scheduler's workers.", "ADDRESS")]


def as_list(given: Repeated) -> list[str]:
    """The values of a flag that may be repeated. From Python, one value needs no list."""
    return [given] if isinstance(given, str) else list(given or ())


def flag_name(keyword: str) -> str:
    """`ink_saver` is `--ink-saver`, and `from_` is `--from`."""
    return "--" + keyword.rstrip("_").replace("_", "-")


def reading_options(options: Mapping[str, Any]) -> dict[str, Any]:
    """Those of a command's options that say how to read the list."""
    return {key: value for key, value in options.items() if key in ReadingOptions.__annotations__}


def print_options(options: Mapping[str, Any]) -> dict[str, Any]:
    """Those of a command's options that override `[print]`."""
    return {key: value for key, value in options.items() if key in print_setting_types()}


def print_setting_types() -> dict[str, Any]:
    """The keys of `[print]`, with their Python types."""
    return {
        key: get_args(annotation)[0]
        for key, annotation in PrintOptions.__annotations__.items()
        if key not in ReadingOptions.__annotations__
    }
