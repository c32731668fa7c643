"""The record of what was printed last, and what has changed since."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from html import unescape
from pathlib import Path
from typing import Any, NamedTuple

from designkit.errors import DesignError, place
from designkit.faces.renderer import CardRenderer
from designkit.faces.sides import shows
from designkit.graphics.display_list import Face
from designkit.printing.deck import Copy, draw_copies, renderer_for
from designkit.printing.print_key import PrintKeys
from designkit.printing.settings import PrintSettings
from designkit.project import DamagedRecordError, Design, Project, limits, read_record, write_record
from designkit.project.files import digest, is_file
from designkit.project.markup import plain_text
from designkit.project.model import CardList
from designkit.results import NamedCount

VERSION = 2  # version 1 had keys made from the drawing, which cannot be made again
UPGRADED = (
    "The last print was made by an earlier release, so this once cards are compared only by name and count. "
    "If you have changed a card's text or art since then, reprint it with --only."
)


class Printed(NamedTuple):
    """One card that the designer has printed."""

    name: str
    front: str  # a key from `print_key`
    back: str | None  # None if it was printed without one
    called: str  # in a list of swaps
    sign: str | None = None  # its faction's, which another faction can take over; None in an older record


class Order(NamedTuple):
    """Digests of what a reprint was made from."""

    rows: str
    drawing: str  # the size, look and roles
    sheets: str  # all the other flags

    @classmethod
    def of(cls, project: Project, settings: PrintSettings, *flags: object) -> "Order":
        rows = [(design.count, dict(design.cells)) for design in project.designs]
        drawing = settings.size, [(each.look, each.roles, each.printed) for each in project.lists]
        usual = asdict(PrintSettings((0, 0)))  # left out, so that a new setting alters no digest
        sheets = [pair for pair in asdict(settings).items() if pair not in usual.items()], flags
        return cls(*(digest(ascii(each).encode())[:12] for each in (rows, drawing, sheets)))


@dataclass(frozen=True)
class Reprint:
    before: list[Printed]  # what the designer had without it
    order: Order
    file: Path


@dataclass(frozen=True)
class LastPrint:
    cards: list[Printed]
    reprint: Reprint | None = None  # if it was made by --changed
    upgraded: bool = False  # from version 1, by name

    def to_repeat(self, deck: Sequence[Printed], order: Order) -> Reprint | None:
        """Its reprint, if the same cards are now asked for with other flags, or its file is gone."""
        if not (last := self.reprint):
            return None
        now, then = (Counter((card.front, card.sign) for card in each) for each in (deck, self.cards))
        if now == then:
            return last if order.sheets != last.order.sheets or not is_file(last.file) else None
        return last if order.rows == last.order.rows and order.drawing != last.order.drawing else None


@dataclass(frozen=True)
class Difference:
    fresh: list[int]  # positions in the deck of the cards to print
    take_out: list[Printed]
    record: list[Printed]  # what the designer has afterwards


def swap_names(project: Project, deck: Sequence[Copy]) -> dict[Design, str]:
    """As on the cards, in their language; with the list and the cells that tell namesakes apart."""
    namesakes: dict[str, dict[str, list[Copy]]] = defaultdict(lambda: defaultdict(list))
    for copy in {copy.design: copy for copy in deck}.values():
        namesakes[copy.name][copy.design.list_id].append(copy)
    names = {}
    for name, lists in namesakes.items():
        for list_id, copies in lists.items():
            told = _telling_cells(project.list_of(copies[0].design), copies)
            for copy, cells in zip(copies, told, strict=True):
                marks = ", ".join(filter(None, [list_id if len(lists) > 1 else "", *cells]))
                names[copy.design] = f"{name} ({marks})" if marks else name
    return names


def _telling_cells(cards: CardList, copies: Sequence[Copy]) -> list[tuple[str, ...]]:
    """For each, printed cells in which they differ, the shortest first. A number comes with its header.

    Cells that name a picture or a colour come last.
    """

    def worded(copy: Copy, header: str) -> str:
        text = " ".join(plain_text(copy.design.cells.get(header, "")).split())
        return f"{header} {text}" if text and not any(map(str.isalpha, text)) else text

    def columns(is_on: Callable[[Face, str], bool]) -> list[list[str]]:
        found = [
            [worded(copy, header) for copy in copies]
            for header in (cards.headers if len(copies) > 1 else ())
            if header != cards.count_column
            and all(is_on(copy.front, copy.design.cells.get(header, "")) for copy in copies)
        ]
        return sorted(found, key=lambda column: max(map(len, column)))

    told: list[tuple[str, ...]] = [()] * len(copies)
    for column in (*columns(shows), *columns(_pictures)):
        longer = [(*cells, cell) for cells, cell in zip(told, column, strict=True)]
        if len(set(longer)) > len(set(told)):
            told = longer
    return told


def _pictures(face: Face, cell: str) -> bool:
    """Whether a cell, unless it is blank, names one of the face's pictures, icons or colours."""
    named = unescape(" ".join(re.findall(r""" (?:src|name|fill) ?= ?("[^"]*"|'[^']*')""", face.source)))
    return set(re.findall(r"\w+", cell)) <= set(re.findall(r"\w+", named))


def as_printed(
    project: Project, renderer: CardRenderer, deck: Sequence[Copy], with_backs: bool
) -> list[Printed]:
    keys, names = PrintKeys(project, renderer.theme), swap_names(project, deck)

    def printed(copy: Copy) -> Printed:
        back = keys.key(copy.back) if copy.back and (with_backs or copy.always_backed) else None
        front = "".join(map(keys.key, copy.fronts))
        return Printed(copy.design.label, front, back, names[copy.design], copy.front.sign)

    return list(map(printed, deck))


def drawn_plain(project: Project, settings: PrintSettings) -> tuple[list[Copy], list[Printed]]:
    """A deck and its keys. For a reprint, saving ink alters no card."""
    renderer = renderer_for(project, replace(settings, ink_saver=False))
    deck = draw_copies(renderer, project.designs)
    return deck, as_printed(project, renderer, deck, settings.layout != "fronts")


def difference(printed: Iterable[Printed], deck: Sequence[Printed]) -> Difference:
    """A printed card is kept if its keys still match. Backs and signs count where both prints have them."""
    spare: dict[str, Counter[Printed]] = {}
    for card in printed:
        spare.setdefault(card.front, Counter())[card] += 1
    kept: dict[int, Printed] = {}
    # Exact matches first, so that an equal card of another name is not kept in place of the card itself.
    for exact in (True, False):
        for position, card in enumerate(deck):
            if position in kept or not (alike := spare.get(card.front)):
                continue
            for old in [card, card._replace(sign=None)] if exact else alike:
                is_same_back = old.back == card.back or None in (old.back, card.back)
                if alike[old] and is_same_back and old.sign in (card.sign, None):
                    alike[old] -= 1
                    kept[position] = card._replace(back=old.back)
                    break
    return Difference(
        fresh=[position for position in range(len(deck)) if position not in kept],
        take_out=[card for alike in spare.values() for card in alike.elements()],
        record=[kept.get(position, card) for position, card in enumerate(deck)],
    )


def counted(cards: Iterable[Printed], as_called: bool = False) -> list[NamedCount]:
    names = Counter(card.called if as_called else card.name for card in cards)
    return [{"name": name, "count": count} for name, count in names.items()]


def swap_lines(take_out: Iterable[Printed], put_in: Iterable[Printed]) -> list[str]:
    lines = []
    for heading, cards in (("Take out of the deck:", take_out), ("Print and put in:", put_in)):
        if named := counted(cards, as_called=True):
            lines += [heading, *(f"  {card['count']:>3} × {card['name']}" for card in named)]
    return lines


def read_last_print(path: Path, deck: Sequence[Printed]) -> LastPrint | None:
    """None if nothing has been printed yet. The cards of an old record take their keys from `deck`."""
    try:
        if (record := read_record(path, VERSION)) is None:
            return None
        cards, reprint = _cards(record["cards"]), None
        if last := record.get("reprint"):
            reprint = Reprint(_cards(last["before"]), Order(*last["order"]), path.parent / last["file"])
    except (DamagedRecordError, ValueError, KeyError, TypeError):
        raise DesignError(
            "The record of the last print cannot be read.",
            place(path),
            "Print once without --changed, which writes it anew.",
        ) from None
    if record["version"] < VERSION:
        return LastPrint(_matched_by_name(cards, deck), upgraded=True)
    return LastPrint(cards, reprint)


def write_last_print(path: Path, cards: Iterable[Printed], reprint: Reprint | None = None) -> None:
    record: dict[str, Any] = {"cards": _entries(cards)}
    if reprint:
        file = reprint.file.name if reprint.file.parent == path.parent else str(reprint.file.absolute())
        record["reprint"] = {"before": _entries(reprint.before), "order": reprint.order, "file": file}
    write_record(path, VERSION, record)


def _entries(cards: Iterable[Printed]) -> list[dict[str, Any]]:
    return [{**card._asdict(), "count": count} for card, count in Counter(cards).items()]


def _cards(entries: Iterable[Any]) -> list[Printed]:
    cards: list[Printed] = []
    for entry in entries:
        if not 0 < entry["count"] <= limits.CARDS - len(cards):
            raise ValueError
        name, back = str(entry["name"]), str(entry["back"] or "") or None
        sign = None if entry.get("sign") is None else str(entry["sign"])
        card = Printed(name, str(entry["front"]), back, str(entry.get("called", name)), sign)
        cards += [card] * entry["count"]
    return cards


def _matched_by_name(cards: Sequence[Printed], deck: Sequence[Printed]) -> list[Printed]:
    """Take each card to be as the deck now has it. Those that it lacks keep keys that match nothing."""
    unmatched = defaultdict(list)
    for card in reversed(deck):
        unmatched[card.name].append(card)
    matched = []
    for old in cards:
        new = unmatched[old.name].pop() if unmatched[old.name] else old
        matched.append(new._replace(back=old.back and new.back))
    return matched
