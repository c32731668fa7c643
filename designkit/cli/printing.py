"""`print`, `export` and `check`."""

from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Option

from designkit.cli.console import finish, progress_bar
from designkit.cli.lists import Game, Json
from designkit.cli.reading import with_reading

app = typer.Typer()

Paper = Annotated[str | None, Option(help="a4, letter, a3, a5, legal, tabloid or 200x300mm.")]
# Text, since a Path would drop the slash that marks a new folder.
Pdf = Annotated[str | None, Option("--output", "-o", metavar="FILE", help="The PDF to write.")]
Size = Annotated[str | None, Option(help="Card size: poker, bridge, tarot, mini…, 63x88mm or 2.5x3.5in.")]
Lang = Annotated[str | None, Option(help="Language: with es, the column text_es replaces text.")]
Only = Annotated[list[str] | None, Option(metavar="SELECTOR", help="Only these cards. May be repeated.")]
Numbers = Annotated[bool | None, Option(help="Put 7/54 at the foot of each card.", show_default=False)]


def _mm(help: str) -> Any:
    return Option(metavar="MM", help=help)


@app.command("print")
@with_reading
def print_(
    game: Game,
    *,
    paper: Paper = None,
    layout: Annotated[
        str | None,
        Option(help="fronts (the default), duplex, fold, manual (all fronts, then all backs) or backs."),
    ] = None,
    flip: Annotated[str | None, Option(help="The edge that the paper turns on: long or short.")] = None,
    offset: Annotated[str | None, Option(metavar="X,Y", help="Move the backs right and down, in mm.")] = None,
    calibrate: Annotated[bool, Option("--calibrate", help="Make a page that measures --offset.")] = False,
    orientation: Annotated[str | None, Option(help="auto (the most cards), portrait or landscape.")] = None,
    size: Size = None,
    margin: Annotated[float | None, _mm("The least blank edge of the paper. Default: 5.")] = None,
    bleed: Annotated[float | None, _mm("How far each card runs past its cut. Default: 0.")] = None,
    gap: Annotated[float | None, _mm("Blank paper between cards. Default: 0.")] = None,
    marks: Annotated[str | None, Option(help="Cutting guides: crop, outline or none.")] = None,
    numbers: Numbers = None,
    ink_saver: Annotated[
        bool | None, Option(help="A light version of the cards.", show_default=False)
    ] = None,
    lang: Lang = None,
    only: Only = None,
    changed: Annotated[bool, Option("--changed", help="Only what differs from the last print.")] = False,
    output: Pdf = None,
    as_json: Json = False,
    reading: dict[str, Any],
) -> None:
    """Make sheets of cards to print and cut.

    \b
    Example:
      designkit print michu --layout duplex --paper letter
    """
    from designkit.commands import printing
    from designkit.reports.printing import print_summary

    with progress_bar() as progress:
        result = printing.print(
            game,
            paper=paper,
            layout=layout,
            flip=flip,
            offset=offset,
            orientation=orientation,
            size=size,
            margin=margin,
            bleed=bleed,
            gap=gap,
            marks=marks,
            numbers=numbers,
            ink_saver=ink_saver,
            lang=lang,
            only=only or (),
            changed=changed,
            calibrate=calibrate,
            output=output,
            progress=progress,
            **reading,
        )
    finish(result, as_json, print_summary(result))


@app.command()
@with_reading
def export(
    game: Game,
    *,
    to: Annotated[
        str, Option(help="png, tts (Tabletop Simulator), tgc (The Game Crafter) or mpc (MakePlayingCards).")
    ] = "png",
    size: Size = None,
    numbers: Numbers = None,
    ink_saver: Annotated[bool, Option("--ink-saver", help="A light version of the cards.")] = False,
    lang: Lang = None,
    only: Only = None,
    output: Annotated[Path | None, Option("--output", "-o", help="The folder to write in.")] = None,
    as_json: Json = False,
    reading: dict[str, Any],
) -> None:
    """Make images, or files for a print shop or a virtual table.

    \b
    Example:
      designkit export michu --to tts
    """
    from designkit.commands import printing
    from designkit.reports.printing import export_summary

    with progress_bar() as progress:
        result = printing.export(
            game,
            to=to,
            size=size,
            numbers=numbers,
            ink_saver=ink_saver,
            lang=lang,
            only=only or (),
            output=output,
            progress=progress,
            **reading,
        )
    # The summary names the folder; a line for each image would bury the warnings.
    finish(result if as_json else result | {"files": []}, as_json, export_summary(result))


@app.command()
@with_reading
def check(
    game: Game, *, size: Size = None, lang: Lang = None, as_json: Json = False, reading: dict[str, Any]
) -> None:
    """List every problem with the cards, before paper is wasted. Exits with 1 if there is one.

    \b
    Example:
      designkit check my-list.xlsx
    """
    from designkit.commands import printing
    from designkit.reports.printing import check_summary

    with progress_bar() as progress:
        result = printing.check(game, size=size, lang=lang, progress=progress, **reading)
    finish(result, as_json, check_summary(result))
    raise typer.Exit(1 if result["problems"] else 0)
