"""The card list as numbers: each design's columns, and how any two designs stand to each other."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from designkit.bots.network import Floats
from designkit.engine import CardDesign

MOST_COLUMNS = 80  # a category takes one for each of its words
MOST_WORDS = 16  # in one category
MOST_KINDS = 160  # in a longer list, designs that are much alike are counted as one kind
RELATED_CATEGORIES = 3
GAP_SCALE = 8  # small gaps in rank are told apart more finely than large ones
MOST_GROUPS = 12  # words of the first two categories


@dataclass(frozen=True)
class Columns:
    """Which columns a learner reads. Those that the rules mention come first."""

    numbers: dict[str, list[float]]  # each with its mean and scale
    categories: dict[str, list[str]]  # each with its words
    ranks: list[str]  # the numbers that cards are compared by
    kinds: dict[str, int]  # by `design_key`


def design_key(design: CardDesign) -> str:
    return f"{design.list_id}/{design.name}"


def _cells(design: CardDesign) -> Mapping[str, Any]:
    return {**design.values, "list": design.list_id}


def _number(cell: Any) -> float:
    return float(cell) if isinstance(cell, int | float) and abs(cell) < 1e15 else 0.0


def choose_columns(
    designs: Sequence[CardDesign], mentioned: Collection[str], unplayed: Collection[str]
) -> Columns:
    """Columns that are `unplayed`, such as art and serial numbers, count only if the rules mention them."""
    rows = list(map(_cells, designs))
    hidden = set(unplayed).difference(mentioned)
    names = dict.fromkeys(name for row in rows for name in row if name[:1] != "_" and name not in hidden)
    used = {name for name in names if name in mentioned or name.startswith("text_")}  # the latter are effects
    numbers: dict[str, list[float]] = {}
    categories: dict[str, list[str]] = {}
    seen: set[tuple[Any, ...]] = set()
    width = 0
    for name in sorted(names, key=lambda name: name not in used):
        cells = [row.get(name) for row in rows]
        if name.lower() in ("name", "count") or len(set(map(str, cells))) < 2 or width >= MOST_COLUMNS:
            continue
        amounts = tuple(map(_number, cells))
        if len(set(amounts)) > 1 and amounts not in seen:
            seen.add(amounts)
            numbers[name] = [float(np.mean(amounts)), float(max(np.std(amounts), np.ptp(amounts) / 4))]
            width += 1
        # Words that the rules never mention would be noise, unless there are no others.
        if any(isinstance(cell, str) for cell in cells) and (name in used or used.isdisjoint(categories)):
            words = Counter(str(cell) for cell in cells if cell is not None)
            order = list(dict.fromkeys(cells))
            grouping = ("grouping", *map(order.index, cells))  # a translation groups the designs alike
            if len(words) <= MOST_WORDS and max(words.values()) > 1 and grouping not in seen:
                seen.add(grouping)
                categories[name] = list(words)
                width += len(words)
    ranks = sorted(numbers, key=lambda name: (name not in mentioned, -len({row.get(name) for row in rows})))[
        :2
    ]

    def likeness(design: CardDesign) -> list[Any]:
        row = rows[design.index]
        return [*(str(row.get(name)) for name in categories), *(_number(row.get(name)) for name in numbers)]

    keys = list(dict.fromkeys(map(design_key, sorted(designs, key=likeness))))
    count = min(len(keys), MOST_KINDS)
    return Columns(numbers, categories, ranks, {key: n * count // len(keys) for n, key in enumerate(keys)})


class CardTables:
    """Arrays by design and by kind. Each category word that the table may show counts as a design too.

    A last row of zeros stands for no card, or a hidden one. So an index of -1 finds it.
    """

    def __init__(self, columns: Columns, designs: Sequence[CardDesign], words: Sequence[str]) -> None:
        category_of = {word: name for name, own in reversed(columns.categories.items()) for word in own}
        rows = [*map(_cells, designs), *({category_of[word]: word} for word in words)]
        self.printed = printed = max(columns.kinds.values()) + 1
        self.kinds = printed + len(words)
        kinds = [columns.kinds.get(design_key(design), self.kinds) for design in designs]
        self.kind_of = np.array([*kinds, *range(printed, self.kinds + 1)])
        self.by_word = {word: len(designs) + n for n, word in enumerate(words)}
        self.by_word |= {design.name: design.index for design in reversed(designs)}
        self.column_names = [*columns.numbers, *(w for own in columns.categories.values() for w in own)]
        self.column_labels = [
            *columns.numbers,
            *((name, w) for name, own in columns.categories.items() for w in own),
        ]
        self.kind_names = [*{kind: key for key, kind in columns.kinds.items()}.values(), *words]
        self.words_of = [
            [str(row[name]) for name in columns.categories if row.get(name) is not None] for row in rows
        ]

        count = len(columns.numbers)
        raw = np.zeros((len(rows) + 1, len(self.column_names)), np.float32)
        for line, row in zip(raw, rows, strict=False):
            line[:count] = [_number(row.get(name)) for name in columns.numbers]
            line[count:] = [str(row.get(name)) == w for name, own in columns.categories.items() for w in own]
        self.by_design = raw.copy()
        for column, (mean, scale) in enumerate(columns.numbers.values()):
            self.by_design[: len(designs), column] = (raw[: len(designs), column] - mean) / scale
        members = (self.kind_of == np.arange(self.kinds)[:, None]).astype(np.float32)
        members /= np.maximum(members.sum(1, keepdims=True), 1)
        self.raw_by_kind: Floats = members @ raw
        self.by_kind: Floats = members @ self.by_design
        relations = self._relations(columns)
        self.relation_names = list(relations)
        self.relations = np.zeros((self.kinds + 1, self.kinds, len(relations)), np.float32)
        self.relations[:-1] = np.stack(list(relations.values()), axis=2)
        self.pairs = self._pairs(columns)
        self.groups = [word for words in list(columns.categories.values())[:2] for word in words][
            :MOST_GROUPS
        ]
        belongs = self.raw_by_kind[:, count : count + len(self.groups)]
        # [kind, group, measure]: whether it belongs; if so, its rank, and whether that is the lowest.
        ranks = [
            self.raw_by_kind[:, [self.column_names.index(name)]] / columns.numbers[name][1]
            for name in columns.ranks[:1]
        ]
        ranks += [self._lowest(name)[:, None] for name in columns.ranks[:1]]
        self.by_group = np.stack([belongs, *(belongs * rank for rank in ranks)], axis=2)

    def _lowest(self, column: str) -> Floats:
        """By kind. Such cards often have a role of their own, as aces, blanks and jokers do."""
        rank = self.raw_by_kind[:, self.column_names.index(column)]
        lowest: Floats = (rank == rank[: self.printed].min()).astype(np.float32)
        lowest[self.printed :] = 0
        return lowest

    def _pairs(self, columns: Columns) -> Floats:
        """For two cards of one option, such as a card and a pile's top: relations, and gaps in rank."""
        table = np.zeros((self.kinds + 1, self.kinds + 1, self.relations.shape[2] + 2), np.float32)
        table[:, :-1, :-2] = self.relations
        for name in columns.ranks[:1]:
            rank = self.raw_by_kind[: self.printed, self.column_names.index(name)]
            gap = (rank[:, None] - rank) / columns.numbers[name][1]
            for way, side in enumerate((gap, -gap), -2):
                table[: self.printed, : self.printed, way] = np.log1p(GAP_SCALE * np.maximum(side, 0))
        return table

    def _relations(self, columns: Columns) -> dict[str, Any]:
        """[a, b] says whether the relation holds from a card of kind a to one of kind b."""
        groups, start = {}, len(columns.numbers)
        for category, words in list(columns.categories.items())[:RELATED_CATEGORIES]:
            own = self.raw_by_kind[:, start : start + len(words)]
            groups[f"same {category}"] = own @ own.T > 0.5
            start += len(words)
        relations = {"same": np.eye(self.kinds), **groups}
        suits = list(groups.items())[:2]
        ranked = np.arange(self.kinds) < self.printed
        for order, name in enumerate(columns.ranks):
            rank = self.raw_by_kind[:, self.column_names.index(name)]
            gap = np.where(ranked & ranked[:, None], rank - rank[:, None], 0)
            relations[f"{name} above"] = gap > 0
            if order == 0:
                relations[f"{name} equal"] = (gap == 0) & ranked & ranked[:, None]
                steps = {"next": gap == 1, "before": gap == -1}
                relations |= {f"{name} {how}": holds for how, holds in steps.items()}
                scale = columns.numbers[name][1]
                steps |= {"above": gap > 0, "below": gap < 0, "gap": gap / scale, "sum": rank / scale}
                steps["lowest"] = self._lowest(name)
                relations |= {
                    f"{suit}, {name} {how}": alike * holds
                    for suit, alike in suits
                    for how, holds in steps.items()
                }
        return relations
