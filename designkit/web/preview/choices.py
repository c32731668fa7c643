"""The page's menus: language, mode, players and bots."""

from contextlib import suppress
from typing import Any

from designkit.errors import DesignError
from designkit.project import Project, pick_players
from designkit.simulation.rules.loading import own_bots

BOTS = ("learner", "random", "search")


def settle(project: Project, chosen: dict[str, Any]) -> tuple[dict[str, Any], dict[str, list[Any]]]:
    """The choices that still stand, with the usual ones for the rest; and what each menu offers."""
    mode = next((mode for mode in project.modes if mode.name == chosen.get("mode")), project.modes[0])
    lang = project.printing.get("lang", project.languages[0])
    menus: dict[str, list[Any]] = {
        "lang": list(dict.fromkeys([*project.languages, lang])),
        "mode": [each.name for each in project.modes],
        "players": list(range(mode.players[0], mode.players[1] + 1)),
        "bots": list(BOTS),
    }
    with suppress(DesignError):  # the playtest tells what is wrong with rules.py
        menus["bots"] += own_bots(project) if project.rules_path else []
    usual = {"lang": lang, "mode": mode.name, "players": pick_players(mode), "bots": BOTS[0]}
    return usual | {name: value for name, value in chosen.items() if value in menus[name]}, menus
