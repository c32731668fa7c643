"""Keeping a card's text true when a cell that it repeats is changed: "Worth 2 points" follows `points`."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from designkit.errors import DesignError
from designkit.project import Change, Design, Project, apply_changes, column_key, pick_mode
from designkit.simulation.printed_numbers import PROBE, agreeing, as_text_changes, cell_change
from designkit.simulation.rules.card_text import read_card_text

MOST_BY_CHANCE = 5  # a number up to this may stand in a cell and in the text, and mean two things
_NUMBER = re.compile(r"[+-]?(?<![\d.,/])\d+(?:[.,]\d+)?(?![\d/])")


class _Spot(NamedTuple):
    """A number within a cell of text."""

    header: str
    start: int
    end: int

    def filled(self, text: str, number: str) -> str:
        sign = "+" if text[self.start] == "+" and number[0] not in "+-" else ""
        return text[: self.start] + sign + number + text[self.end :]


def with_text_changes(project: Project, changes: Iterable[Change], mode: str | None = None) -> list[Change]:
    """The changes, and then one for each text that would otherwise contradict a changed cell."""
    changes = as_text_changes(project, changes, mode)
    after = dict(zip(project.designs, apply_changes(project, changes, mode).designs, strict=True))
    renumbered = defaultdict(list)
    for old, new in (pair for pair in after.items() if pair[0] is not pair[1]):
        headers = [header for header, cell in old.cells.items() if cell != new.cells[header]]
        if set(headers).isdisjoint(_text_headers(project, old)):  # else its text is seen to
            for header in set(headers) - {project.list_of(old).count_column or ""}:
                if isinstance(new.values[header], int | float) and _text_headers(project, old):
                    renumbered[header].append(old)

    edits: dict[tuple[Design, str], dict[_Spot, str]] = defaultdict(dict)
    for header, designs in sorted(renumbered.items()):
        for design, spots in (_as_kit_reads if project.kit else _by_habit)(project, mode, designs, header):
            if len(spots) != 1:
                raise DesignError(
                    f"The text of {design.label} repeats its {header}, and would contradict the new one.",
                    project.list_of(design).place(design, header),
                    f"Write {{{column_key(header)}}} in the text in place of the number, so that it follows.",
                )
            edits[design, spots[0].header][spots[0]] = header
    for (design, header), sources in edits.items():
        text = design.cells[header]
        for spot, source in sorted(sources.items(), reverse=True):
            rest, value = text[spot.end :], after[design].values[source]
            if (value == 1) != (design.values[source] == 1):
                rest = agreeing(project, rest, value)
            text = spot.filled(text[: spot.end] + rest, after[design].cells[source])
        changes.append(cell_change(project, design, header, text))
    return changes


def doubtful_texts(
    project: Project, changes: Iterable[Change], mode: str | None = None
) -> Iterator[tuple[str, str]]:
    """The cell and a message, for each text that keeps a cell's old number beside its column's name."""
    for old, new in zip(project.designs, apply_changes(project, changes, mode).designs, strict=True):
        for header in (each for each in old.cells if old.values[each] != new.values[each]):
            for text in _text_headers(project, new) if old.values[header] else ():
                if _named(new, header, _spots(new, text, old.values[header])):
                    yield (
                        project.list_of(old).place(old, text),
                        (
                            f"{new.label} gets {header} {new.cells[header]}, "
                            f"and still says: {new.cells[text]}\n"
                            f"If that is the same number, write {{{column_key(header)}}} in its place."
                        ),
                    )


def _unit(header: str) -> str:
    """A pattern for what a column counts: `point` for `Victory points`."""
    return re.escape(column_key(header).rpartition("_")[2].removesuffix("s"))


def _named(design: Design, header: str, spots: Iterable[_Spot]) -> list[_Spot]:
    """The numbers that stand beside the column's name."""
    return [
        spot
        for spot in spots
        if re.match(rf"(?i) ?\W?{_unit(header)}", design.cells[spot.header][spot.end :])
        or re.search(rf"(?i){_unit(header)}\w*:? $", design.cells[spot.header][: spot.start])
    ]


def _text_headers(project: Project, design: Design) -> list[str]:
    name = project.list_of(design).name_column
    return [h for h, cell in design.cells.items() if h != name and " " in cell and re.search(r"\w\w", cell)]


def _spots(design: Design, header: str, value: object = None) -> list[_Spot]:
    """The numbers in a cell; with `value`, those that equal it."""
    found = _NUMBER.finditer(design.cells.get(header, ""))
    return [
        _Spot(header, *each.span()) for each in found if value in (None, float(each[0].replace(",", ".")))
    ]


def _as_kit_reads(
    project: Project, mode: str | None, designs: Sequence[Design], header: str
) -> Iterator[tuple[Design, list[_Spot]]]:
    """A kit does not play a sentence that contradicts a cell. So try which number mends that."""
    probes = [cell_change(project, design, header, PROBE) for design in designs]

    def unplayed(changes: Sequence[Change]) -> Mapping[Design, int]:
        played = read_card_text(apply_changes(project, changes), pick_mode(project, mode))
        assert played is not None
        return {old: len(new.unplayed) for old, new in zip(project.designs, played.designs, strict=True)}

    before, probed = unplayed([]), unplayed(probes)
    untried = {
        design: [spot for text in _text_headers(project, design) for spot in _spots(design, text)]
        for design in designs
        if probed[design] > before[design]
    }
    mending: dict[Design, list[_Spot]] = {design: [] for design in untried}
    while tried := {design: spots.pop() for design, spots in untried.items() if spots}:
        texts = (
            cell_change(project, d, s.header, s.filled(d.cells[s.header], PROBE)) for d, s in tried.items()
        )
        now = unplayed([*probes, *texts])
        for design in (design for design in tried if now[design] <= before[design]):
            mending[design].append(tried[design])
    for design, spots in mending.items():
        yield design, spots
        stem = f"{column_key(spots[0].header)}_"
        for translation in (other for other in design.cells if column_key(other).startswith(stem)):
            if repeats := _spots(design, translation, design.values[header] or 0):
                yield design, repeats


def _by_habit(
    project: Project, _: str | None, designs: Sequence[Design], header: str
) -> Iterator[tuple[Design, list[_Spot]]]:
    """Nothing reads this text. It repeats a column if most cards do, or if it says "Worth 2 points"."""
    numbered = [each for each in project.designs if isinstance(each.values.get(header), int | float)]
    numbered = [each for each in numbered if each.values[header]]
    for text in dict.fromkeys(text for design in designs for text in _text_headers(project, design)):
        spots = {each: found for each in numbered if (found := _spots(each, text, each.values[header]))}
        is_habit = len(spots) * 3 > len(numbered) * 2
        values = {each.values[header] for each in spots}
        is_large = any(isinstance(each, int | float) and each > MOST_BY_CHANCE for each in values)
        is_sure = len(values) > 2 or (is_large and len(spots) == len(numbered))
        for design in (design for design in designs if design in spots):
            cell, named = design.cells[text].lower(), _named(design, header, spots[design])
            worth = [spot for spot in named if re.search(r"(^|[.!\n] *)worth $", cell[: spot.start])]
            if found := (named or (spots[design] if is_sure else [])) if is_habit else worth:
                yield design, found
