"""Reading rules.py and the modules that it imports, without running them."""

import ast
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from importlib.util import decode_source
from pathlib import Path

from designkit.errors import DesignError, place
from designkit.kits.grammar import kit_rules
from designkit.project import Project
from designkit.project.kits import fitting_kit
from designkit.project.prose import own_prose


@dataclass(frozen=True)
class Script:
    place: str  # its file, as messages name it
    text: str
    imports: frozenset[str]  # names that may be modules; a relative one starts with dots
    words: frozenset[str]  # every attribute, keyword and string in it: among them, the columns that it reads
    bots: tuple[str, ...]
    is_package: bool = False


Rules = Mapping[str, Script]  # by module name: "rules", and the modules in its folder that it imports


def read_rules(project: Project) -> Rules:
    """Read the rules without running them."""
    if project.bare and project.settings_path:
        cause = "This is only one of the game's lists, so it cannot be played."
        raise DesignError(cause, place(project.lists[0].path), "Name the game's folder instead.")
    if project.rules_path is None and project.kit:
        return {"rules": read_script(kit_rules(project.kit))}
    if project.rules_path is None and project.unpacked:
        cause = f"Version {project.version} was kept without rules, so it can be printed but not played."
        remedy = f'`designkit version GAME --since "{project.version}"` shows what has changed since.'
        raise DesignError(cause, remedy=remedy)
    if project.rules_path is None:
        raise DesignError(
            f"{project.title} has no rules.py, so it can be printed but not played.",
            place(project.lists[0].path if project.bare else project.folder),
            _how_to_play(project),
        )
    folder = project.rules_path.parent
    rules = {"rules": read_script(project.rules_path)}
    waiting = ["rules"]
    while waiting:
        for name in _imported(importer := waiting.pop(), rules[importer]):
            if name not in rules and (path := _module_file(folder, name)):
                rules[name] = read_script(path)
                waiting.append(name)
    return _with_kit(rules, project.kit) if project.kit else rules


def _how_to_play(project: Project) -> str:
    if not project.bare and own_prose(project):
        return "`designkit brief` writes the one file that a friend or a coding assistant needs to write it."
    kit = fitting_kit(project.lists)
    if kit is None:
        return (
            "`designkit kits` lists ready-made rules. `designkit new NAME --from LIST` gives rules to change."
        )
    start = (
        f"run `designkit new NAME --kit {kit} --from LIST`"
        if project.bare
        else f'write kit = "{kit}" at the top of game.toml'
    )
    return f"Its cards suit the {kit} kit, which needs no Python: {start}."


def _with_kit(rules: Rules, kit: str) -> Rules:
    """Beside `kit`, rules.py may build on that kit, or hold bots alone."""
    own = rules["rules"]
    classes = [node for node in ast.parse(own.text).body if isinstance(node, ast.ClassDef) and node.bases]
    builds_on_it = any(name.startswith("designkit.kits") for each in rules.values() for name in each.imports)
    if builds_on_it and (classes or not own.bots):
        return rules
    if any("Game" in ast.unparse(base) for node in classes for base in node.bases):
        raise DesignError(
            f"game.toml names the {kit} kit, but this file holds other rules.",
            own.place,
            "To play the kit, delete or rename this file. To play these rules, delete `kit` in game.toml.",
        )
    return {**rules, "rules": read_script(kit_rules(kit)), "rules_bots": own}


def _imported(name: str, script: Script) -> Iterator[str]:
    """The full name of each module that a script may import, and of the packages above it."""
    package = name.split(".")[: None if script.is_package else -1]
    for imported in sorted(script.imports):
        parts = imported.lstrip(".").split(".")
        if level := len(imported) - len(imported.lstrip(".")):
            parts = package[: max(0, len(package) - level + 1)] + parts
        yield from (".".join(parts[:end]) for end in range(1, len(parts) + 1) if parts[end - 1] != "*")


def _module_file(folder: Path, name: str) -> Path | None:
    path = folder.joinpath(*name.split("."))
    return next((file for file in (path.with_suffix(".py"), path / "__init__.py") if file.is_file()), None)


def own_bots(project: Project) -> list[str]:
    return [name for script in read_rules(project).values() for name in script.bots]


def read_script(path: Path) -> Script:
    try:
        text = decode_source(path.read_bytes())
    except OSError as error:
        raise DesignError(f"The file cannot be read: {error.strerror}.", place(path), "Check it.") from None
    except (UnicodeError, SyntaxError):
        raise DesignError("The file is not in UTF-8.", place(path), "Save it again, as UTF-8.") from None
    return _parse_script(text, place(path), path.name == "__init__.py")


@lru_cache(maxsize=16)
def _parse_script(text: str, file: str, is_package: bool = False) -> Script:
    try:
        tree = ast.parse(text)
        compile(tree, file, "exec", dont_inherit=True)
    except (SyntaxError, ValueError) as error:
        line = getattr(error, "lineno", None)
        cause = f"Python cannot read this: {getattr(error, 'msg', error)}.{quote(text, line)}"
        raise DesignError(cause, place(file, line), "Mend this line, or the one before it.") from None
    nodes = list(ast.walk(tree))
    imports = {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
    for node in nodes:
        if isinstance(node, ast.ImportFrom):
            start = "." * node.level + (f"{node.module}." if node.module else "")
            imports |= {start + alias.name for alias in node.names}
    words = {getattr(node, field, None) for node in nodes for field in ("attr", "arg")}
    words |= {node.value for node in nodes if isinstance(node, ast.Constant)}
    bots = [node for node in tree.body if isinstance(node, ast.FunctionDef) and _is_bot(node)]
    for line in _random_calls(tree, bots):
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
        is_package,
    )


def _is_bot(function: ast.FunctionDef) -> bool:
    return any(ast.unparse(mark).rpartition(".")[2] == "bot" for mark in function.decorator_list)


def _random_calls(tree: ast.Module, bots: list[ast.FunctionDef]) -> Iterator[int]:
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
