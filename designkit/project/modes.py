"""A game's modes: reading them from the settings, and choosing among them."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from designkit.errors import DesignError, UsageError, suggest
from designkit.project.model import Mode, Project, Range
from designkit.project.numbers import parse_range
from designkit.project.settings.parsing import Keys, key_place

_USUAL_PLAYERS = 4
_DEFAULT_PLAYERS = [2, 6]


def read_modes(settings: Mapping[str, Any], path: Path) -> tuple[Mode, ...]:
    modes = []
    for name, own in (settings.get("modes") or {"": {}}).items():
        players = own.get("players", settings.get("players", _DEFAULT_PLAYERS))
        stated = "players" in own or "players" in settings
        players = players if isinstance(players, list) else [players]
        options = settings.get("options", {}) | own.get("options", {})
        goals = _goals(settings, ("goals",), path) | _goals(own, ("modes", name, "goals"), path)
        options = {key: with_player_counts(value) for key, value in options.items()}
        span, own_options = (players[0], players[-1]), tuple(own.get("options", {}))
        modes.append(Mode(name, own.get("rules"), span, options, goals, own_options, stated))
    return tuple(modes)


def with_player_counts(option: Any) -> Any:
    """TOML's keys are always text; `{ 2 = 20 }` means two players."""
    if isinstance(option, dict) and all(key.isdecimal() and len(key) < 4 for key in option):
        return {int(key): value for key, value in option.items()}
    return option


def _goals(table: Mapping[str, Any], at: Keys, path: Path) -> dict[str, Range]:
    goals = {}
    for metric, text in table.get("goals", {}).items():
        try:
            goals[metric] = parse_range(str(text))
        except UsageError as error:
            raise DesignError(error.cause, key_place(path, (*at, metric)), error.remedy) from None
    return goals


def pick_mode(project: Project, name: str | None = None) -> Mode:
    for mode in project.modes:
        if not name or mode.name == name:
            return mode
    remedy = suggest(name or "", (mode.name for mode in project.modes if mode.name))
    raise DesignError(
        f"{project.title} has no mode '{name}'.", remedy=remedy or "Leave out --mode: it has only one."
    )


def players_line(project: Project, say: Callable[..., str]) -> str:
    """For a box or a cover: `2–4 players`, or nothing if the game does not say."""
    counts = [count for mode in project.modes if mode.players_stated for count in mode.players]
    if not counts:
        return ""
    span = "–".join(map(str, sorted({min(counts), max(counts)})))
    return say("1 player") if span == "1" else say("{n} players", n=span)


def shared_players(modes: Sequence[Mode]) -> int | None:
    """The number of players nearest to the usual that all of them allow, if there is one."""
    fewest, most = max(mode.players[0] for mode in modes), min(mode.players[1] for mode in modes)
    return _nearest_to_usual(fewest, most) if fewest <= most else None


def _nearest_to_usual(fewest: int, most: int) -> int:
    return min(max(_USUAL_PLAYERS, fewest), most)


def pick_players(mode: Mode, players: int | None = None, where: str = "") -> int:
    fewest, most = mode.players
    if players is None:
        return _nearest_to_usual(fewest, most)
    if not fewest <= players <= most:
        span = f"{fewest} to {most}" if fewest < most else str(most)
        raise DesignError(
            f"{f'The mode {mode.name!r}' if mode.name else 'The game'} is for {span} players, not {players}.",
            where,
            f"Play with {span}, or change players = [{fewest}, {most}] in game.toml.",
        )
    return players
