"""`[patches.NAME]` in game.toml: several changes that are tried together."""

from designkit.errors import DesignError, UsageError, suggest
from designkit.options import as_list
from designkit.project.changes.in_memory import Change, apply_changes, parse_count, parse_set
from designkit.project.files import read_bytes
from designkit.project.limits import TEXT_BYTES
from designkit.project.model import Project
from designkit.project.settings.parsing import key_place


def patch_changes(project: Project, name: str, mode: str | None = None) -> list[Change]:
    """Each is tried here, so that a wrong one is reported at its line."""
    if name not in project.patches or project.settings_path is None:
        how = f'Add [patches.{name}] to game.toml, with a line like set = ["Otter.cost=3", "target=12"].'
        raise UsageError(f"There is no patch '{name}'.", "--patch", suggest(name, project.patches) or how)
    changes = []
    for key, parse in (("count", parse_count), ("set", parse_set)):
        for text in as_list(project.patches[name].get(key)):
            try:
                changes.append(change := parse(text))
                if not _may_be_printed(project, change):
                    apply_changes(project, [change], mode)
            except DesignError as error:
                where = key_place(project.settings_path, ("patches", name, key))
                raise DesignError(f"In the patch '{name}': {error.cause}", where, error.remedy) from None
    if not changes:
        where = key_place(project.settings_path, ("patches", name))
        raise DesignError(
            f"The patch '{name}' changes nothing.", where, "Give it a list called set or count."
        )
    return changes


def _may_be_printed(project: Project, change: Change) -> bool:
    """Whether the rules name it as a number in a card's text, which only running them can check."""
    if change.kind != "cell" or project.rules_path is None:
        return False
    return f"{{{change.target.rpartition('.')[2]}}}".encode() in read_bytes(project.rules_path, TEXT_BYTES)
