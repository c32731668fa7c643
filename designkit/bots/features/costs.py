"""Costs in several resources: columns that share their names with the entries of a dict on each player.

Such a column, as `card.wood` beside `player.stock["wood"]`, may be a price. These features say how far the
seat is from affording the cards on offer, and how an option that names resources would change that. All
resources share them. Whether they mean anything in a game is left to training.
"""

from collections import defaultdict
from dataclasses import dataclass
from typing import Self

import numpy as np

from designkit.bots.features.encoding import Encoder
from designkit.bots.features.names import ME
from designkit.bots.network import Floats, Ints

MOST_TARGETS = 10
MOST_WORTHS = 2


@dataclass(frozen=True)
class Costs:
    stock: list[int]  # the fact for each resource
    prices: Floats  # [kind, resource]; like the next two, with a last row for no card
    worths: Floats  # [kind, n]: 1, and the other columns, from near 0 to 1
    named: Floats  # [key, resource]
    yields: Floats  # [kind, resource]: whether the card's category is named like the resource
    offered: Floats  # by zone: whether its cards may be for sale
    kept: Floats  # by zone: whether the seat keeps these cards in play

    @classmethod
    def found_in(cls, encoder: Encoder) -> Self | None:
        index, tables = encoder.index, encoder.tables
        numbers = list(index.columns.numbers)
        stocks: defaultdict[str, dict[str, int]] = defaultdict(dict)
        for name, fact in encoder.fact_numbers.items():
            holder, _, resource = name.rpartition("/")
            matching = [
                column
                for column in numbers
                if resource.lower() in (column.lower(), *column.lower().split("_"))
            ]
            if (
                holder.startswith(ME)
                and len(matching) == 1
                and (holder != ME or f"is/{resource}" in index.option_facts)
            ):
                stocks[holder][matching[0]] = fact
        stock = max(stocks.values(), key=len, default={})
        if len(stock) < 2:
            return None
        resources = [index.facts[fact].rpartition("/")[2] for fact in stock.values()]
        raw = np.vstack([tables.raw_by_kind, np.zeros_like(tables.raw_by_kind[:1])])
        others = raw[:, [n for n, name in enumerate(numbers) if name not in stock][:MOST_WORTHS]]
        others = (others - others.min(0)) / np.maximum(np.ptp(others, axis=0), 1e-6)
        words = [[word == resource for resource in resources] for word in tables.column_names[len(numbers) :]]
        ends = [False] * (encoder.zones - len(index.piles))
        hand = f"{ME}/hand"
        return cls(
            stock=list(stock.values()),
            prices=raw[:, list(map(numbers.index, stock))],
            worths=np.hstack([np.ones_like(raw[:, :1]), 0.1 + others]),
            named=np.array(
                [[key == resource for resource in resources] for key in (*index.keys, None)], np.float32
            ),
            yields=raw[:, len(numbers) :] @ np.array(words, np.float32).reshape(-1, len(stock)),
            offered=np.array(
                [name == hand or not name.startswith(("seat+", "discard")) for name in index.piles] + ends,
                np.float32,
            ),
            kept=np.array([name != hand and name.startswith(ME) for name in index.piles] + ends, np.float32),
        )

    def features(
        self, facts: Floats, counts: Floats, rows: Ints, keys: Ints, kinds: Ints
    ) -> tuple[list[Floats], list[Floats]]:
        """Inputs for the states and the options, both with and without a discount for kept cards."""
        stock = facts[:, self.stock]
        discounts = self.kept @ counts @ self.yields[:-1]
        on_offer = self.offered @ counts > 0
        change = self.named[keys].sum(1)
        state = [stock.sum(1), discounts.sum(1), np.sort(stock + discounts)]
        options = []
        for held in [stock + discounts, stock][: 1 + bool(self.yields.any())]:
            distance = np.maximum(self.prices[:-1] - held[:, None], 0).sum(2) + 1e6 * ~on_offer
            targets = distance.argsort(kind="stable")[:, :MOST_TARGETS]
            needs = self.prices[targets] - held[:, None]  # [decision, target, resource]
            short = np.take_along_axis(distance, targets, 1).astype(np.float32)
            spent = np.maximum(needs + stock[:, None], 0).sum(2)
            appeal = self.worths[targets] / (2 + short + spent / 4)[:, :, None]  # [decision, target, worth]
            best = appeal.max(1)
            attention = (appeal / best[:, None]) ** 8 * (short < 1e5)[:, :, None]
            attention /= attention.sum(1, keepdims=True) + 1e-9
            state += [4 * best, (attention * np.minimum(short, 99)[:, :, None]).sum(1)]
            # What one more, a second more and one less of each resource would do for the likely targets.
            wanted = [attention.transpose(0, 2, 1) @ (needs > n).astype(np.float32) for n in (0, 1, -1)]
            for want, amount in zip(wanted, (change > 0, change > 1, change > 0), strict=True):
                options.append(want[rows] @ amount[:, :, None].astype(np.float32))
            most_needed = attention.transpose(0, 2, 1) @ np.maximum(needs, 0)
            options.append(most_needed[rows] @ change[:, :, None] / 2)
            paid = np.maximum(self.prices[kinds] - (held - stock)[rows], 0).sum(1)
            own = (
                self.worths[kinds]
                * (kinds % len(self.prices) < len(self.prices) - 1)[:, None]
                / (2 + paid / 4)[:, None]
            )
            options += [paid, np.minimum(own / best[rows], 2)]
        return state, options
