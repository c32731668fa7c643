"""The network's inputs: one row for each decision's state, and one for each option."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise, product
from math import prod

import numpy as np

from designkit.bots.features.costs import Costs
from designkit.bots.features.encoding import SPARE, EncodedBatch, Encoder
from designkit.bots.features.names import ABOUT, ANY, FIRST, HAND, LAST, ME, TOP
from designkit.bots.network import Floats, Inputs, Ints

END_COLUMNS = 12  # of the columns, how many are read for a pile's top and bottom
FEW_KINDS = 20
MOST_LOOKUPS = 160
REACH = 3  # an option that is a position sees this far along a list; one less on a grid
OPTIONS_AT_ONCE = 128

# Inputs, by a title and the labels of each further axis; "" numbers that axis.
Blocks = dict[tuple[str, ...], np.ndarray]


class InputMaker:
    def __init__(self, encoder: Encoder) -> None:
        self.index = index = encoder.index
        self.tables = tables = encoder.tables
        facts = encoder.fact_numbers
        self.step_facts = np.array([facts[name] for name, steps in index.steps.items() for _ in steps], int)
        self.steps = np.array([step for steps in index.steps.values() for step in steps], np.float32)
        # Two more zones: all that the seat holds, and all that it sees.
        self.unions = np.zeros((2, encoder.zones), np.float32)
        self.unions[0, : index.long] = [name.startswith(ME) for name in index.piles[: index.long]]
        self.unions[1, : index.long] = 1
        self.about = encoder.pile_numbers[ABOUT] + 2 if ABOUT in index.piles else None
        # Cards are counted one design at a time only where that takes few inputs, or matters most.
        few = tables.kinds <= FEW_KINDS
        self.counted = [
            0,
            1,
            *(zone for zone, name in enumerate(index.piles, 2) if few or name in (HAND, ABOUT)),
        ]
        self.related = tables.relations[:-1].reshape(tables.kinds, -1)
        self.identities = np.eye(tables.kinds + 1, tables.kinds, dtype=np.float32)
        sums = [f"{pile}/sum/{column}" for pile in index.piles for column in index.columns.numbers]
        patterns, self.lookups = _lookups(
            [*index.facts, *[""] * (encoder.no_fact + 1 - len(index.facts)), *sums],
            index.keys,
            encoder.no_fact,
        )
        self.by_seat = _by_seat(facts, index.players)
        self.seat_facts = [
            facts.get(f"seat/#{seat}", encoder.no_fact) for seat in range(1, index.players + 1)
        ]
        keys = [encoder.key_numbers[word] for word in tables.groups]
        own = self.lookups[keys]
        of_groups = np.flatnonzero((own < encoder.no_fact).any(0) & (own <= encoder.no_fact).all(0))
        self.group_facts = own[:, of_groups]
        self.costs = Costs.found_in(encoder)
        ends = [*(("top", name) for name in index.tops), *(("bottom", name) for name in index.bottoms)]
        zones = [("all", ME), ("all", ANY), *index.piles, *ends]
        self.labels: dict[str, Sequence[object]] = {
            "fact": [*index.facts, *range(SPARE + 1)],
            "seat fact": [index.facts[fact] for fact in self.by_seat[0]],
            "option fact": [*index.option_facts, *range(SPARE)],
            "step": [(name, step) for name, steps in index.steps.items() for step in steps],
            "zone": zones,
            "end": ends,
            "counted": [zones[zone] for zone in self.counted],
            "kind": tables.kind_names,
            "column": tables.column_labels,
            "relation": tables.relation_names,
            "pair": [*tables.relation_names, "above by", "below by"],
            "group": tables.groups,
            "pattern": patterns,
            "group pattern": [patterns[column] for column in of_groups],
        }

    def __call__(self, decisions: EncodedBatch) -> Inputs:
        sizes = decisions.sizes
        rows, starts = np.arange(len(sizes)).repeat(sizes), sizes.cumsum() - sizes
        state, groups, options = self._blocks(decisions, rows, starts)
        return Inputs(_side_by_side(state), _side_by_side(groups, 2), _side_by_side(options), rows, starts)

    def names(self, decisions: EncodedBatch) -> list[list[str]]:
        """Of each input of the state, a group and an option. A name means the same after an edit."""
        sizes = decisions.sizes
        found = self._blocks(decisions, np.arange(len(sizes)).repeat(sizes), sizes.cumsum() - sizes)
        return [
            [
                repr((title, *labels))
                for (title, *axes), block in blocks.items()
                for labels in product(
                    *(
                        self.labels[axis][:size] if axis else range(size)
                        for axis, size in zip(axes, block.shape[kept:], strict=True)
                    )
                )
            ]
            for blocks, kept in zip(found, (1, 2, 1), strict=True)
        ]

    def _blocks(self, decisions: EncodedBatch, rows: Ints, starts: Ints) -> tuple[Blocks, Blocks, Blocks]:
        index, tables, facts = self.index, self.tables, decisions.facts
        count, whole = len(facts), len(index.piles) + 2
        counts = np.empty((count, decisions.counts.shape[1] + 2, tables.kinds), np.float32)
        counts[:, 2:] = decisions.counts
        counts[:, :2] = self.unions @ counts[:, 2:]
        columns = (counts.reshape(-1, tables.kinds) @ tables.by_kind).reshape(
            count, counts.shape[1], tables.by_kind.shape[1]
        )
        sums = columns[:, :whole]
        state: Blocks = {
            ("facts", "fact"): facts,
            ("steps", "step"): facts[:, self.step_facts] > self.steps,
            ("counts", "counted", "kind"): np.sqrt(counts[:, self.counted]),
            ("sums", "zone", "column"): sums,
            ("ends", "end", "column"): columns[:, whole:, :END_COLUMNS],
        }
        if self.about is not None:
            related = (counts[:, self.about] @ self.related).reshape(count, tables.kinds, -1)
            state[ABOUT, "zone", "relation"] = _squashed(counts @ related)
        if self.by_seat.size:
            seats = facts[:, self.seat_facts].argmax(1)
            state["by seat", "seat fact"] = np.take_along_axis(facts, self.by_seat[seats], 1)

        roles, sizes = len(index.roles), decisions.sizes[rows]
        numbers = decisions.options[:, : roles + index.keys_each].astype(np.intp)
        keys = numbers[:, roles:]
        kinds = tables.kind_of[numbers[:, 0]] if FIRST in index.roles else np.full(len(rows), -1)
        position = np.arange(len(rows)) - starts[rows]
        options: Blocks = {
            ("facts", "option fact"): decisions.options[:, roles + index.keys_each :],
            ("first",): position == 0,
            ("last",): position == sizes - 1,
            ("position",): position / sizes,
        }
        for role, designs in zip(index.roles, numbers.T, strict=False):
            title, own = f"card {role}", tables.kind_of[designs]
            options[title, "column"] = tables.by_design.take(designs, 0)
            if role == FIRST:
                options[f"{title} is", "kind"] = self.identities.take(own, 0)
            if role in (FIRST, LAST):
                options[title, "zone", "relation"] = self._relations(counts, rows, own)
            if role in (LAST, TOP) and FIRST in index.roles:
                options[f"{title} beside the first", "pair"] = tables.pairs[kinds, own]
        if self.lookups.size:
            known = np.hstack([facts, sums[:, 2:, : len(index.columns.numbers)].reshape(count, -1)])
            cells = self.lookups.take(keys.T, 0) + (rows * known.shape[1])[:, None]
            options["lookups", "pattern"] = known.take(cells).sum(0)
        if self.costs:
            state["costs", ""], options["costs", ""] = self.costs.features(
                facts, counts[:, 2:], rows, keys, kinds
            )
        return state, self._groups(facts, counts), options

    def _groups(self, facts: Floats, counts: Floats) -> Blocks:
        """For each suit or other group: its cards in each zone, and the numbers that bear its name."""
        by_group = self.tables.by_group
        (count, zones, kinds), (_, groups, measures) = counts.shape, by_group.shape
        found = (counts.reshape(-1, kinds) @ by_group.reshape(kinds, -1)).reshape(
            count, zones, groups, measures
        )
        return {
            ("cards", "", "zone"): found.transpose(0, 2, 3, 1),
            ("facts", "group pattern"): facts[:, self.group_facts],
            ("is", "group"): np.broadcast_to(np.eye(groups, dtype=np.float32), (count, groups, groups)),
        }

    def _relations(self, counts: Floats, rows: Ints, kinds: Ints) -> Floats:
        """How each option's card stands to the cards of every zone."""
        relations = self.tables.relations
        found = np.zeros((len(rows), counts.shape[1], relations.shape[2]), np.float32)
        with_card = (kinds < self.tables.kinds).nonzero()[0]
        for start in range(0, len(with_card), OPTIONS_AT_ONCE):
            part = with_card[start : start + OPTIONS_AT_ONCE]
            found[part] = _squashed(counts.take(rows[part], 0) @ relations.take(kinds[part], 0))
        return found


def _squashed(amounts: Floats) -> Floats:
    """The step from none to one matters more than that from five to six."""
    scale = np.abs(amounts)
    scale *= 0.25
    scale += 0.75
    amounts /= scale
    return amounts


def _side_by_side(blocks: Blocks, kept: int = 1) -> Floats:
    """As one array, with so many axes before that of the inputs."""
    flat = [block.reshape(*block.shape[:kept], prod(block.shape[kept:])) for block in blocks.values()]
    return np.concatenate(flat, axis=kept, dtype=np.float32)


def _lookups(names: list[str], keys: list[str], nothing: int) -> tuple[list[tuple[int, str]], Ints]:
    """Patterns, and by [key, pattern] the number that has the key in its name, as `gems/red` has `red`.

    A column holds one pattern, such as `gems/*`, so that all keys share its weights. A position also finds
    its neighbours, which makes this a convolution over a board.
    """
    numbers = {key: n for n, key in enumerate(keys)}
    patterns: defaultdict[tuple[int, str], dict[int, int]] = defaultdict(dict)
    for column, name in enumerate(names):
        for key, distance, pattern in _patterns(name.split("/")):
            if key in numbers:
                patterns[distance, pattern][numbers[key]] = column
    shared = [pattern for pattern in sorted(patterns) if len(patterns[pattern]) > 1][:MOST_LOOKUPS]
    table = np.full((len(keys) + 1, len(shared)), nothing)
    for column, found in enumerate(map(patterns.__getitem__, shared)):
        table[list(found), column] = list(found.values())
    return shared, table


def _patterns(steps: list[str]) -> Iterator[tuple[str, int, str]]:
    """For each key that finds this name: the key, how far it lies from it, and the name without it."""

    def without(at: int, length: int, offset: object) -> str:
        return "/".join([*steps[:at], f"{ANY}{offset}", *steps[at + length :]])

    for at, step in enumerate(steps):
        yield step.removeprefix("="), 0, without(at, 1, step[:1] == "=")
        if (here := _position(step)) is not None:
            for offset in (*range(-REACH, 0), *range(1, REACH + 1)):
                yield f"#{here - offset}", abs(offset), without(at, 1, offset)
    for at, (row, column) in enumerate(pairwise(map(_position, steps))):
        if row is not None and column is not None:
            for down in range(1 - REACH, REACH):
                for across in range(1 - REACH, REACH):
                    yield (
                        f"#{row - down}/#{column - across}",
                        max(abs(down), abs(across)) - 1,
                        without(at, 2, (down, across)),
                    )


def _position(step: str) -> int | None:
    return int(step[1:]) if step[:1] == "#" and step[1:].isdecimal() else None


def _by_seat(facts: dict[str, int], players: int) -> Ints:
    """[seat, n]: the numbers of lists that have one entry for each player, counted from that seat."""
    lists = defaultdict(list)
    for name, number in facts.items():
        head, _, last = name.rpartition("/")
        if (position := _position(last)) is not None and not head.startswith("seat"):
            lists[head].append((position, number))
    found = [[number for _, number in sorted(own)] for own in lists.values() if len(own) == players]
    return np.array([[n for own in found for n in own[seat:] + own[:seat]] for seat in range(players)], int)
