"""The tables `[rulings.NAME]`: what the prose of the rules left open, and how each point was settled."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from designkit.errors import DesignError
from designkit.project.model import Ruling
from designkit.project.modes import with_player_counts
from designkit.project.settings.parsing import key_place


def read_rulings(settings: Mapping[str, Any], path: Path) -> tuple[Ruling, ...]:
    rulings = tuple(_ruling(name, table, path) for name, table in settings.get("rulings", {}).items())
    tables = {("modes", name): own for name, own in settings.get("modes", {}).items()}
    for at, table in [((), settings), *tables.items()]:
        options = table.get("options", {})
        for ruling in (ruling for ruling in rulings if ruling.name in options):
            if remedy := ruling.fault(with_player_counts(options[ruling.name])):
                cause = f"The ruling '{ruling.name}' cannot be {options[ruling.name]!r:.60}."
                raise DesignError(cause, key_place(path, (*at, "options", ruling.name)), remedy)
    return rulings


def with_first_choices(settings: Mapping[str, Any], rulings: tuple[Ruling, ...]) -> dict[str, Any]:
    """The settings, with an option for each ruling that has choices."""
    first = {ruling.name: ruling.choices[0] for ruling in rulings if ruling.choices}
    return {**settings, "options": first | settings.get("options", {})}


def _ruling(name: str, table: Mapping[str, Any], path: Path) -> Ruling:
    question, answer = (" ".join(table.get(key, "").split()) for key in ("question", "answer"))
    choices = table.get("choices", ())
    if not question:
        cause, remedy = "has no question", 'Add a line such as question = "What if the deck runs out?"'
    elif bool(choices) == bool(answer):
        cause = "has both choices and an answer" if answer else "has neither choices nor an answer"
        remedy = 'Give choices = [1, 2] if the rules can play each, and otherwise answer = "…".'
    elif choices and not name.isidentifier():
        cause = "has a name that the rules cannot read"
        remedy = "Start it with a letter, and write _ in place of a space or a dash."
    else:
        return Ruling(name, question, answer, tuple(choices), choices if isinstance(choices, dict) else {})
    raise DesignError(f"The ruling '{name}' {cause}.", key_place(path, ("rulings", name)), remedy)
