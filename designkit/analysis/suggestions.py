"""The numbers that might mend a fault, each with the values that the game can take. None is tried here."""

import ast
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from statistics import median
from typing import Any

import numpy as np

from designkit.analysis.cards.pricing import cost_steps, nearest, steps_of, usual_cost
from designkit.analysis.cards.traits import is_far_beyond, number, shared_name
from designkit.analysis.evidence import Fault
from designkit.analysis.summary import Playtest
from designkit.project import Change, Design, column_key, for_players, select, selector_for
from designkit.simulation.printed_numbers import numbers_in, with_number
from designkit.simulation.setup import GameSetup

MOST_OPTIONS = 2
_SEAT_OPTION = re.compile(r"seat|first|second|last_player|head_start|komi")
_TARGET_OPTION = re.compile(r"target|goal|win")


@dataclass(frozen=True)
class Dial:
    """A cost, a printed number, a count or an option, and the values on the side that should help."""

    now: float
    steps: Sequence[float]  # the nearest first
    guess: float
    change: Callable[[float], Change]
    words: Callable[[float], str]
    is_suspect: bool = False  # it is far beyond the others of its kind


def dials_for(playtest: Playtest, fault: Fault) -> list[Dial]:
    """The likeliest first."""
    kind, evidence = fault[0], playtest.evidence
    subject: Any = fault[1]
    match kind:
        case "card":
            distance = next(each.distance for each in evidence.off_curve if each.designs == subject)
            found = card_dials(playtest, subject, distance.size)
        case "dead" if subject[0] in evidence.worthless:
            found = card_dials(playtest, subject, -1)
        case "dead":
            limit = next(each.dearest_played for each in evidence.dead_cards if (each.design,) == subject)
            found = list(_cost_dial(playtest, subject, -1, limit))
        case "combo":
            extra = next(each.extra.size for each in evidence.combos if each.designs == subject)
            each_card = [card_dials(playtest, [index], extra) for index in subject if extra > 0]
            found = [dials[rank] for rank in range(2) for dials in each_card if rank < len(dials)]
        case "decider":
            found = card_dials(playtest, subject, 1)
        case "strategy" if subject.rule == "always":
            found = list(_option_dials(playtest, options_about(playtest.setup, subject.subject)))
        case "crowding":
            found = list(_option_dials(playtest, options_about(playtest.setup, subject)))
        case "seat" | "side":
            found = list(_fairness_dials(playtest, kind, subject))
        case "stalls":
            found = list(_stall_dials(playtest))
        case _:
            found = []
    return [dial for dial in found if dial.steps]


def _dial(
    now: float,
    values: Sequence[float],
    way: float,
    guess: float,
    change: Callable[[float], Change],
    words: Callable[[float], str],
    is_suspect: bool = False,
) -> Dial:
    """`way` is above 0 to raise it."""
    steps = sorted((value for value in values if way * (value - now) > 0), key=lambda value: abs(value - now))
    return Dial(now, steps, nearest(steps or [now], guess), change, words, is_suspect)


def card_dials(playtest: Playtest, indexes: Sequence[int], distance: float) -> list[Dial]:
    dials = [
        *_cost_dial(playtest, indexes, distance),
        *_text_dials(playtest, indexes, distance),
        *_column_dials(playtest, indexes, distance),
    ]
    return sorted((dial for dial in dials if dial.steps), key=lambda dial: not dial.is_suspect)


def _cost_dial(
    playtest: Playtest, indexes: Sequence[int], distance: float, limit: float | None = None
) -> Iterator[Dial]:
    design = playtest.project.designs[indexes[0]]
    columns = playtest.columns[design.list_id]
    if (cost := columns.cost_of(design)) is None or indexes[0] in playtest.evidence.worthless:
        return
    if distance > 0:
        limit = playtest.evidence.highest_costs.get(design.list_id)
    steps = [step for step in cost_steps(columns) if limit is None or step <= limit]
    guess = usual_cost(columns, design)
    if guess is None or (guess - cost) * np.sign(distance) < 0.5 * (steps[-1] - steps[0]) / len(steps):
        guess = _cost_on_curve(playtest, indexes, distance) or cost * (1.7 if distance > 0 else 0.5)
    change, name = cell_setter(playtest, indexes, columns.cost or ""), _name(playtest, indexes)
    yield _dial(cost, steps, distance, guess, change, lambda n: f"{name} at a cost of {n:g}, not {cost:g}")


def _cost_on_curve(playtest: Playtest, indexes: Sequence[int], distance: float) -> float | None:
    """Where the curve reaches the card's impact. A flat curve, as of cards that are drawn, does not say."""
    own, curve = playtest.cards[indexes[0]], playtest.curves.of(tuple(indexes))
    cards = [playtest.cards[index] for index in (curve.indexes if curve else ())]
    heights = sorted((each.cost or 0, each.expected or 0) for each in cards)
    if not heights or (rise := heights[-1][1] - heights[0][1]) < abs(distance) / 2:
        return None
    return (own.cost or 0) + distance / rise * (heights[-1][0] - heights[0][0])


def _column_dials(playtest: Playtest, indexes: Sequence[int], distance: float) -> Iterator[Dial]:
    """A number that is part of the card's name, as a rank is, stays.

    One above 1 keeps its sign, unless it is on a strong card and is the only one below 0.
    """
    designs, name = playtest.project.designs, _name(playtest, indexes)
    design = designs[indexes[0]]
    columns, rows = playtest.columns[design.list_id], _rows(playtest, indexes)
    others = [each for each in columns.cards.designs if each.count and each not in rows]

    def dial(header: str, now: float, values: list[float]) -> Dial:
        is_suspect = _may_be_to_blame(playtest, indexes, distance) and is_far_beyond(now, values)
        way = -1 if is_suspect else -distance if _is_a_benefit(playtest, design, header) else distance
        guess = max(values) if is_suspect else median(values)
        may_cross = abs(now) <= 1 or (distance > 0 and now < 0 < min(values))
        return _dial(
            now,
            [step for step in steps_of([*values, now]) if step * now > 0 or may_cross],
            way,
            guess,
            cell_setter(playtest, indexes, header),
            lambda n: f"{name} with its {header.lower()} at {n:g}, not {now:g}",
            is_suspect,
        )

    for header in columns.numbers:
        values = [value for other in others if (value := number(other, header)) is not None]
        now = number(design, header)
        if now is not None and header != columns.cost and f"{now:g}" not in design.label.split():
            yield dial(header, now, values or [1])


def _may_be_to_blame(playtest: Playtest, indexes: Sequence[int], distance: float) -> bool:
    """Of an outsized number: on a strong card, or as a penalty on one that is of no use at any cost."""
    return distance > 0 or indexes[0] in playtest.evidence.worthless


def _is_a_benefit(playtest: Playtest, design: Design, header: str) -> bool:
    """Unless the list's other cards clearly do worse with more of it."""
    pairs = [
        (value, impact.effect.size)
        for index, impact in playtest.impacts.items()
        if (other := playtest.project.designs[index]) is not design
        if (value := number(other, header)) is not None
    ]
    table = np.array(pairs, float).T
    return len(pairs) < 5 or not table.std(1).all() or bool(np.corrcoef(table)[0, 1] > -2 / len(pairs) ** 0.5)


def _text_dials(playtest: Playtest, indexes: Sequence[int], distance: float) -> Iterator[Dial]:
    """The numbers in text that is played from its words, the largest first."""
    project, name = playtest.project, _name(playtest, indexes)
    design, played = project.designs[indexes[0]], playtest.setup.designs[indexes[0]].text
    columns, rows = playtest.columns[design.list_id], _rows(playtest, indexes)
    if not (header := columns.text) or not getattr(played, "abilities", None):
        return
    change = cell_setter(playtest, indexes, header)
    others = [
        n for each in columns.cards.designs if each not in rows for _, n in numbers_in(each.cells[header])
    ]

    def dial(spot: re.Match[str], now: int) -> Dial:
        def text(value: float) -> str:
            return with_number(project, spot, int(value), with_noun=True)

        def words(value: float) -> str:
            shown = " ".join(text(value).replace("*", "").split())
            return f"{name} with the text “{shown}”" + ", in every language" * (len(project.languages) > 1)

        is_suspect = _may_be_to_blame(playtest, indexes, distance) and is_far_beyond(now, others)
        guess = max(others) if is_suspect else now / 4 if distance > 0 else 2 * now
        values, way = range(1, 3 * now + 1, 1 + now // 100), -1 if is_suspect else -distance
        return _dial(now, values, way, guess, lambda value: change(text(value)), words, is_suspect)

    for spot, now in sorted(numbers_in(design.cells[header]), key=lambda each: -each[1]):
        if spot[0].isdigit():
            yield dial(spot, now)


def _rows(playtest: Playtest, indexes: Sequence[int]) -> list[Design]:
    """With the rows that are identical to these."""
    pairs = zip(playtest.project.designs, playtest.first_rows, strict=True)
    return [design for design, first in pairs if first in indexes]


def _name(playtest: Playtest, indexes: Sequence[int]) -> str:
    return "each " * (len(indexes) > 1) + shared_name([playtest.project.designs[index] for index in indexes])


def _selector(playtest: Playtest, indexes: Sequence[int]) -> str:
    project, rows = playtest.project, _rows(playtest, indexes)
    if len(rows) == 1:
        return selector_for(project, rows[0])
    names = list(dict.fromkeys(row.name for row in rows))
    by_name = names[0] if len(names) == 1 else f"name in {names}"
    if all(names) and select(project.designs, by_name) == rows:
        return by_name
    alike = [
        f"{column_key(h)} == {value!r}" for h in rows[0].cells if (value := number(rows[0], h)) is not None
    ]
    shared = [each for each in alike if set(rows) <= set(select(project.designs, each, allow_none=True))]
    return " and ".join([f"name in {names}", *shared])


def cell_setter(playtest: Playtest, indexes: Sequence[int], header: str) -> Callable[[object], Change]:
    target = f"{_selector(playtest, indexes)}.{column_key(header) or header}"
    return lambda value: Change("cell", target, (value,))


def _option_dials(playtest: Playtest, keys: Sequence[str], way: int = 0, step: float = 0.5) -> Iterator[Dial]:
    """Each way, unless one is given. The guess is a step of this share, or of 1."""
    setup = playtest.setup

    def dial(key: str, way: int) -> Dial:
        now, named = setup.options[key], key.replace("_", " ")
        change = for_players(
            playtest.project, Change("option", key, (now,)), playtest.mode.name, setup.players
        )
        values = [*option_steps(now, (0.25, 0.5, 0.75, 0.9, 1.1, 1.25, 1.5, 2, 3))]
        values += [now + n for n in (-2, -1, 1, 2) if now + n >= 0] * isinstance(now, int)
        guess = now * (1 + way * step) or way
        return _dial(
            now, [*{*values}], way, guess, change.with_value, lambda n: f"{named} at {n:g}, not {now:g}"
        )

    return (dial(key, each) for key in keys[:MOST_OPTIONS] for each in ([way] if way else [-1, 1]))


def _options_named(playtest: Playtest, pattern: re.Pattern[str]) -> list[str]:
    keys = number_options(playtest.setup)
    return [key for key in keys if pattern.search(column_key(key)) and not playtest.project.ruling(key)]


def _fairness_dials(playtest: Playtest, kind: str, who: object) -> Iterator[Dial]:
    """An option for the first seat more likely helps it, and any other the later ones."""
    if kind == "side":
        yield from _option_dials(playtest, options_about(playtest.setup, str(who)))
        return
    seats = [wins.value for wins in playtest.seats.values()]
    early_ahead = 1 if seats[0] > seats[-1] else -1
    for key in _options_named(playtest, _SEAT_OPTION)[:MOST_OPTIONS]:
        is_for_first = re.search("first|head", key) and not re.search("less|fewer|handicap", key)
        likelier = -early_ahead if is_for_first else early_ahead
        for way in (likelier, -likelier):
            yield from _option_dials(playtest, [key], way)


def _stall_dials(playtest: Playtest) -> Iterator[Dial]:
    def more_copies(index: int) -> Dial:
        design = playtest.project.designs[index]
        now, target = design.count, selector_for(playtest.project, design)
        return _dial(
            now,
            range(3 * max(now, playtest.players) + 1),
            1,
            2 * max(now, playtest.players),
            lambda n: Change("count", target, (n,)),
            lambda n: f"{n} copies of {design.label}, not {now}",
        )

    signs = playtest.evidence.stalls.common if playtest.evidence.stalls else ()
    yield from map(more_copies, dict.fromkeys(s.subject for s in signs if isinstance(s.subject, int)))
    yield from _option_dials(playtest, _options_named(playtest, _TARGET_OPTION), -1, step=0.25)


def number_options(setup: GameSetup) -> dict[str, float]:
    return {key: value for key, value in setup.options.items() if type(value) in (int, float)}


def options_about(setup: GameSetup, word: str) -> list[str]:
    """The game's numbers that bear on a choice: named after it, or read in an `if` that mentions it."""
    numbers = number_options(setup)
    parts = {part for part in column_key(word).split("_") if len(part) > 2}
    near = [key for key in numbers if parts & set(column_key(key).split("_"))]
    for script in setup.rules.values():
        branches = [node for node in ast.walk(ast.parse(script.text)) if isinstance(node, ast.If)]
        mentioning = [branch for branch in branches if _mentions(branch.test, word)]
        for branch in mentioning:
            inside = [node for statement in branch.body for node in ast.walk(statement)]
            read = [node for node in inside if isinstance(node, ast.Attribute) and node.attr in numbers]
            near += [node.attr for node in read if ast.unparse(node.value).endswith("options")]
    return list(dict.fromkeys(near))


def _mentions(test: ast.expr, word: str) -> bool:
    return any(isinstance(node, ast.Constant) and node.value == word for node in ast.walk(test))


def option_steps(value: float, factors: Sequence[float]) -> tuple[float, ...]:
    """Other values for an option, whole where it is."""
    if isinstance(value, int):
        steps = [round((value or 1) * factor + (0.01 if factor > 1 else -0.01)) for factor in factors]
        return tuple(dict.fromkeys(step for step in steps if step != value))
    return tuple(float(f"{(value or 1) * factor:.2g}") for factor in factors)
