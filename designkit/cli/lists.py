"""`new`, `cards`, `count` and `odds`."""

from typing import Annotated, Any

import typer

from designkit.cli.console import finish, progress_bar
from designkit.cli.reading import with_reading

app = typer.Typer()

Game = Annotated[str, typer.Argument(metavar="GAME", help="A game's name or folder, or a card list.")]
Json = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]
Only = Annotated[str | None, typer.Option(metavar="SELECTOR", help="Take only these cards for the deck.")]


@app.command()
@with_reading
def new(
    name: Annotated[str, typer.Argument(metavar="NAME", help="What the game is called.")],
    source: Annotated[
        str | None, typer.Option("--from", metavar="GAME", help="An example to copy, or your own card list.")
    ] = None,
    as_json: Json = False,
    *,
    reading: dict[str, Any],
) -> None:
    """Start a game that already prints and plays.

    \b
    Examples:
      designkit new my-game
      designkit new my-game --from my-list.xlsx
    """
    from designkit.commands import starting
    from designkit.reports.lists import new_summary

    result = starting.new(name, from_=source, **reading)
    finish(result, as_json, new_summary(result))


@app.command()
@with_reading
def cards(
    game: Game,
    by: Annotated[str | None, typer.Option(metavar="COLUMN", help="Show the deck's make-up as bars.")] = None,
    only: Only = None,
    as_json: Json = False,
    *,
    reading: dict[str, Any],
) -> None:
    """Show the card list as it was read.

    \b
    Examples:
      designkit cards my-list.xlsx
      designkit cards my-game --by value
    """
    from designkit.commands import lists
    from designkit.reports.lists import cards_summary

    result = lists.cards(game, by=by, only=only, **reading)
    finish(result, as_json, "" if as_json else cards_summary(result))


@app.command()
@with_reading
def count(
    game: Game,
    changes: Annotated[
        list[str], typer.Argument(metavar="CHANGE...", help='"SELECTOR: 6", ": +2" or ": -1".')
    ],
    build: Annotated[
        bool, typer.Option("--build", help="Then make cards, rulebook and playtest again.")
    ] = False,
    as_json: Json = False,
    *,
    reading: dict[str, Any],
) -> None:
    """Change how many copies cards have, in the list itself.

    \b
    Example:
      designkit count my-game "Owl: 6" "value > 5: -1"
    """
    from designkit.commands import lists
    from designkit.reports.lists import count_summary

    with progress_bar() as progress:
        result = lists.count(game, *changes, build=build, progress=progress, **reading)
    finish(result, as_json, count_summary(result))


@app.command()
@with_reading
def odds(
    game: Game,
    conditions: Annotated[
        list[str],
        typer.Argument(metavar="CONDITION...", help='A selector (at least one), "SELECTOR: 2" or ": 2..4".'),
    ],
    draw: Annotated[str, typer.Option(metavar="N", help="How many cards are drawn; 1..10 gives a table.")],
    only: Only = None,
    as_json: Json = False,
    *,
    reading: dict[str, Any],
) -> None:
    """Work out the exact chance of drawing a hand.

    \b
    Example:
      designkit odds my-game Owl "value > 5: 2.." --draw 5
    """
    from designkit.commands import lists
    from designkit.reports.lists import odds_summary

    result = lists.odds(game, *conditions, draw=draw, only=only, **reading)
    finish(result, as_json, odds_summary(result))
