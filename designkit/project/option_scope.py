"""What an option means and takes, and which modes and numbers of players a change to it reaches."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from designkit.errors import UsageError
from designkit.project.changes.in_memory import Change, apply_changes, modes_with, option_target
from designkit.project.kits import kit_spec
from designkit.project.model import Mode, Project, by_players
from designkit.project.settings.parsing import key_comment


class OptionInfo(NamedTuple):
    help: str  # the kit's, or the comment on its line in game.toml
    choices: tuple[Any, ...]  # empty if it is not one of a few


def describe_option(project: Project, key: str, mode: str | None = None) -> OptionInfo:
    found = modes_with(project, key, mode)[0]
    if ruling := project.ruling(key):
        return OptionInfo(ruling.question, ruling.choices)
    switch = (True, False) if all(isinstance(value, bool) for value in _values(found, key)) else ()
    if project.kit and (option := kit_spec(project.kit).options.get(key)):
        return (
            OptionInfo(option.explained, ())
            if option.names
            else OptionInfo(option.help, (*option.choices, *switch))
        )
    table = ("modes", found.name) if key in found.own_options else ()
    return OptionInfo(key_comment(project, (*table, "options", key)), switch)


def check_option(project: Project, key: str, value: Any, mode: str | None = None) -> None:
    """For a value that may be saved unplayed: refuse what `--set` does, and a fraction of a whole number."""
    apply_changes(project, [Change("option", key, (value,))], mode)
    old = _values(modes_with(project, key, mode)[0], key)
    if isinstance(value, float) and all(type(each) is int for each in old):
        remedy = f"It takes a whole number. If the rules can use fractions, write {old[0]}.0 in game.toml."
        raise UsageError(f"'{key}' cannot be {value}.", remedy=remedy)


def _values(mode: Mode, key: str) -> list[Any]:
    option = mode.options[key]
    return list(option.values()) if by_players(option) else [option]


def modes_sharing(project: Project, mode: Mode, key: str) -> list[Mode]:
    """The modes that take this option from the same line of game.toml, this mode among them."""
    if key in mode.own_options:
        return [mode]
    return [each for each in project.modes if key in each.options and key not in each.own_options]


def option_notes(changes: Iterable[Change], mode: Mode, players: int) -> list[str]:
    """Notes on each change that does nothing in the game being played."""
    notes = []
    for change in changes:
        if change.kind != "option":
            continue
        key, only = option_target(change)
        if key not in mode.options:
            notes.append(f"The mode '{mode.name}' has no option '{key}', so that change does nothing here.")
        elif only not in (None, players):
            notes.append(f"{change.target} is for {only} players, so it does nothing with {players}.")
    return list(dict.fromkeys(notes))
