"""The changes that findings suggest, in the terms of `--set` and `--count`."""

import ast
from collections.abc import Sequence

from designkit.analysis.summary import Playtest
from designkit.project import Change, Project, column_key, selector_for
from designkit.simulation.setup import GameSetup


def selector(project: Project, indexes: Sequence[int]) -> str:
    designs = [project.designs[index] for index in indexes]
    return selector_for(project, designs[0]) if len(designs) == 1 else f"name in {[d.name for d in designs]}"


def cost_change(playtest: Playtest, indexes: Sequence[int], *costs: float) -> Change:
    header = playtest.columns[playtest.project.designs[indexes[0]].list_id].cost or ""
    return cell_change(playtest.project, indexes, header, costs)


def cell_change(project: Project, indexes: Sequence[int], header: str, values: Sequence[float]) -> Change:
    return Change("cell", f"{selector(project, indexes)}.{column_key(header) or header}", tuple(values))


def fewer_copies(project: Project, index: int) -> Change:
    return Change("count", selector(project, [index]), (project.designs[index].count // 2,))


def number_options(setup: GameSetup) -> dict[str, float]:
    return {key: value for key, value in setup.options.items() if type(value) in (int, float)}


def options_about(setup: GameSetup, word: str) -> list[str]:
    """The game's numbers that bear on a choice: named after it, or read in an `if` that mentions it."""
    numbers = number_options(setup)
    parts = {part for part in column_key(word).split("_") if len(part) > 2}
    near = [key for key in numbers if parts & set(column_key(key).split("_"))]
    for script in setup.rules.values():
        branches = [node for node in ast.walk(ast.parse(script.text)) if isinstance(node, ast.If)]
        mentioning = [branch for branch in branches if _mentions(branch.test, word)]
        for branch in mentioning:
            inside = [node for statement in branch.body for node in ast.walk(statement)]
            near += [node.attr for node in inside if isinstance(node, ast.Attribute) and node.attr in numbers]
    return list(dict.fromkeys(near))


def _mentions(test: ast.expr, word: str) -> bool:
    return any(isinstance(node, ast.Constant) and node.value == word for node in ast.walk(test))


def option_steps(value: float, factors: Sequence[float]) -> tuple[float, ...]:
    """Other values for an option, whole where it is."""
    if isinstance(value, int):
        steps = [round((value or 1) * factor + (0.01 if factor > 1 else -0.01)) for factor in factors]
        return tuple(dict.fromkeys(step for step in steps if step != value))
    return tuple(float(f"{(value or 1) * factor:.2g}") for factor in factors)
