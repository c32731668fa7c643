"""Arguments in, messages out. The commands and their flags are declared in `commands` and `options`."""

import atexit
import gc
import os
import sys
from typing import Annotated

import typer

import designkit
from designkit.cli.arguments import add_command
from designkit.cli.console import say, set_encodings
from designkit.errors import DesignError, UsageError
from designkit.shell import unescape


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"designkit {designkit.__version__}")
        raise typer.Exit


def _app() -> typer.Typer:
    app = typer.Typer(no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)

    @app.callback()
    def root(
        version: Annotated[
            bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
        ] = False,
    ) -> None:
        """From one card list: print the deck, typeset the rulebook and playtest the game."""

    # For a quick start, only the command that is named gets its flags. Shell completion needs them all.
    functions = {function.removeprefix("list_"): function for function in designkit._COMMANDS}
    named = [name for name in sys.argv[1:2] if name in functions]
    for name in named or functions:
        with_flags = name in sys.argv or "_DESIGNKIT_COMPLETE" in os.environ
        add_command(app, name, getattr(designkit, functions[name]).command, with_flags)
    return app


def main() -> None:
    set_encodings()
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # numpy's own threads only take turns from the workers
    gc.set_threshold(50_000)  # cards and games make many small objects, and few cycles
    atexit.register(gc.freeze)  # or Python spends a sixth of a short command collecting garbage as it exits
    try:
        # Given its arguments, Typer leaves alone the ~, * and %NAME% that it would expand on Windows.
        _app()(list(map(unescape, sys.argv[1:])), prog_name="designkit")
    except DesignError as error:
        say(f"Error: {error}")
        sys.exit(2 if isinstance(error, UsageError) else 1)
