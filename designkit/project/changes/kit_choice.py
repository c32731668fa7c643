"""Giving a kit to a game that has no rules, in its game.toml, and taking it away again."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial

import tomlkit

from designkit.errors import DesignError
from designkit.project.changes.card_tables import save_settings, settings_files
from designkit.project.kits import KitSpec, kit_spec
from designkit.project.loading import read_back
from designkit.project.model import Project

NeededOptions = Callable[[Project], Mapping[str, int]]  # those of its kit that a game's text calls for


def with_kit(project: Project, kit: str, needed: NeededOptions) -> Project:
    """The game as `save_kit` would leave it."""
    return read_back(project, settings_files(project, _edit(project, kit, needed)))


def save_kit(project: Project, kit: str, needed: NeededOptions) -> None:
    save_settings(project, _edit(project, kit, needed))


def remove_kit(project: Project, players: Sequence[int], kept_options: Sequence[str]) -> None:
    def edit(text: str) -> str:
        document = tomlkit.parse(text)
        for name in kit_spec(document.pop("kit", None)).options.keys() - set(kept_options):
            document.get("options", {}).pop(name, None)
        if players:
            document["players"] = list(players)
        return document.as_string()

    save_settings(project, edit)


def _edit(project: Project, kit: str, needed: NeededOptions) -> Callable[[str], str]:
    if project.has_rules:
        raise DesignError("The game has rules already.", remedy="For another kit, start a new game.")
    return partial(_with_kit, project, kit_spec(kit), needed(replace(project, kit=kit)))


def _with_kit(project: Project, kit: KitSpec, options: Mapping[str, int], text: str) -> str:
    document, mode = tomlkit.parse(text), project.modes[0]
    document["kit"] = kit.name
    if "players" in document:
        document["players"] = [min(max(count, kit.players[0]), kit.players[1]) for count in mode.players]
    for name, value in options.items():
        document.setdefault("options", tomlkit.table()).setdefault(name, value)
    return document.as_string()
