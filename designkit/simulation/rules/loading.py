"""The designer's rules.py: read here, and run wherever games are played."""

import ast
import builtins
import sys
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache, partial
from importlib.util import decode_source
from itertools import count
from pathlib import Path
from types import ModuleType
from typing import Any

from designkit.engine import Game
from designkit.errors import DesignError, place, suggest
from designkit.project import Project

_loaded = count()


@dataclass(frozen=True)
class Script:
    place: str  # its file, as messages name it
    text: str
    imports: frozenset[str]
    words: frozenset[str]  # every attribute, keyword and string in it: among them, the columns that it reads
    bots: tuple[str, ...]


Rules = Mapping[str, Script]  # "rules", and the modules beside it that it imports


def read_rules(project: Project) -> Rules:
    """Read the rules without running them."""
    if project.rules_path is None:
        raise DesignError(
            f"{project.title} has no rules.py, so it can be printed but not played.",
            place(project.lists[0].path if project.bare else project.folder),
            "`designkit new NAME --from LIST` makes a game round a list, with rules to change.",
        )
    rules: dict[str, Script] = {}
    waiting = [("rules", project.rules_path)]
    while waiting:
        name, path = waiting.pop()
        if name not in rules and (path.is_file() or name == "rules"):
            rules[name] = _read_script(path)
            waiting += [(other, path.with_name(f"{other}.py")) for other in sorted(rules[name].imports)]
    return rules


def own_bots(project: Project) -> list[str]:
    return list(read_rules(project)["rules"].bots)


def _read_script(path: Path) -> Script:
    try:
        text = decode_source(path.read_bytes())
    except OSError as error:
        raise DesignError(f"The file cannot be read: {error.strerror}.", place(path), "Check it.") from None
    except (UnicodeError, SyntaxError):
        raise DesignError("The file is not in UTF-8.", place(path), "Save it again, as UTF-8.") from None
    return _parse_script(text, place(path))


@lru_cache(maxsize=16)
def _parse_script(text: str, file: str) -> Script:
    try:
        tree = ast.parse(text)
        compile(tree, file, "exec", dont_inherit=True)
    except (SyntaxError, ValueError) as error:
        line = getattr(error, "lineno", None)
        cause = f"Python cannot read this: {getattr(error, 'msg', error)}.{quote(text, line)}"
        raise DesignError(cause, place(file, line), "Mend this line, or the one before it.") from None
    nodes = list(ast.walk(tree))
    imports = {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
    imports |= {node.module or "" for node in nodes if isinstance(node, ast.ImportFrom)}
    words = {getattr(node, field, None) for node in nodes for field in ("attr", "arg")}
    words |= {node.value for node in nodes if isinstance(node, ast.Constant)}
    bots = [node for node in tree.body if isinstance(node, ast.FunctionDef) and _is_bot(node)]
    for line in _other_chance(tree, bots):
        raise DesignError(
            f"Python's own `random` would make games that cannot be repeated.{quote(text, line)}",
            place(file, line),
            "Use self.random instead (self.random.choice, self.random.randint), and self.shuffle(pile).",
        )
    return Script(
        file,
        text,
        frozenset(imports),
        frozenset(word for word in words if isinstance(word, str)),
        tuple(bot.name for bot in bots),
    )


def _is_bot(function: ast.FunctionDef) -> bool:
    return any(ast.unparse(mark).rpartition(".")[2] == "bot" for mark in function.decorator_list)


def _other_chance(tree: ast.Module, bots: list[ast.FunctionDef]) -> Iterator[int]:
    """Lines that call the `random` module. A bot may: it is seeded for each of its decisions."""
    modules, functions = set(), set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            modules |= {alias.asname or alias.name for alias in node.names if alias.name == "random"}
        elif isinstance(node, ast.ImportFrom) and node.module == "random":
            functions |= {alias.asname or alias.name for alias in node.names if alias.name != "Random"}
    for node in (node for top in tree.body if top not in bots for node in ast.walk(top)):
        match node:
            case ast.Call(func=ast.Attribute(value=ast.Name(id=name), attr=called)) if name in modules:
                if called != "Random" or not node.args:
                    yield node.lineno
            case ast.Call(func=ast.Name(id=name)) if name in functions:
                yield node.lineno


def quote(text: str, line: int | None) -> str:
    lines = text.split("\n")
    return f"\n    {lines[line - 1].strip()}" if line and line <= len(lines) else ""


def run_rules(rules: Rules) -> ModuleType:
    """Run the rules from their text, since a worker on another machine does not have the files."""
    modules: dict[str, ModuleType] = {}

    def run(name: str) -> ModuleType:
        if name not in modules:
            modules[name] = module = ModuleType(f"designkit_{name}_{next(_loaded)}")
            module.__dict__.update(__builtins__=own_builtins, __file__=rules[name].place)
            sys.modules[module.__name__] = module  # dataclasses look for their module there
            try:
                exec(compile(rules[name].text, rules[name].place, "exec", dont_inherit=True), module.__dict__)
            finally:
                del sys.modules[module.__name__]
        return modules[name]

    def import_beside(name: str, *rest: Any, **named: Any) -> ModuleType:
        return run(name) if name in rules else __import__(name, *rest, **named)

    # Standard output is kept for results.
    own_builtins = vars(builtins) | {"__import__": import_beside, "print": partial(print, file=sys.stderr)}
    return run("rules")


def game_class(module: ModuleType, name: str | None, where: str) -> type[Game]:
    classes = {
        key: value
        for key, value in vars(module).items()
        if isinstance(value, type) and issubclass(value, Game) and value is not Game
    }
    if name is not None:
        if name not in classes:
            cause = f"game.toml asks for the class '{name}', which is not here."
            raise DesignError(cause, where, suggest(name, classes) or f"Add `class {name}(Game):`.")
        return classes[name]
    finished = {cls for cls in classes.values() if not any(cls in o.__mro__[1:] for o in classes.values())}
    if not finished:
        remedy = "Begin with `from designkit import Game`, then `class MyGame(Game):`."
        raise DesignError("There is no game in this file.", where, remedy)
    if len(finished) > 1:
        cause = f"There are several games in this file: {', '.join(classes)}."
        remedy = f'Give each a mode in game.toml: [modes.first], with rules = "{next(iter(classes))}".'
        raise DesignError(cause, where, remedy)
    return finished.pop()


def bots_in(module: ModuleType) -> dict[str, Callable[..., Any]]:
    return {name: value for name, value in vars(module).items() if getattr(value, "is_bot", None) is True}
