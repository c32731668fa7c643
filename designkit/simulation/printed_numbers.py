"""`--set "Plunder.n=3"`: changing a number that an `@effect` reads, by rewriting the card's text."""

import re
from collections.abc import Iterable, Iterator

from designkit.errors import DesignError, UsageError
from designkit.kits.designs import PlayedDesign
from designkit.kits.phrases.effects import steps
from designkit.kits.phrases.patterns import whole_number
from designkit.kits.phrases.words import words
from designkit.project import (
    Change,
    Design,
    Project,
    apply_changes,
    column_key,
    pick_mode,
    select,
    selector_for,
)
from designkit.simulation.rules.card_text import read_card_text

PROBE = "977"  # a number that no text has
_COUNTED = ("card", "cards", "point", "points")
_MOST = 99_999
_NOUN = re.compile(
    r"(?: (?!(?:and|at|each|for|from|if|in|into|of|on|or|per|then|to|with)\b)[a-z]+){1,3}", re.I
)


def cell_change(project: Project, design: Design, header: str, cell: str) -> Change:
    return Change("cell", f"{selector_for(project, design)}.{column_key(header)}", (cell,))


def printed_values(project: Project, change: Change, mode: str | None) -> set[int]:
    """What the selected cards print now; empty if the change is not to a printed number."""
    name = _number_name(change)
    return {card.numbers[name] for card in _cards(project, change, mode)}


def as_text_changes(project: Project, changes: Iterable[Change], mode: str | None) -> list[Change]:
    """The changes, with those to printed numbers made into changes of their cards' text."""
    others, texts, edited = [], dict[str, Change](), project
    for change in changes:
        cards = _cards(edited, change, mode) if len(change.values) == 1 else []
        made = [each for card in cards for each in _reworded(edited, card, change, mode)]
        texts |= {each.target: each for each in made}
        others += [] if cards else [change]
        edited = apply_changes(edited, made)
    return [*others, *texts.values()]


def _number_name(change: Change) -> str:
    return change.target.rpartition(".")[2].strip()


def _cards(project: Project, change: Change, mode: str | None) -> list[PlayedDesign]:
    """Those whose printed number it changes. A column of the same name goes first."""
    name = _number_name(change)
    if change.kind != "cell" or not project.rules_path or name in ("name", "count"):
        return []
    chosen = select(project.designs, change.target.rpartition(".")[0].strip())
    if any(name in design.values or column_key(name) in design.values for design in chosen):
        return []
    played = read_card_text(project, pick_mode(project, mode))
    cards = [each for each in (played.designs if played else ()) if each.design in chosen]
    if not any(card.numbers for card in cards):
        return []
    for card in (card for card in cards if name not in card.numbers):
        known = ", ".join(card.numbers) or "none"
        cause = f"{card.design.label} has no column and no printed number called '{name}'."
        raise DesignError(cause, remedy=f"The numbers that its effect reads are: {known}.")
    return cards


def _reworded(project: Project, card: PlayedDesign, change: Change, mode: str | None) -> Iterator[Change]:
    """The card's text and its translations. The number is found by trying which one the effect reads."""
    design, header, name, new = card.design, card.header or "", _number_name(change), change.values[0]
    if type(new) is not int or not 0 <= new <= _MOST:
        raise UsageError(
            f"'{change.label}' cannot be printed.", remedy=f"Give a whole number, 0 to {_MOST:,}."
        )
    old, text = card.numbers[name], design.cells[header]

    def is_read(spot: re.Match[str]) -> bool:
        probe = cell_change(project, design, header, text[: spot.start()] + PROBE + text[spot.end() :])
        played = read_card_text(apply_changes(project, [probe]), pick_mode(project, mode))
        assert played is not None
        effects = played.designs[project.designs.index(design)].text.abilities.values()
        return any((name, int(PROBE)) in step.arguments for each in effects for step in steps(each))

    spots = {header: [*filter(is_read, _spots(text, None))]}
    for other, cell in design.cells.items():
        if re.fullmatch(rf"{re.escape(column_key(header))}_[a-z]{{2}}(_\w+)?", column_key(other)) and cell:
            spots[other] = [spot for spot in _spots(cell, old) if spot[0].isdigit()]
    for column, found in spots.items():
        if len(found) != 1:
            raise DesignError(
                f"It is not plain which number in this text of {design.label} is {{{name}}}.",
                project.list_of(design).place(design, column),
                f'Change the whole text instead: --set "{design.label}.{column_key(column)}=…"',
            )
        if new != old:
            yield cell_change(project, design, column, with_number(project, found[0], new, column == header))


def _spots(text: str, value: int | None) -> list[re.Match[str]]:
    return [spot for spot, number in numbers_in(text) if value in (None, number)]


def numbers_in(text: str) -> list[tuple[re.Match[str], int]]:
    """Those in digits, and those in words."""
    numbers = ((spot, whole_number(words(spot[0]))) for spot in re.finditer(r"\d+|[^\W\d]+", text))
    return [(spot, number) for spot, number in numbers if number is not None]


def with_number(project: Project, spot: re.Match[str], number: int, with_noun: bool) -> str:
    before, after = spot.string[: spot.start()], spot.string[spot.end() :]
    return f"{before}{number}{agreeing(project, after, number) if with_noun else after}"


def agreeing(project: Project, after: str, number: object) -> str:
    """What follows a number. Its noun agrees, where the list shows how: "2 cards", but "2 damage"."""
    texts = " ".join(cell for design in project.designs for cell in design.cells.values())
    headers = {column_key(header).rpartition("_")[2] for design in project.designs for header in design.cells}
    known = {*_COUNTED, *re.findall(r"\w+", texts.lower())}
    known |= {form for header in headers if header.endswith("s") for form in (header, header[:-1])}
    noun = _NOUN.match(after)
    for word in reversed([*re.finditer(r"\w+", noun[0] if noun else "")]):
        stem = word[0].removesuffix("s")
        if {stem.lower(), f"{stem.lower()}s"} <= known:
            return f"{after[: word.start()]}{stem}{'s' * (number != 1)}{after[word.end() :]}"
    return after
