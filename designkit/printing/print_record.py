"""What was printed last time, and what has changed since."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from designkit.errors import DesignError, place
from designkit.faces.renderer import CardRenderer
from designkit.printing.deck import Copy
from designkit.printing.print_key import PrintKeys
from designkit.project import DamagedRecordError, Project, limits, read_record, write_record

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


@dataclass(frozen=True)
class LastPrint:
    cards: list[Printed]
    upgraded: bool = False  # from version 1, by name


@dataclass(frozen=True)
class Difference:
    fresh: list[int]  # positions in the deck of the cards to print
    take_out: list[Printed]
    record: list[Printed]  # what the designer has afterwards


def as_printed(
    project: Project, renderer: CardRenderer, deck: Iterable[Copy], with_backs: bool
) -> list[Printed]:
    keys = PrintKeys(project, renderer.theme)

    def printed(copy: Copy) -> Printed:
        fronts = renderer.die(copy.design) if copy.design.kind == "die" else (copy.front,)
        back = keys.key(copy.back) if copy.back and (with_backs or copy.always_backed) else None
        return Printed(copy.design.label, "".join(map(keys.key, fronts)), back)

    return list(map(printed, deck))


def difference(printed: Iterable[Printed], deck: Sequence[Printed]) -> Difference:
    """A printed card is kept if its keys still match. Backs count only where both prints have them."""
    spare: dict[str, Counter[Printed]] = {}
    for card in printed:
        spare.setdefault(card.front, Counter())[card] += 1
    kept: dict[int, Printed] = {}
    # Exact matches first, so that an equal card of another name is not kept in place of the card itself.
    for exact in (True, False):
        for position, card in enumerate(deck):
            if position in kept or not (alike := spare.get(card.front)):
                continue
            for old in [card] if exact else alike:
                if alike[old] and (old.back == card.back or None in (old.back, card.back)):
                    alike[old] -= 1
                    kept[position] = old._replace(name=card.name)
                    break
    return Difference(
        fresh=[position for position in range(len(deck)) if position not in kept],
        take_out=[card for alike in spare.values() for card in alike.elements()],
        record=[kept.get(position, card) for position, card in enumerate(deck)],
    )


def read_last_print(path: Path, deck: Sequence[Printed]) -> LastPrint | None:
    """None if nothing has been printed yet. The cards of an old record take their keys from `deck`."""
    try:
        if (record := read_record(path, VERSION)) is None:
            return None
        cards: list[Printed] = []
        for entry in record["cards"]:
            if not 0 < entry["count"] <= limits.CARDS - len(cards):
                raise ValueError
            card = Printed(str(entry["name"]), str(entry["front"]), str(entry["back"] or "") or None)
            cards += [card] * entry["count"]
    except (DamagedRecordError, ValueError, KeyError, TypeError):
        raise DesignError(
            "The record of the last print cannot be read.",
            place(path),
            "Print once without --changed, which writes it anew.",
        ) from None
    return (
        LastPrint(cards) if record["version"] == VERSION else LastPrint(_matched_by_name(cards, deck), True)
    )


def write_last_print(path: Path, cards: Iterable[Printed]) -> None:
    entries = [{**card._asdict(), "count": count} for card, count in Counter(cards).items()]
    write_record(path, VERSION, {"cards": entries})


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
