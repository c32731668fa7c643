"""Costs in several resources: columns that share their names with the entries of a dict on each player.

Such a column, as `card.wood` beside `player.stock["wood"]`, may be a price. These features say which of the
cards on offer the seat could then nearly afford, now and just after each option. All resources share them.
Whether they mean anything in a game is left to training.
"""

from collections import defaultdict
from dataclasses import dataclass
from typing import Self

import numpy as np

from designkit.bots.features.encoding import Encoder
from designkit.bots.features.names import HAND, ME
from designkit.bots.network import Floats, Ints

MOST_TARGETS = 10
MOST_WORTHS = 2
SHORT_BY = np.array([0, 1, 2, 3, 5], np.float32)
FAR = 99


@dataclass(frozen=True)
class Costs:
    stock: list[int]  # the fact for each resource
    prices: Floats  # [kind, resource]; like the next two, with a last row for no card
    worths: Floats  # [kind, n]: the other columns, from 0 to 1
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
        return cls(
            stock=list(stock.values()),
            prices=raw[:, list(map(numbers.index, stock))],
            worths=others,
            named=np.array(
                [[key == resource for resource in resources] for key in (*index.keys, None)], np.float32
            ),
            yields=raw[:, len(numbers) :] @ np.array(words, np.float32).reshape(-1, len(stock)),
            offered=np.array(
                [name == HAND or not name.startswith(("seat+", "discard")) for name in index.piles] + ends,
                np.float32,
            ),
            kept=np.array([name != HAND and name.startswith(ME) for name in index.piles] + ends, np.float32),
        )

    def features(
        self, facts: Floats, counts: Floats, rows: Ints, keys: Ints, kinds: Ints
    ) -> tuple[list[Floats], list[Floats]]:
        """Inputs for the states and the options, both with and without a discount for kept cards."""
        stock, is_card = facts[:, self.stock], kinds < len(self.prices) - 1
        on_offer = self.offered @ counts > 0
        state, options = [stock.sum(1)], []
        for discounted in (True, False) if self.yields.any() else (False,):
            discounts = self.kept @ counts @ self.yields[:-1] * discounted
            held = stock + discounts
            distance = np.maximum(self.prices[:-1] - held[:, None], 0).sum(2) + FAR * ~on_offer
            targets = distance.argsort(kind="stable")[:, : min(MOST_TARGETS, max(1, on_offer.sum(1).max()))]
            gone = FAR * ~np.take_along_axis(on_offer, targets, 1)
            needs = self.prices[targets] - held[:, None]  # [decision, target, resource]
            now = self._within_reach(np.maximum(needs, 0).sum(2) + gone, targets)
            # An option that names a card pays for it, and one that names resources takes them.
            paid = np.maximum(self.prices[kinds] - discounts[rows], 0) * is_card[:, None]
            change = np.where(
                is_card[:, None], self.yields[kinds] * discounted - paid, self.named[keys].sum(1)
            )
            gone = gone[rows] + FAR * (targets[rows] == kinds[:, None])
            taken, given = (
                self._within_reach(
                    np.maximum(needs[rows] - sign * change[:, None], 0).sum(2) + gone, targets[rows]
                )
                - now[rows]
                for sign in (1, -1)
            )
            state += [now, discounts.sum(1), np.sort(held)]
            options += [taken, given * ~is_card[:, None], paid.sum(1)]
        return state, options

    def _within_reach(self, short: Floats, targets: Ints) -> Floats:
        """For each shortfall: how many targets lie within it, and the most that one has of each column."""
        within = (short.T[:, :, None] <= SHORT_BY).astype(np.float32)  # [target, row, shortfall]
        worths = self.worths[targets.T]
        best = [(within * worths[:, :, n, None]).max(0) for n in range(worths.shape[2])]
        return np.hstack([np.sqrt(within.sum(0)), *(2 * each for each in best)])
