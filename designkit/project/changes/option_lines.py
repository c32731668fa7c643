"""Putting changed options into the text of game.toml, for the modes and players concerned."""

from collections.abc import MutableMapping
from typing import Any

from designkit.project.changes.in_memory import inline_toml
from designkit.project.model import Mode, Project, by_players
from designkit.project.option_scope import modes_sharing


def played_options(mode: Mode) -> dict[str, dict[int, Any]]:
    return {key: _played(mode, value) for key, value in mode.options.items()}


def _played(mode: Mode, option: Any) -> dict[int, Any]:
    """Its value for each number of players that the mode has."""
    seats = range(mode.players[0], mode.players[1] + 1)
    return (
        {n: option[n] for n in seats if n in option} if by_players(option) else dict.fromkeys(seats, option)
    )


def with_options(text: str, saved: Project, changed: Project) -> str:
    import tomlkit

    document: Any = tomlkit.parse(text)
    for old, new in zip(saved.modes, changed.modes, strict=True):
        for key in (key for key, value in new.options.items() if value != old.options[key]):
            shared = None if key in old.own_options else _shared_value(changed, new, key)
            if shared is None:
                options = document["modes"][new.name].setdefault("options", tomlkit.inline_table())
                _set_option(options, key, new.options[key])
            else:
                _set_option(document.setdefault("options", tomlkit.table()), key, shared)
    return str(document.as_string())


def _shared_value(project: Project, mode: Mode, key: str) -> Any:
    """One value under [options] for all the modes that take it from there; None if they now differ."""
    sharing, value = modes_sharing(project, mode, key), mode.options[key]
    if by_players(value):
        value = value | {n: v for each in sharing for n, v in _played(each, each.options[key]).items()}
    return (
        value if all(_played(each, value) == _played(each, each.options[key]) for each in sharing) else None
    )


def _set_option(table: MutableMapping[str, Any], key: str, value: Any) -> None:
    import tomlkit

    old = table.get(key)
    if by_players(value) and isinstance(old, dict) and set(old) <= set(map(str, value)):
        for players, each in value.items():
            _set_option(old, str(players), each)
    elif old != value:
        table[key] = tomlkit.value(inline_toml(value))
