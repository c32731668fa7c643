"""Which modes and numbers of players a change to an option reaches."""

from collections.abc import Iterable

from designkit.project.changes.in_memory import Change, option_target
from designkit.project.model import Mode, Project


def modes_sharing(project: Project, mode: Mode, key: str) -> list[Mode]:
    """The modes that take this option from the same line of game.toml, this mode among them."""
    if key in mode.own_options:
        return [mode]
    return [each for each in project.modes if key in each.options and key not in each.own_options]


def option_notes(project: Project, changes: Iterable[Change], mode: Mode, players: int) -> list[str]:
    """Notes on each change that does nothing in the game being played, or would alter other modes too."""
    notes = []
    for change in changes:
        if change.kind != "option":
            continue
        key, only = option_target(change)
        if key not in mode.options:
            notes.append(f"The mode '{mode.name}' has no option '{key}', so that change does nothing here.")
            continue
        if only not in (None, players):
            notes.append(f"{change.target} is for {only} players, so it does nothing with {players}.")
        if others := [each.name for each in modes_sharing(project, mode, key) if each.name != mode.name]:
            notes.append(
                f"'{key}' is shared, under [options] in game.toml: saving it changes {', '.join(others)} "
                f"too. To change {mode.name} alone, set it in that mode's own options."
            )
    return list(dict.fromkeys(notes))
