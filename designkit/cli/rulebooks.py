"""`rulebook`."""

from typing import Annotated, Any

import typer
from typer import Option

from designkit.cli.console import finish
from designkit.cli.lists import Game, Json
from designkit.cli.printing import Paper, Pdf
from designkit.cli.reading import with_reading

app = typer.Typer()


@app.command()
@with_reading
def rulebook(
    game: Game,
    *,
    booklet: Annotated[
        bool, Option("--booklet", help="Half-size pages, in order to fold and staple.")
    ] = False,
    lang: Annotated[str | None, Option(help="Language, such as es.")] = None,
    paper: Paper = None,
    output: Pdf = None,
    as_json: Json = False,
    reading: dict[str, Any],
) -> None:
    """Typeset the rulebook. If the game has a rules.py, this runs it.

    Example: designkit rulebook michu --lang es --booklet
    """
    from designkit.commands import rulebooks
    from designkit.reports.rulebooks import rulebook_summary

    result = rulebooks.rulebook(game, booklet=booklet, lang=lang, paper=paper, output=output, **reading)
    finish(result, as_json, rulebook_summary(result))
