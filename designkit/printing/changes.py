"""What was printed last time, and what has changed since."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from designkit.errors import DesignError, place
from designkit.printing.deck import Copy
from designkit.project import write_atomic


class Printed(NamedTuple):
    """One card in the designer's box."""

    name: str
    front: str
    back: str | None  # None if it was printed without one


@dataclass(frozen=True)
class Difference:
    fresh: list[int]  # positions in the deck of the cards to print
    take_out: list[Printed]
    box: list[Printed]  # what the designer has afterwards


def as_printed(copy: Copy, with_backs: bool) -> Printed:
    return Printed(copy.design.label, copy.front.key, copy.back.key if with_backs and copy.back else None)


def difference(box: Iterable[Printed], deck: Sequence[Printed]) -> Difference:
    """A card in the box still serves if it looks right. Backs count only where both prints have them."""
    spare: dict[str, Counter[Printed]] = {}
    for card in box:
        spare.setdefault(card.front, Counter())[card] += 1
    serving: dict[int, Printed] = {}
    # Exact matches first, so that a look-alike never takes the place of the card itself.
    for exact in (True, False):
        for position, card in enumerate(deck):
            if position in serving or not (alike := spare.get(card.front)):
                continue
            for old in [card] if exact else alike:
                if alike[old] and (old.back == card.back or None in (old.back, card.back)):
                    alike[old] -= 1
                    serving[position] = old._replace(name=card.name)
                    break
    return Difference(
        fresh=[position for position in range(len(deck)) if position not in serving],
        take_out=[card for alike in spare.values() for card in alike.elements()],
        box=[serving.get(position, card) for position, card in enumerate(deck)],
    )


def read_box(path: Path) -> list[Printed] | None:
    """None if nothing has been printed yet."""
    try:
        box = []
        for entry in json.loads(path.read_bytes())["cards"]:
            if not 0 < entry["count"] < 10**6:
                raise ValueError
            box += [
                Printed(str(entry["name"]), str(entry["front"]), entry["back"] and str(entry["back"]))
            ] * entry["count"]
    except (FileNotFoundError, NotADirectoryError):
        return None
    except (OSError, ValueError, KeyError, TypeError):
        raise DesignError(
            "The record of the last print cannot be read.",
            place(path),
            "Print once without --changed, which writes it anew.",
        ) from None
    return box


def write_box(path: Path, box: Iterable[Printed]) -> None:
    cards = [{**card._asdict(), "count": count} for card, count in Counter(box).items()]
    write_atomic(path, json.dumps({"cards": cards}, indent=1).encode())
