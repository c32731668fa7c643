"""The counts, cells and options that the page can change, as the files have them."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Literal

from designkit.errors import DesignError
from designkit.kits.options import check_kit
from designkit.project import (
    Change,
    Design,
    Project,
    apply_changes,
    by_players,
    check_option,
    column_key,
    pick_mode,
)
from designkit.project.modes import with_player_counts
from designkit.project.option_scope import modes_sharing
from designkit.simulation.rules.card_text import read_card_text


@dataclass(frozen=True)
class DraftField:
    kind: Literal["count", "cell", "option"]
    target: str  # as a Change names it
    label: str
    value: Any
    modes: tuple[str, ...] = ()  # those that take an option from this line of game.toml
    assumed: bool = False  # a count of 1 that comes from finding no column of counts

    def change(self, value: Any) -> Change:
        return Change(self.kind, self.target, (with_player_counts(value),))

    def check(self, project: Project, value: Any) -> None:
        for mode in self.modes:
            check_option(project, self.target.partition(".")[0], with_player_counts(value), mode or None)

    def takes(self, project: Project, value: Any) -> bool:
        try:
            self.check(project, value)
        except DesignError:
            return False
        return True


def cell_key(row_id: str, header: str) -> str:
    return f"{row_id}\t{header}"


def row_and_header(key: str) -> tuple[str, str]:
    """The header is "" unless the key is a cell's."""
    row_id, _, header = key.partition("\t")
    return row_id, header


def read_fields(
    project: Project, cards: Mapping[str, Design], keys: Iterable[str] = ()
) -> dict[str, DraftField]:
    """A count's key is its row's id. An option has one key for all the modes that share it.

    Of the cells, there are only those among `keys`.
    """
    uncounted = {each.id for each in project.lists if not each.count_column}
    fields = {
        row_id: DraftField(
            "count", f"row {d.row} of {d.list_id}", d.label, d.count, assumed=d.list_id in uncounted
        )
        for row_id, d in cards.items()
    }
    for key in keys:
        row_id, header = row_and_header(key)
        if header and (d := cards.get(row_id)) and header in d.cells:
            target = f"row {d.row} of {d.list_id}.{column_key(header) or header}"
            fields[key] = DraftField("cell", target, f"{d.label}’s {header.lower()}", d.cells[header])
    for mode in project.modes:
        for option, values in mode.options.items():
            owner = mode.name if option in mode.own_options else ""
            for players, value in values.items() if by_players(values) else [(None, values)]:
                name = f"{option}.{players}" if players else option
                modes = tuple(
                    each.name
                    for each in modes_sharing(project, mode, option)
                    if not players or each.players[0] <= players <= each.players[1]
                )
                label = f"{name} ({owner})" if owner and len(project.modes) > 1 else name
                if modes:
                    fields[json.dumps([owner, name])] = DraftField("option", name, label, value, modes)
    return fields


def apply_draft(project: Project, fields: Mapping[str, DraftField], values: Mapping[str, Any]) -> Project:
    """The game with these values, by their fields' keys."""
    cells = [fields[key].change(value) for key, value in values.items() if fields[key].kind != "option"]
    project = apply_changes(project, cells)
    for key, value in values.items():
        for mode in fields[key].modes:
            project = apply_changes(project, [fields[key].change(value)], mode or None)
    return project


def kit_refusal(project: Project, mode: str, players: int) -> DesignError | None:
    """Why the game's kit cannot play at this table. It never runs rules.py."""
    try:
        if project.kit and (played := read_card_text(project, chosen := pick_mode(project, mode), run=False)):
            check_kit(project, chosen, players, played)
    except DesignError as error:
        return error
    return None


def as_typed(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
