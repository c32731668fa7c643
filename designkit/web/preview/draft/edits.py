"""The draft: unsaved edits, their undo history, and what was saved.

A change to a file never drops an edit. The edit is held, with a reason, until it fits again or is discarded.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from designkit.project import Design, Project
from designkit.web.preview.draft.fields import DraftField, cell_key, read_fields, row_and_header
from designkit.web.preview.draft.rows import RowIndex

UNDO_STEPS = 500

Reason = Literal["gone", "unsure", "changed", "refused", "conflict", "overwritten", "maybe-overwritten"]
_WHEN_MISSING: dict[str, Reason] = {"option": "gone", "count": "unsure", "cell": "changed"}


@dataclass(frozen=True)
class DraftEdit:
    kind: Literal["count", "cell", "option"]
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

    reason: Reason
    edit: DraftEdit


Action = dict[str, str]  # as a control on the page asks for it, with its name under "do"
Step = dict[str, DraftEdit | None] | list[Action]  # the edits that it replaced, or the actions that undo it


@dataclass
class UnsavedChanges:
    """Edits are keyed as `read_fields` keys the fields."""

    rows: RowIndex = field(default_factory=RowIndex)
    edits: dict[str, DraftEdit] = field(default_factory=dict)
    history: list[Step] = field(default_factory=list)
    saves: dict[str, SavedEdit] = field(default_factory=dict)
    cards: dict[str, Design] = field(default_factory=dict)
    fields: dict[str, DraftField] = field(default_factory=dict)
    refused: list[tuple[str, Any]] = field(default_factory=list)  # values that their options do not take

    @property
    def keys(self) -> list[str]:
        """Of every row and option that the draft or its history names, the latest step first."""
        return [row_and_header(key)[0] for key in self._field_keys]

    @property
    def _field_keys(self) -> list[str]:
        steps = [step for step in reversed(self.history) if isinstance(step, dict)]
        return [*self.edits, *self.saves, *(key for step in steps for key in step)]

    def follow(self, project: Project) -> None:
        """Take in the files' new contents."""
        self.cards = self.rows.follow(project, [row_and_header(key)[0] for key in self.edits], self.keys)
        self.fields = read_fields(project, self.cards, self._field_keys)
        steps: list[Mapping[str, DraftEdit | None]] = [
            self.edits,
            *(step for step in self.history if isinstance(step, dict)),
        ]
        self.refused = [
            (key, edit.wanted)
            for step in steps
            for key, edit in step.items()
            if edit and key in self.fields and not self.fields[key].takes(project, edit.wanted)
        ]
        self.saves = {
            key: each
            for key, each in self.saves.items()
            if each.edit.kind == "option" or key in self.fields or self._maybe_overwritten(key)
        }
        for key, now in self.fields.items():
            if now.assumed:  # the header of the counts may only be misspelt
                continue
            if (edit := self.edits.get(key)) and now.value == edit.wanted:
                self._settle(key)
            if (saved := self.saves.get(key)) and now.value not in (saved.edit.wanted, *saved.replaced):
                del self.saves[key]

    def _maybe_overwritten(self, key: str) -> bool:
        saved = self.saves[key]
        return self.rows.is_lost(key) and self.rows.is_recounted(key, saved.edit.wanted, saved.replaced)

    @property
    def changes(self) -> dict[str, Any]:
        """The values that apply to the files as they are now."""
        return {
            key: edit.wanted
            for key, edit in self.edits.items()
            if key in self.fields
            and self.fields[key].value == edit.base
            and (key, edit.wanted) not in self.refused
        }

    @property
    def held(self) -> dict[str, HeldEdit]:
        held = {}
        for key, saved in self.saves.items():
            if key in self.fields and self.fields[key].value in saved.replaced and key not in self.edits:
                held[key] = HeldEdit("overwritten", saved.edit)
            elif self._maybe_overwritten(key):
                held[key] = HeldEdit("maybe-overwritten", saved.edit)
        for key, edit in self.edits.items():
            if key not in self.fields:
                held[key] = HeldEdit(_WHEN_MISSING[edit.kind], edit)
            elif (key, edit.wanted) in self.refused:
                held[key] = HeldEdit("refused", edit)
            elif self.fields[key].value != edit.base:
                held[key] = HeldEdit("conflict", edit)
        return held

    def value(self, key: str) -> Any:
        return self.changes.get(key, self.fields[key].value)

    def set(self, key: str, value: Any) -> None:
        now = self.fields[key]
        self._step({key: None if value == now.value else DraftEdit(now.kind, now.label, now.value, value)})

    def adopt(self, saved: Project, drafted: Project, wanted: Project) -> None:
        """Draft, in one step, whatever tells `wanted` from the game as it is drafted now."""
        before, after = (dict(zip(self.cards, each.designs, strict=True)) for each in (drafted, wanted))
        cells = [
            cell_key(row_id, header)
            for row_id, design in after.items()
            for header, cell in design.cells.items()
            if cell != before[row_id].cells[header] and header != wanted.list_of(design).count_column
        ]
        self.fields |= read_fields(saved, self.cards, cells)
        old, new = read_fields(drafted, before, cells), read_fields(wanted, after, cells)
        values = {key: each.value for key, each in new.items() if key in old and each.value != old[key].value}
        now = self.fields
        self._step(
            {k: DraftEdit(now[k].kind, now[k].label, now[k].value, value) for k, value in values.items()}
        )

    def restore(self, keys: list[str]) -> None:
        """Draft held edits again, over the values that the files have now."""
        held = {key: each.edit for key, each in self.held.items() if key in keys and key in self.fields}
        self._step({key: replace(edit, base=self.fields[key].value) for key, edit in held.items()})

    def assign(self, key: str, card: str) -> None:
        """Give a held count to the card that the designer says is meant."""
        now, wanted = self.fields[card], self.held[key].edit.wanted
        self._step({key: None, card: DraftEdit("count", now.label, now.value, wanted)})
        self.saves.pop(key, None)

    def discard(self, keys: list[str] | None = None) -> None:
        """Drop these edits, or all of them, whether they are held or not."""
        keys = [*self.edits, *self.held] if keys is None else keys
        self._step(dict.fromkeys(keys))
        for key in self.held.keys() & keys:  # what is left was saved, and then overwritten
            del self.saves[key]

    def undo(self) -> list[Action]:
        """Returns what is left for the caller to do, if the last step was saved in the settings at once."""
        step = self.history.pop() if self.history else []
        if isinstance(step, list):
            return step
        self._put(step)
        return []

    def remember(self, step: Step) -> None:
        self.history = [*self.history, step][-UNDO_STEPS:]

    def mark_saved(self, keys: list[str]) -> None:
        """Note that we have written these edits. Undoing one of them then drafts the old value."""
        for key in keys:
            if (edit := self.edits[key]).kind == "count":
                self.rows.recount(key, edit.wanted)
            elif edit.kind == "cell":
                self.rows.rewrite(*row_and_header(key), edit.wanted)
            self._settle(key)

    def _settle(self, key: str) -> None:
        """The file has the edit's value now, so earlier steps start from that value."""
        edit = self.edits.pop(key)
        replaced = self.saves[key].replaced if key in self.saves else []
        self.saves[key] = SavedEdit(edit, [value for value in (*replaced, edit.base) if value != edit.wanted])
        for step in self.history:
            if isinstance(step, dict) and key in step:
                wanted = earlier.wanted if (earlier := step[key]) else edit.base
                step[key] = replace(edit, base=edit.wanted, wanted=wanted)

    def _step(self, edits: Mapping[str, DraftEdit | None]) -> None:
        if before := {key: self.edits.get(key) for key, edit in edits.items() if edit != self.edits.get(key)}:
            self.remember(before)
            self._put(edits)

    def _put(self, edits: Mapping[str, DraftEdit | None]) -> None:
        for key, edit in edits.items():
            now = self.fields.get(key)
            if edit and edit.wanted != edit.base and not (now and now.value == edit.wanted):
                self.edits[key] = edit
            else:
                self.edits.pop(key, None)
