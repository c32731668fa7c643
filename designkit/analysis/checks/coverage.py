"""The lines of the rules that no game reached, and the cards, endings and options on them."""

import ast
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import PurePath
from types import CodeType, FrameType
from typing import Any

from designkit.analysis.evidence import Unreached, UnreachedLines
from designkit.analysis.experiment import Experiment, looks
from designkit.analysis.metrics.records import GameRecord, GameRecords
from designkit.analysis.summary import Playtest
from designkit.engine import Match
from designkit.project import column_key
from designkit.simulation.runner import enter
from designkit.simulation.setup import GameSetup

# Following a game costs little beside a learner's playing it, and much beside random play.
FEWEST_GAMES, MOST_GAMES, DECISIONS = 200, 1000, 30_000
FIRST_LOOK = 64  # games, which are enough if they reach every line

Function = ast.FunctionDef | ast.AsyncFunctionDef
Lines = dict[str, set[int]]  # by file


def unreached(experiment: Experiment, playtest: Playtest) -> Unreached | None:
    """None for a kit, whose lines are not the designer's."""
    if playtest.project.rules_path is None:
        return None
    records = [record for _, record in sorted(playtest.tally[GameRecords].games.items())]
    rare = {record.ending: record for record in records}.values()
    missed: Lines = {}
    affordable = int(DECISIONS / max(1, playtest.decisions.per_game)) if playtest.policy else 0
    for part in looks(range(min(len(records), MOST_GAMES, max(FEWEST_GAMES, affordable))), FIRST_LOOK):
        games = [*(() if missed else rare), *records[part.start : part.stop]]
        lately, classes = experiment.pool.run(_missed_lines, playtest.setup, games)
        missed = {file: lines & missed.get(file, lines) for file, lines in lately.items()}
        if not (found := _unreached(playtest, missed, classes, part.stop)).lines:
            break
    return found


def _unreached(playtest: Playtest, missed: Lines, classes: Sequence[str], games: int) -> Unreached:
    setup = playtest.setup
    names = {design.name for design in setup.designs}
    lines, endings, run_words = [], [], set()
    for script, functions in _functions_in_play(setup, classes).items():
        source = next(each.text for each in setup.rules.values() if each.place == script).split("\n")
        for function in functions:
            blocks = list(_missed_blocks(function.body, missed[script]))
            skipped = {node for block in blocks for statement in block for node in ast.walk(statement)}
            run_words |= {_word(node) for node in ast.walk(function) if node not in skipped}
            endings += [reason for node in skipped if (reason := _ending(node))]
            for block in blocks:
                # An ending that came up only in a game which was not followed was still reached.
                if not any(_ending(node) in playtest.endings for s in block for node in ast.walk(s)):
                    first, last = block[0].lineno, block[-1].end_lineno or block[-1].lineno
                    file, cards = PurePath(script).name, _cards_for(function, block, names)
                    lines.append(UnreachedLines(file, first, last, source[first - 1].strip(), cards))
    written = {word for script in setup.rules.values() for word in script.words}
    settings = [key for key in setup.options if key in written and key not in run_words]
    return Unreached(games, sorted(lines), sorted(set(endings) - set(playtest.endings)), settings)


def _functions_in_play(setup: GameSetup, classes: Sequence[str]) -> dict[str, list[Function]]:
    """By file: the game's methods, and the functions that those mention. Not bots, nor other modes."""
    trees = {script.place: ast.parse(script.text) for script in setup.rules.values()}
    tops = [(file, node) for file, tree in trees.items() for node in tree.body]
    methods: dict[str, tuple[str, Function]] = {}
    for name in reversed(classes):
        for file, node in tops:
            if isinstance(node, ast.ClassDef) and node.name == name:
                methods |= {each.name: (file, each) for each in node.body if isinstance(each, Function)}
    others = {node.name: (file, node) for file, node in tops if isinstance(node, Function)}
    # A method that is mentioned may serve only bots or another mode. One that is not is found by its name.
    mentioned = {word for script in setup.rules.values() for word in script.words} - {
        "setup",
        "turn",
        "score",
    }
    chosen = [methods.pop(name) for name in list(methods) if name not in mentioned]
    for _, function in chosen:
        for word in sorted({_word(node) for node in _in_play(function)}):
            chosen += [table.pop(word) for table in (methods, others) if word in table]
    return {file: [function for own, function in chosen if own == file] for file in trees}


def _in_play(function: Function) -> Iterator[ast.AST]:
    """A decorator runs when the rules are loaded, though what it is given may run in play."""
    calls = [each for each in function.decorator_list if isinstance(each, ast.Call)]
    for part in (*function.body, *(given for call in calls for given in (*call.args, *call.keywords))):
        yield from ast.walk(part)


def _cards_for(function: Function, block: Sequence[ast.stmt], names: set[str]) -> tuple[str, ...]:
    """Those named by the innermost test round these lines that names any, or else by their decorators."""
    tests: list[ast.AST] = []
    for node in ast.walk(function):
        if isinstance(node, ast.If | ast.match_case | ast.For) and any(
            block[0] in ast.walk(s) for s in node.body
        ):
            tests.insert(0, next(ast.iter_child_nodes(node)) if not isinstance(node, ast.For) else node.iter)
    groups: list[Sequence[ast.AST]] = [*([test] for test in tests), function.decorator_list]
    for parts in groups:
        if found := [word for part in parts for node in ast.walk(part) if (word := _word(node)) in names]:
            return tuple(dict.fromkeys(found))
    return tuple(name for name in sorted(names) if function.name.endswith(column_key(name) or " "))


def _word(node: ast.AST) -> str:
    return str(getattr(node, "attr", None) or getattr(node, "id", None) or getattr(node, "value", ""))


def _ending(node: ast.AST) -> str | None:
    match node:
        case ast.Call(func=ast.Attribute(attr="end"), args=[ast.Constant(value=str(reason)), *_]):
            return reason
    return None


def _missed_blocks(body: list[ast.stmt], missed: set[int]) -> Iterator[list[ast.stmt]]:
    """Runs of statements that never ran. A lone `raise` is meant not to."""
    block: list[ast.stmt] = []
    for statement in body:
        if statement.lineno in missed and not isinstance(statement, ast.Raise | ast.Pass):
            block.append(statement)
            continue
        if block:
            yield block
        block = []
        for holder in (statement, *getattr(statement, "cases", ())):
            for part in ("body", "orelse", "finalbody"):
                yield from _missed_blocks(getattr(holder, part, []), missed)
    if block:
        yield block


def _missed_lines(setup: GameSetup, records: Sequence[GameRecord]) -> tuple[Lines, list[str]]:
    """Play the games again under a tracer. Also returns the game's class and its bases."""
    missed: Lines = {}
    for script in setup.rules.values():
        missed[script.place] = set(_lines(compile(script.text, script.place, "exec")))
    left: dict[CodeType, set[int]] = {}  # a function is no longer followed once all its lines have run

    def on_call(frame: FrameType, event: str, argument: Any) -> Any:
        code = frame.f_code
        if code.co_filename not in missed:
            return None
        if code not in left:
            own = {line for _, _, line in code.co_lines() if line}
            left[code] = own - {code.co_firstlineno} or own
        return on_line if left[code] else None

    def on_line(frame: FrameType, event: str, argument: Any) -> Any:
        left[frame.f_code].discard(frame.f_lineno)
        missed[frame.f_code.co_filename].discard(frame.f_lineno)
        return on_line

    with enter(setup) as runner:
        earlier = sys.gettrace()
        sys.settrace(on_call)
        try:
            for record in records:
                with suppress(Exception):  # a bot of the designer's may have changed the game as it played
                    Match(runner.spec, record.seed, [record.choose] * setup.players).play()
        finally:
            sys.settrace(earlier)
        return missed, [kind.__name__ for kind in runner.spec.rules.__mro__]


def _lines(code: CodeType) -> Iterator[int]:
    yield from (line for _, _, line in code.co_lines() if line)
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _lines(inner)
