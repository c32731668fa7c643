"""`[table]` of game.toml, over that of the game's kit: what everybody sees, and what they play for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from designkit.project import Mode, Project
from designkit.project.changes.saving import edited_settings, refuse_example
from designkit.project.kits import kit_spec
from designkit.project.storage.user_files import save_edits

UNSET = (None, 0, "", "none")


@dataclass(frozen=True)
class Presentation:
    show: Mapping[str, str] = field(default_factory=dict)  # labels, by attribute; "" for its own name
    goal: str = ""  # with blanks for options
    is_decided: bool = False  # the game itself says what is shown
    own_shown: Sequence[str] = ()  # and not its kit
    # Only kits have these.
    words: Mapping[str, str] = field(default_factory=dict)  # plainer ones for its own; "" leaves one out
    knows_own_score: bool = False  # though some of a player's cards lie face down


def presentation_of(project: Project, mode: Mode, options: Mapping[str, Any]) -> Presentation:
    """A kit's `goal_with` has other goals, each for when the option of its name is set."""
    kit, own = kit_spec(project.kit).table, project.table
    special = (goal for option, goal in kit.get("goal_with", {}).items() if options.get(option) not in UNSET)
    goal, show = own.get("goal", ""), own.get("show", {})
    return Presentation(
        kit.get("show", {}) | (dict.fromkeys(show, "") if isinstance(show, list) else show),
        (goal.get(mode.name) if isinstance(goal, dict) else goal) or next(special, kit.get("goal", "")),
        "show" in own,
        tuple(show),
        kit.get("words", {}),
        kit.get("knows_own_score", False),
    )


def save_shown(project: Project, names: Sequence[str]) -> None:
    """Write the host's answer into game.toml."""
    import tomlkit

    def with_show(text: str) -> str:
        document, show = tomlkit.parse(text), tomlkit.inline_table()
        show.update({name: name.replace("_", " ").capitalize() for name in names})
        document.setdefault("table", tomlkit.table())["show"] = show
        return document.as_string()

    refuse_example(project)
    digests = {project.settings_path: project.settings_digest} if project.settings_path else {}
    save_edits(edited_settings(project, with_show), digests)
