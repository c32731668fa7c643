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
SHORT_BY = np.array([0, 1, 2, 3, 5], np.float32)[:, None]
FAR = np.float32(99)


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
    ) -> tuple[Floats, Floats]:
        """Inputs for the states and the options, both with and without a discount for kept cards.

        Decisions and options lie along the last axis, since numpy is slow along short ones.
        """
        stock, is_card = facts[:, self.stock].T, kinds < len(self.prices) - 1
        on_offer = (self.offered @ counts > 0).T
        absent = FAR * ~on_offer
        most = min(MOST_TARGETS, max(1, on_offer.sum(0).max()))
        prices, named = self.prices.T, self.named.take(keys.T, 0).sum(0).T
        state, options = [stock.sum(0)], []
        for discounted in (True, False) if self.yields.any() else (False,):
            discounts = (self.kept @ counts @ self.yields[:-1]).T * discounted
            held = stock + discounts
            distance = np.maximum(prices[:, :-1, None] - held[:, None], 0).sum(0) + absent
            targets = distance.argsort(0, kind="stable")[:most]
            gone = np.take_along_axis(absent, targets, 0)
            needs = prices.take(targets, 1) - held[:, None]  # [resource, target, decision]
            worths = self.worths.T.take(targets, 1)
            now = _within_reach(needs, gone, worths)
            # An option that names a card pays for it, and one that names resources takes them.
            paid = np.maximum(prices.take(kinds, 1) - discounts.take(rows, 1), 0) * is_card
            change = np.where(is_card, self.yields.T.take(kinds, 1) * discounted - paid, named)[:, None]
            needs, worths, before = (each.take(rows, -1) for each in (needs, worths, now))
            gone = gone.take(rows, 1) + FAR * (targets.take(rows, 1) == kinds)
            taken, given = (
                _within_reach(each, gone, worths) - before for each in (needs - change, needs + change)
            )
            state += [now, discounts.sum(0), np.sort(held, 0)]
            options += [taken, given * ~is_card, paid.sum(0)]
        return np.vstack(state).T, np.vstack(options).T


def _within_reach(needs: Floats, gone: Floats, worths: Floats) -> Floats:
    """For each shortfall: how many targets lie within it, and the most that one has of each column."""
    short = np.maximum(needs, 0).sum(0) + gone
    within = (short[:, None] <= SHORT_BY).astype(np.float32)  # [target, shortfall, row]
    return np.vstack([np.sqrt(within.sum(0)), *(2 * (within * each[:, None]).max(0) for each in worths)])
