"""Arguments in, messages out."""

import gc
import io
import sys
from typing import Annotated

import typer

import designkit
from designkit.errors import DesignError, UsageError

COMMANDS = ("building", "lists", "printing", "rulebooks", "playtests", "previewing")


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"designkit {designkit.__version__}")
        raise typer.Exit


def _app() -> typer.Typer:
    from importlib import import_module

    app = typer.Typer(no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)

    @app.callback()
    def root(
        version: Annotated[
            bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
        ] = False,
    ) -> None:
        """From one card list: print the deck, typeset the rulebook and playtest the game."""

    for name in COMMANDS:
        app.add_typer(import_module(f"designkit.cli.{name}").app)
    return app


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # a console that lacks a card's letters must not stop us
    gc.set_threshold(50_000)  # cards and games make many small objects, and few cycles
    try:
        _app()(prog_name="designkit")
    except DesignError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2 if isinstance(error, UsageError) else 1)
