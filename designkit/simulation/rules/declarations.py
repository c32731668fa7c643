"""The phrases and effects that a game's rules declare."""

import ast
import pickle
import re
from contextlib import redirect_stdout
from dataclasses import replace
from functools import lru_cache
from io import StringIO

from designkit.child_process import TooLarge, TooSlow, run_limited
from designkit.errors import DesignError, place
from designkit.kits.grammar import kit_phrases, kit_rules
from designkit.kits.phrases.patterns import literal_pattern
from designkit.kits.phrases.vocabulary import Phrase, phrases_of
from designkit.project import Mode, Project
from designkit.simulation.rules.data_files import find_data, working_folder
from designkit.simulation.rules.errors import rules_error
from designkit.simulation.rules.importing import RulesModules, game_class
from designkit.simulation.rules.loading import Rules, Script
from designkit.simulation.rules.watchdog import Stuck, Watchdog

_SECONDS, _MEMORY = 30, 2**36


def own_scripts(project: Project, rules: Rules) -> list[Script]:
    """All but the kit's rules, or an unchanged copy of them."""
    kit = kit_rules(project.kit).read_text(encoding="utf-8") if project.kit else None
    return [script for script in rules.values() if script.text != kit]


def may_declare(project: Project, rules: Rules) -> bool:
    """Whether the rules may know other text than their kit does."""
    scripts = own_scripts(project, rules)
    imports = {name for script in scripts for name in script.imports if name.startswith("designkit")}
    if not project.kit and any(name.startswith("designkit.kits") for name in imports):
        return True
    if imports & {"designkit", "designkit.*"}:
        return any(re.search(r"@[\w.]*\b(phrase|effect)\b", script.text) for script in scripts)
    return any(name.endswith((".phrase", ".effect")) for name in imports)


def written_phrases(project: Project, rules: Rules) -> tuple[Phrase, ...] | None:
    """Without running the rules. Beyond a kit's, that is only one class's effects, each spelt out."""
    kits = kit_phrases(project.kit) if project.kit else ()
    if not may_declare(project, rules):
        return kits
    nodes = list(ast.walk(ast.parse(rules["rules"].text)))
    classes = [node for node in nodes if isinstance(node, ast.ClassDef)]
    if not kits or len(rules) > 1 or len(classes) != 1:
        return None
    effects = [
        each
        for method in classes[0].body
        if isinstance(method, ast.FunctionDef)
        for decorator in reversed(method.decorator_list)
        if (each := _written_effect(decorator, method, rules["rules"].place))
    ]
    uses = sum(getattr(node, "id", getattr(node, "attr", "")) in ("effect", "phrase") for node in nodes)
    return (
        (*effects, *(replace(each, rank=each.rank + 1) for each in kits))
        if 0 < uses == len(effects)
        else None
    )


def _written_effect(decorator: ast.expr, method: ast.FunctionDef, file: str) -> Phrase | None:
    match decorator:
        case ast.Call(ast.Name("effect"), [ast.Constant(str(card)), ast.Constant(str(wording))], keywords):
            moment = next((key.value for key in keywords if key.arg in ("on", None)), ast.Constant(""))
            if isinstance(moment, ast.Constant) and isinstance(moment.value, str):
                takes = [each.arg for each in (*method.args.args[2:], *method.args.kwonlyargs)]
                made = literal_pattern(wording, [name for name in takes if f"{{{name}}}" in wording])
                where = place(file, decorator.lineno)
                return Phrase(
                    made, method.name, where, "card" in takes, card=card.strip(), moment=moment.value
                )
    return None


def declared_phrases(project: Project, mode: Mode, rules: Rules) -> tuple[Phrase, ...]:
    """Runs the rules' modules in a child process, where they can stop nothing else."""
    try:
        found = _from_child(pickle.dumps((rules, mode.rules, find_data(project, rules))))
    except (TooSlow, TooLarge, ValueError):
        remedy = "Look for an endless or very large step outside the methods of your game."
        raise DesignError("The rules never finished loading.", rules["rules"].place, remedy) from None
    phrases: tuple[Phrase, ...] | DesignError = pickle.loads(found)
    if isinstance(phrases, DesignError):
        raise phrases
    return phrases


@lru_cache(maxsize=4)
def _from_child(request: bytes) -> bytes:
    return run_limited(_import, request, seconds=_SECONDS, memory=_MEMORY)


def _import(request: bytes) -> bytes:
    rules, name, data = pickle.loads(request)
    watchdog = Watchdog({script.place: script.text for script in rules.values()})
    try:
        with working_folder(data), watchdog.watching(), redirect_stdout(StringIO()):
            main = RulesModules(rules, data.folder).main
        return pickle.dumps(phrases_of(game_class(main, name, rules["rules"].place)))
    except DesignError as error:
        return pickle.dumps(error)
    except (Exception, SystemExit, Stuck) as error:
        return pickle.dumps(rules_error(error, rules, watchdog))
