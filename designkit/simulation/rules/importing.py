"""Running the rules from their text, since a worker on another machine does not have the files."""

import ast
import builtins
import sys
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from importlib.util import resolve_name
from itertools import count
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from designkit.engine import Game
from designkit.errors import DesignError, suggest
from designkit.simulation.rules.loading import Rules, Script

_loaded = count()


class RulesModules:
    """The modules of one game. They stay out of `sys.modules`, so two games may use the same names."""

    def __init__(self, rules: Rules, folder: Path) -> None:
        self.rules, self.folder = rules, folder
        self.modules: dict[str, ModuleType] = {}
        self._names = {name.rsplit(".", up)[0] for name in rules for up in range(name.count(".") + 1)}
        self._builtins = vars(builtins) | {"__import__": self._import}
        self.main = self._load("rules")

    def bots(self) -> dict[str, Callable[..., Any]]:
        """The functions marked `@bot`. Where two share a name, the one in rules.py wins."""
        modules = [*(self._load(name) for name, script in self.rules.items() if script.bots), self.main]
        found = (entry for module in modules for entry in vars(module).items())
        return {name: value for name, value in found if getattr(value, "is_bot", None) is True}

    @classmethod
    def tree(cls, script: Script) -> ast.Module:
        """A bare `except:` becomes `except Exception:`, so that it cannot keep a game from stopping."""
        tree = ast.parse(script.text)
        for node in ast.walk(tree):
            if isinstance(node, ast.ExceptHandler):
                node.type = node.type or ast.copy_location(ast.Name("Exception", ast.Load()), node)
                for caught in ast.walk(node.type):
                    if isinstance(caught, ast.Name) and caught.id == "BaseException":
                        caught.id = "Exception"
        return tree

    def _load(self, name: str) -> ModuleType:
        package, _, last = name.rpartition(".")
        parent = self._load(package) if package else None
        if name not in self.modules:
            self.modules[name] = module = ModuleType(f"designkit_{name}_{next(_loaded)}")
            if name in self.rules:  # else it is a folder with no __init__.py
                self._run(module, name, self.rules[name])
            if parent:
                setattr(parent, last, module)
        return self.modules[name]

    def _run(self, module: ModuleType, name: str, script: Script) -> None:
        path = self.folder.joinpath(*name.split("."))
        module.__dict__.update(
            __builtins__=self._builtins,
            __file__=str(path / "__init__.py" if script.is_package else path.with_suffix(".py")),
            __package__=name if script.is_package else name.rpartition(".")[0],
        )
        sys.modules[module.__name__] = module  # dataclasses look for their module there
        try:
            exec(_compiled(self.tree, script), module.__dict__)
        finally:
            del sys.modules[module.__name__]

    def _import(
        self,
        name: str,
        globals: Mapping[str, Any] | None = None,
        locals: Mapping[str, Any] | None = None,
        fromlist: Sequence[str] | None = (),
        level: int = 0,
    ) -> ModuleType:
        package = (globals or {}).get("__package__")
        full = resolve_name("." * level + name, package) if level and package else name
        if full not in self._names:
            if level or full.partition(".")[0] in self._names:
                raise ModuleNotFoundError(f"No module named '{full}'")
            return __import__(name, globals, locals, fromlist or (), level)
        module = self._load(full)
        for part in fromlist or ():
            if f"{full}.{part}" in self._names and not hasattr(module, part):
                self._load(f"{full}.{part}")
        return module if fromlist else self._load(full.partition(".")[0])


@lru_cache(maxsize=32)
def _compiled(tree: Callable[[Script], ast.Module], script: Script) -> CodeType:
    """Kept, since a worker loads the same rules again for each variant and each check."""
    return compile(tree(script), script.place, "exec", dont_inherit=True)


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
