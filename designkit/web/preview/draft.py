"""Counts and options that are changed on the page and not yet in the files."""

import json
from collections import Counter
from collections.abc import Iterable
from typing import Any

from designkit.project import Change, Design, Mode, Project, by_players

Item = tuple[str, str]  # ("count", a card's id) or ("option", "target.2")


def cards_by_id(project: Project) -> dict[str, Design]:
    """Ids that stay with their cards when rows are added or sorted."""
    seen: Counter[tuple[str, str]] = Counter()
    cards = {}
    for design in project.designs:
        seen[design.list_id, design.name] += 1
        cards[json.dumps([design.list_id, design.name, seen[design.list_id, design.name]])] = design
    return cards


def saved_values(cards: dict[str, Design], mode: Mode) -> dict[Item, Any]:
    saved: dict[Item, Any] = {("count", card): design.count for card, design in cards.items()}
    for key, value in mode.options.items():
        each = {f"{key}.{n}": own for n, own in value.items()} if by_players(value) else {key: value}
        saved |= {("option", name): own for name, own in each.items()}
    return saved


class Draft:
    def __init__(self) -> None:
        self.saved: dict[Item, Any] = {}
        self._known: dict[Item, Any] = {}  # saved values, those of missing cards too
        self._wanted: dict[Item, Any] = {}
        self._history: list[dict[Item, Any]] = []  # what each step replaced

    @property
    def changes(self) -> dict[Item, Any]:
        """A card that is missing from a half-saved list keeps its change for when it is back."""
        return {item: value for item, value in self._wanted.items() if item in self.saved}

    @property
    def can_undo(self) -> bool:
        return bool(self._history)

    def value(self, item: Item) -> Any:
        return self._wanted.get(item, self.saved[item])

    def set(self, values: dict[Item, Any]) -> None:
        if before := {item: self.value(item) for item, value in values.items() if value != self.value(item)}:
            self._history.append(before)
            self._want(values)

    def discard(self) -> None:
        self.set({item: self.saved[item] for item in self.changes})

    def undo(self) -> None:
        """Undoing a step that has been saved makes a draft of the old value."""
        if self._history:
            self._want(self._history.pop())

    def follow(self, saved: dict[Item, Any]) -> list[Item]:
        """Take the files' new values. Returns those that the draft had changed too: the file wins."""
        known = self._known | self.saved
        edited = [
            item
            for item in saved
            if item in known and saved[item] not in (known[item], self._wanted.get(item))
        ]
        lost = [item for item in edited if item in self._wanted]
        self.forget(edited)
        self.saved, self._known = saved, known
        self._want({})
        return lost

    def forget(self, items: Iterable[Item]) -> None:
        gone = set(items)
        self._wanted = {item: value for item, value in self._wanted.items() if item not in gone}
        steps = ({item: value for item, value in step.items() if item not in gone} for step in self._history)
        self._history = [step for step in steps if step]

    def _want(self, values: dict[Item, Any]) -> None:
        wanted = self._wanted | values
        self._wanted = {item: value for item, value in wanted.items() if value != self.saved.get(item)}


def as_changes(values: dict[Item, Any], cards: dict[str, Design]) -> list[Change]:
    return [
        Change("count", f"row {cards[name].row} of {cards[name].list_id}", (value,))
        if kind == "count"
        else Change("option", name, (value,))
        for (kind, name), value in values.items()
    ]
