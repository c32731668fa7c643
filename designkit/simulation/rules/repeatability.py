"""The check that a game repeats from its seed, and the search for the cause when it does not."""

import ast
import re
from collections import deque
from collections.abc import Iterator
from types import FunctionType, ModuleType
from typing import Any, NamedTuple

from designkit.engine import GameSpec, Match, Player, choose_at_random, design_index, match_of
from designkit.engine.match import points
from designkit.engine.side_by_side import ask, current_spec, side_by_side
from designkit.engine.sight import cards_in
from designkit.errors import DesignError
from designkit.simulation.rules.importing import RulesModules
from designkit.simulation.rules.loading import quote

MOST_GAMES = 20
GAMES_AT_ONCE = 3
ENOUGH_DECISIONS = 2000
OTHER_CHANCE = re.compile(
    r"^\s*from\s+(numpy\.random|random|secrets|uuid)\s+import|^\s*from\s+numpy\s+import.*\brandom\b"
    r"|\b(np|numpy)\.random\b|\b(secrets|uuid)\.|\burandom\(|Random\(|\btime(_ns)?\(\)|\.now\("
    r"|\.seed\(\)|(?<![.\w])random\.\w+"
)


class Trace(NamedTuple):
    """All that must be the same each time that a game is played."""

    decisions: list[Any]
    result: Any


def trace_game(spec: GameSpec, seed: int) -> Trace:
    """Play at random. An error is only a result here: a command reports it if its own games meet it."""
    decisions: list[Any] = []

    def choose(player: Player, question: str, options: list[Any], about: Any) -> int:
        ask(match_of(player), list, None)  # among games side by side, the others move now
        index = choose_at_random(player, question, options, about)
        decisions.append((player.seat, len(options), [*map(design_index, cards_in(options[index]))]))
        return index

    try:
        match = Match(spec, seed, [choose] * spec.players).play()
    except RecursionError:  # how far it gets depends on the caller
        return Trace([], "recursion")
    except (Exception, SystemExit) as error:
        return Trace(decisions, type(error).__name__)
    winners = [player.seat for player in match.winners]
    sides = [player.side if isinstance(player.side, str | int) else None for player in match.players]
    scores = [*map(points, match.scores)]
    return Trace(decisions, (match.turns, match.reason, winners, sides, scores, match.tracked))


def plays_side_by_side(spec: GameSpec, modules: RulesModules) -> bool:
    """Whether games leave the rules' variables alone, and go the same when they take turns to move."""
    before = variables(modules)
    alone = [trace_game(spec.copy(), seed) for seed in range(GAMES_AT_ONCE)]
    together: dict[int, Trace] = {}

    def play(seed: int) -> None:
        together[seed] = trace_game(current_spec(spec), seed)

    if variables(modules) == before:
        side_by_side(play, range(GAMES_AT_ONCE), [spec.copy() for _ in alone])
    return together == dict(enumerate(alone))


def enough(traces: list[Trace]) -> bool:
    """An even number, or state that flips with each game would be the same in reverse order."""
    decisions = sum(len(trace.decisions) for trace in traces)
    return len(traces) % 2 == 0 and (len(traces) >= MOST_GAMES or decisions >= ENOUGH_DECISIONS)


def variables(modules: RulesModules) -> dict[tuple[str, str], Any]:
    """What each variable of a module or class, and each default argument, holds: by module and name."""
    found = {}
    for name, module in modules.modules.items():
        for label, value in _variables_in(module, module.__name__, ""):
            found[name, label] = _contents(value, 4)
    return found


def _variables_in(holder: Any, module: str, prefix: str) -> Iterator[tuple[str, Any]]:
    for name, value in list(vars(holder).items()):
        if isinstance(value, FunctionType):
            if value.__module__ == module:
                yield prefix + name, (value.__defaults__, value.__kwdefaults__, vars(value))
        elif isinstance(value, type):
            if value.__module__ == module and not prefix:
                yield from _variables_in(value, module, f"{name}.")
        elif not name.startswith("__") and not isinstance(value, ModuleType):
            yield prefix + name, value


def _contents(value: Any, depth: int) -> Any:
    if value is None or isinstance(value, str | int | float):
        return value
    if depth and isinstance(value, dict):
        return _contents(list(value.items()), depth)
    if depth and isinstance(value, list | tuple | set | deque):
        return [_contents(part, depth - 1) for part in value]
    if depth and hasattr(value, "__dict__"):
        return _contents(vars(value), depth - 1)
    return repr(value) if type(value).__module__ in ("itertools", "numpy") else id(value)


def not_repeatable(modules: RulesModules, states: list[dict[tuple[str, str], Any]]) -> DesignError:
    """`states` are what `variables` gave between games."""
    problem = "The same game went differently when it was played twice, so no figure about it would be true."
    changed = [key for state in states[1:] for key in state if state[key] != states[0].get(key)]
    for module, name in changed:
        if script := modules.rules.get(module):
            line = _first_line(script.text, name.rpartition(".")[2])
            cause = f"The likely cause is `{name}`, which keeps its state from one game to the next."
            remedy = "Keep it on the game instead, and give it its first value in `setup`: self.NAME = ..."
            where = f"{script.place}, line {line}" if line else script.place
            return DesignError(f"{problem}\n{cause}{quote(script.text, line)}", where, remedy)
    for script in modules.rules.values():
        for line, text in enumerate(script.text.split("\n"), 1):
            if OTHER_CHANCE.search(text.partition("#")[0]):
                cause = "The likely cause is chance that does not come from self.random."
                remedy = "Use self.random (self.random.choice, self.random.randint), and self.shuffle(pile)."
                where = f"{script.place}, line {line}"
                return DesignError(f"{problem}\n{cause}{quote(script.text, line)}", where, remedy)
    remedy = (
        "Look for state that is kept outside the game, for chance that does not come from self.random, "
        "and for a set of your own objects, whose order changes: use a list."
    )
    return DesignError(problem, modules.rules["rules"].place, remedy)


def _first_line(text: str, name: str) -> int | None:
    """The first line that assigns or defines this name."""
    lines = [
        node.lineno
        for node in ast.walk(ast.parse(text))
        if (isinstance(node, ast.FunctionDef) and node.name == name)
        or (isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store) and node.id == name)
        or (isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store) and node.attr == name)
    ]
    return min(lines, default=None)
