"""The draft: unsaved edits, their undo history, and what was saved.

A change to a file never drops an edit. The edit is held, with a reason, until it fits again or is discarded.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from designkit.project import Design, Project
from designkit.web.preview.draft.fields import DraftField, read_fields
from designkit.web.preview.draft.rows import RowIndex

UNDO_STEPS = 500


@dataclass(frozen=True)
class DraftEdit:
    kind: Literal["count", "option"]
    label: str  # when the edit was made
    base: Any  # the file's value then
    wanted: Any


@dataclass(frozen=True)
class SavedEdit:
    edit: DraftEdit
    replaced: list[Any]  # if the file has one of these again, an older copy was saved over ours


@dataclass(frozen=True)
class HeldEdit:
    """An edit that is not applied, and that Save does not write."""

    reason: Literal["gone", "doubt", "conflict", "overwritten"]
    edit: DraftEdit


@dataclass
class UnsavedChanges:
    """Edits are keyed as `read_fields` keys the fields."""

    rows: RowIndex = field(default_factory=RowIndex)
    edits: dict[str, DraftEdit] = field(default_factory=dict)
    history: list[dict[str, DraftEdit | None]] = field(default_factory=list)  # what each step replaced
    saves: dict[str, SavedEdit] = field(default_factory=dict)
    cards: dict[str, Design] = field(default_factory=dict)
    fields: dict[str, DraftField] = field(default_factory=dict)

    def follow(self, project: Project) -> None:
        """Take in the files' new contents."""
        keep = {*self.edits, *self.saves, *(key for step in self.history for key in step)}
        self.cards = self.rows.follow(project, keep)
        self.fields = read_fields(project, self.cards)
        for key, now in self.fields.items():
            if now.assumed:  # the header of the counts may only be misspelt
                continue
            if (edit := self.edits.get(key)) and now.value == edit.wanted:
                self._settle(key)
            if (saved := self.saves.get(key)) and now.value not in (saved.edit.wanted, *saved.replaced):
                del self.saves[key]

    @property
    def changes(self) -> dict[str, Any]:
        """The values that apply to the files as they are now."""
        return {
            key: edit.wanted
            for key, edit in self.edits.items()
            if key in self.fields and self.fields[key].value == edit.base
        }

    @property
    def held(self) -> dict[str, HeldEdit]:
        held = {
            key: HeldEdit("overwritten", saved.edit)
            for key, saved in self.saves.items()
            if key in self.fields and key not in self.edits and self.fields[key].value in saved.replaced
        }
        for key, edit in self.edits.items():
            if key not in self.fields:
                gone = edit.kind == "option" or key in self.rows.missing
                held[key] = HeldEdit("gone" if gone else "doubt", edit)
            elif self.fields[key].value != edit.base:
                held[key] = HeldEdit("conflict", edit)
        return held

    def value(self, key: str) -> Any:
        return self.changes.get(key, self.fields[key].value)

    def set(self, key: str, value: Any) -> None:
        now = self.fields[key]
        self._step({key: None if value == now.value else DraftEdit(now.kind, now.label, now.value, value)})

    def restore(self, keys: list[str]) -> None:
        """Draft held edits again, over the values that the files have now."""
        held = {key: each.edit for key, each in self.held.items() if key in keys and key in self.fields}
        self._step({key: replace(edit, base=self.fields[key].value) for key, edit in held.items()})

    def discard(self, keys: list[str] | None = None) -> None:
        """Drop these edits, or all of them, whether they are held or not."""
        keys = [*self.edits, *self.held] if keys is None else keys
        self._step(dict.fromkeys(keys))
        for key in self.held.keys() & keys:  # what is left was saved, and then overwritten
            del self.saves[key]

    def undo(self) -> None:
        if self.history:
            self._put(self.history.pop())

    def mark_saved(self, keys: list[str]) -> None:
        """Note that we have written these edits. Undoing one of them then drafts the old value."""
        for key in keys:
            if (edit := self.edits[key]).kind == "count":
                self.rows.recount(key, edit.wanted)
            self._settle(key)

    def _settle(self, key: str) -> None:
        """The file has the edit's value now, so earlier steps start from that value."""
        edit = self.edits.pop(key)
        replaced = self.saves[key].replaced if key in self.saves else []
        self.saves[key] = SavedEdit(edit, [value for value in (*replaced, edit.base) if value != edit.wanted])
        for step in self.history:
            if key in step:
                wanted = earlier.wanted if (earlier := step[key]) else edit.base
                step[key] = replace(edit, base=edit.wanted, wanted=wanted)

    def _step(self, edits: Mapping[str, DraftEdit | None]) -> None:
        if before := {key: self.edits.get(key) for key, edit in edits.items() if edit != self.edits.get(key)}:
            self.history = [*self.history, before][-UNDO_STEPS:]
            self._put(edits)

    def _put(self, edits: Mapping[str, DraftEdit | None]) -> None:
        for key, edit in edits.items():
            now = self.fields.get(key)
            if edit and edit.wanted != edit.base and not (now and now.value == edit.wanted):
                self.edits[key] = edit
            else:
                self.edits.pop(key, None)
