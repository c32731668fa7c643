"""Turning whatever went wrong in the rules into a message about the designer's own line."""

import ast
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from traceback import walk_tb
from types import SimpleNamespace

from designkit.engine import Card
from designkit.errors import DesignError, suggest
from designkit.simulation.logs.game_log import GameLog
from designkit.simulation.rules.loading import Rules, quote
from designkit.simulation.rules.watchdog import PATIENCE, Stuck, Watchdog


class RulesError(DesignError):
    """A fault in the rules, with the game that led to it."""

    log: GameLog | None = None
    game = 0
    purpose = ""  # what the game was played for
    flags: tuple[str, ...] = ()  # those of `replay` that differ from the command's own
    other_game: str | None = None  # in a comparison, the one whose rules failed


@contextmanager
def replayed_by(*flags: str, other_game: str | None = None) -> Iterator[None]:
    """Note the flags that `replay` needs to repeat a game that fails in here."""
    try:
        yield
    except RulesError as error:
        error.flags = (*flags, *error.flags)
        error.other_game = error.other_game or other_game
        raise


def rules_error(
    error: BaseException, rules: Rules, watchdog: Watchdog, moves: Sequence[str] = (), cell: str | None = None
) -> RulesError:
    """`cell` describes a cell of text that the rules used as a number."""
    texts = watchdog.files
    line: int | None
    if isinstance(error, Stuck):
        file, line = watchdog.file, _loop_line(texts[watchdog.file], watchdog.lines)
        cause = f"This loop seems to run for ever: it was stopped after {PATIENCE} seconds within one turn."
        remedy = "Make sure that it can always end, also when a pile is empty."
    else:
        frames = [(f.f_code.co_filename, number) for f, number in walk_tb(error.__traceback__)]
        file, line = next((at for at in reversed(frames) if at[0] in texts), (rules["rules"].place, None))
        cause, remedy = _explain(error)
        if cell:
            cause = f"{cell}\n{cause}"
            remedy = "Put a number in that cell, or let the rules test for this text before they use it."
        if "is not callable" in cause and ".move(" in quote(texts[file], line):
            remedy = "A column called Move hides card.move(pile). Use pile.give(card, other) in its place."
    cause += quote(texts[file], line)
    if moves:
        cause += "\nThe last moves:" + "".join(f"\n    {move}" for move in moves)
    return RulesError(cause, f"{file}, line {line}" if line else file, remedy)


def _explain(error: BaseException) -> tuple[str, str]:
    if isinstance(error, AttributeError) and error.name:
        known = [name for name in dir(error.obj) if not name.startswith("_")]
        if error.name == "_state":
            cause = f"A pile holds cards, and {error.obj!r:.60} is not a card."
            return cause, "To add several cards, use pile.extend(cards). Keep other things in a plain list."
        if isinstance(error.obj, SimpleNamespace):
            remedy = f"{suggest(error.name, known)} Options are set under [options] in game.toml."
            return f"There is no option '{error.name}'.", remedy.strip()
        if isinstance(error.obj, Card):
            return f"The card {error.obj} has no column or state '{error.name}'.", suggest(error.name, known)
    if isinstance(error, TypeError) and "NoneType" in str(error):
        return f"TypeError: {error}", "A blank cell is None, and so is the top of an empty pile."
    if isinstance(error, EOFError):
        return "The rules called input(), but nobody is at the keyboard.", "Ask with player.choose instead."
    if isinstance(error, SystemExit):
        return "The rules called exit().", 'End a game with self.end("a reason").'
    return f"{type(error).__name__}: {error}", ""


def _loop_line(text: str, lines: set[int]) -> int:
    """The innermost loop round all of these lines; a `while` is likelier to be endless than a `for`."""
    loops = [
        (isinstance(node, ast.While), node.lineno)
        for node in ast.walk(ast.parse(text))
        if isinstance(node, ast.While | ast.For)
        and node.lineno <= min(lines) <= max(lines) <= (node.end_lineno or 0)
    ]
    return max(loops)[1] if loops else min(lines)
