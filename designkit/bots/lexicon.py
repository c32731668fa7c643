"""Clues and the features that they stand for.

A clue is a subject with a fact, such as "the 7 of fish" with "my hand holds 4 cards". It is spelled out
into features only once, when it is first met, so weighing an option costs one look-up for each clue.
Features are named by content, never by place in the list, so what is learned carries over to a variant.
"""

from array import array
from collections.abc import Iterator, Mapping
from math import copysign, log2
from typing import Any

import numpy as np
from numpy.typing import NDArray

from designkit.bots.columns import FIRST_AT, PROBES, SIZE, TOP, Columns
from designkit.bots.view import HEEDED, Fact, Heed

Subject = tuple[str, int, str, Any]  # question, place in a tuple, what is picked, and which one
Clue = tuple[Subject, Fact]
Traits = list[tuple[str, float]]
Floats = NDArray[np.float64]

FEW_DESIGNS = 24  # up to here, each design learns its own answer to each fact


class _Row(dict[Fact, int]):
    def __init__(self, lexicon: "Lexicon", subject: Subject) -> None:
        self.lexicon = lexicon
        self.subject = subject

    def __missing__(self, fact: Fact) -> int:
        self[fact] = clue = self.lexicon.learn(self.subject, fact)
        return clue


class Lexicon(dict[Subject, _Row]):
    """`lexicon[subject][fact]` is a clue's number, and `lexicon.weights[number]` its weight."""

    def __init__(self, columns: Columns) -> None:
        self.columns = columns
        self.clues: list[Clue] = []
        self.weights: list[float] = []
        self.features: dict[str, int] = {}
        self.policy: Mapping[str, float] = {}
        self.heed_all = Heed(columns.categories)
        self.heeds: dict[str, Heed] = {}  # by question
        self._entries = (array("q"), array("q"), array("d"))
        self._subject_traits: dict[Subject, tuple[Traits, Traits]] = {}
        self._fact_traits: dict[Fact, Traits] = {}

    def __missing__(self, subject: Subject) -> _Row:
        self[subject] = row = _Row(self, subject)
        return row

    def matrix(self) -> tuple[NDArray[np.int64], NDArray[np.int64], Floats]:
        """For every feature of every clue: the clue, the feature and its value."""
        clues, features, values = self._entries
        return np.array(clues), np.array(features), np.array(values)

    def use(self, policy: Mapping[str, float]) -> None:
        if policy != self.policy:
            self.policy = policy
            heeded = [name.split(HEEDED)[1:] for name in policy if name.startswith(HEEDED)]
            self.heeds = {
                question: Heed(self.columns.categories, {(n, way) for q, n, way in heeded if q == question})
                for question, _, _ in heeded
            }
            clues, features, values = self.matrix()
            weights = np.array([policy.get(name, 0.0) for name in self.features])
            self.weights = np.bincount(clues, weights[features] * values, len(self.clues)).tolist()

    def learn(self, subject: Subject, fact: Fact) -> int:
        clue = len(self.clues)
        fact = tuple(fact)  # a plain one, that other processes can compare
        self.clues.append((subject, fact))
        clues, features, values = self._entries
        known, policy = self.features, self.policy
        weight = 0.0
        for name, value in self._spell_out(subject, fact):
            # Values and weights are both short binary fractions, so sums are exact in any order.
            value = round(value * 64) / 64
            if value:
                clues.append(clue)
                features.append(known.setdefault(name, len(known)))
                values.append(value)
                weight += policy.get(name, 0.0) * value
        self.weights.append(weight)
        return clue

    def _spell_out(self, subject: Subject, fact: Fact) -> Iterator[tuple[str, float]]:
        if subject not in self._subject_traits:
            self._subject_traits[subject] = self._of_subject(subject)
        if fact not in self._fact_traits:
            self._fact_traits[fact] = self._of_fact(fact)
        broad, narrow = self._subject_traits[subject]
        for first, a in broad + narrow if fact[0] == "always" else broad:
            for second, b in self._fact_traits[fact]:
                yield f"{first}|{second}", a * b
        for name in self._of_both(subject, fact):
            yield f"{subject[0]}|{subject[1]}|{name}", 1.0

    def _of_design(self, index: int) -> tuple[Traits, Traits]:
        kind, columns = self.columns.kinds[index], self.columns
        broad: Traits = [(f"{column}={kind.values.get(column)}", 0.7) for column in columns.categories]
        narrow: Traits = [(f"{column}={kind.values.get(column)}", 1.0) for column in columns.scales]
        for column, (middle, reach) in columns.scales.items():
            broad.append((column, ((kind.values.get(column) or 0) - middle) / reach))
        few = len(columns.kinds) <= FEW_DESIGNS
        (broad if few else narrow).append((f"is {kind.name}", 0.7))
        return broad, narrow

    def _of_subject(self, subject: Subject) -> tuple[Traits, Traits]:
        """Broad traits are crossed with every fact; narrow ones only stand by themselves."""
        question, slot, what, which = subject
        broad: Traits = [(f"{what} {which}", 1.0)]
        narrow: Traits = []
        if what == "card":
            broad, narrow = self._of_design(which)
            broad.append(("card", 1.0))
        elif what == "value" and isinstance(which, int | float) and not isinstance(which, bool):
            broad.append(("amount", _squash(which)))
        return [(f"{question}|{slot}|{n}", v) for n, v in broad], [
            (f"{question}|{slot}|{n}", v) for n, v in narrow
        ]

    def _of_fact(self, fact: Fact) -> Traits:
        match fact:
            case ("number", name, number):
                bands = [(f"{name}~{round(_squash(number) * 4)}", 0.5), (name, _squash(number) - 0.5)]
                return [(f"{name}={number}", 0.5), *bands]
            case ("holds", name, index):
                broad, narrow = self._of_design(index)
                traits = broad + narrow if name.endswith(" top") else broad
                return [(f"{name} {trait}", value * 0.7) for trait, value in traits]
            case ("step", name, rank, step):
                return [(f"{name} {rank} {label}", 0.5) for label in _steps(step)]
            case ("precedence", first, second, _, place, outranked, size):
                details = ("", f"place {place}", f"size {size} {place >= 0}")
                return [(f"{second} outranks by {first} {outranked} {detail}", 1.0) for detail in details]
            case ("standing", name, category, code):
                return [(f"{name} {category} {label}", 0.7) for label in self._standing(code)]
        return [(" ".join(map(str, fact)), 2.0 if len(fact) == 1 else 0.7)]

    def _standing(self, code: int) -> list[str]:
        place, size = code >> FIRST_AT & 3, code >> SIZE & 7
        probes = [name for bit, name in enumerate(self.columns.probe_names, PROBES) if code >> bit & 1]
        beaten = code >> PROBES & 1
        labels = [f"count {code & 3}", f"place {place}", f"top {code >> TOP & 1}", *probes]
        labels += [f"place {place} beaten {beaten}", f"place {place} beaten {beaten} size {size}"]
        return [*labels, f"all of {probes}", f"count {code & 3} beaten {beaten}"]

    def _of_both(self, subject: Subject, fact: Fact) -> Iterator[str]:
        """What only shows when the two are compared: the same suit, a cost within reach, a total of 21."""
        columns = self.columns
        _, _, what, which = subject
        own = self._values(which) if what == "card" else {"it": which} if what == "value" else {}
        if fact[0] not in ("number", "word", "holds"):
            return
        seen = self._values(fact[2]) if fact[0] == "holds" else {"": fact[2]}
        for own_name, mine in own.items():
            comparable = own_name in ("it", *columns.ranks) and not fact[1].endswith((" size", "round"))
            for seen_name, theirs in seen.items():
                name = f"{own_name} against {fact[1]} {seen_name}"
                if isinstance(mine, str):
                    if mine == theirs:
                        yield f"{name} same"
                elif comparable and type(mine) in (int, float) and type(theirs) in (int, float):
                    yield from (f"{name} {label}" for label in _steps(round(mine - theirs)))
                    yield f"{name} total {round(mine + theirs)}"

    def _values(self, index: int) -> dict[str, Any]:
        kind, columns = self.columns.kinds[index], self.columns
        return {"name": kind.name} | {c: kind.values.get(c) for c in (*columns.categories, *columns.ranks)}


def _squash(number: float) -> float:
    return copysign(log2(1 + min(abs(number), 1000)), number) / 4


def _steps(step: int) -> list[str]:
    sign = (step > 0) - (step < 0)
    return [f"sign {sign}", f"by {max(-12, min(12, step))}", f"by about {round(_squash(step) * 4)}"]
