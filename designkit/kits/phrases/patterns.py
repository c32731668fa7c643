"""Patterns of words: `Deal {n} (damage) to {targets}`, with `(optional)` parts and `[one|another]`.

A printed bracket is written `⟨so⟩`.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from designkit.kits.phrases.words import Words, sentences, stem, stems, words


@dataclass(frozen=True)
class Slot:
    name: str
    details: tuple[str, ...] = ()  # what follows a colon: `{cards:hand discard}`


Parts = tuple["str | Slot | tuple[Parts, ...]", ...]  # stems, slots and alternatives
SlotReader = Callable[[Slot, Words], Any]  # returns None for words that do not fit

_UNPRINTED = 987_654_000  # and the numbers after it
_PIECE = re.compile(r"\{(\w+)(?::([\w +]*))?\}|([][()|])|([^][(){}|]+|.)")


@dataclass(frozen=True)
class Pattern:
    text: str
    parts: Parts
    needs: frozenset[str]  # the stems that every match has
    slots: tuple[Slot, ...]

    def match(self, some: Words, read: SlotReader) -> Iterator[dict[str, Any]]:
        """Every way in which all of these words fit, as the values of the slots."""
        plain = stems(some)
        if self.needs.issubset(plain):
            yield from _match(self.parts, some, plain, read)

    @property
    def example(self) -> str:
        """The pattern without its choices, to show to a designer."""
        text = re.sub(r"\{(\w+):[^}]*\}", r"{\1}", self.text)
        while (shorter := re.sub(r"\([^][()]*\)|\[([^][()|]*)[^][()]*\]", r"\1", text)) != text:
            text = shorter
        return re.sub(r" (?=[,:])", "", " ".join(text.split())).replace("andor", "and/or")


@cache
def pattern(text: str) -> Pattern:
    """Raises ValueError if the brackets do not pair."""
    groups: list[tuple[str, list[list[Any]]]] = [("", [[]])]
    slots = []
    for name, details, mark, literal in _PIECE.findall(text):
        opening, choices = groups[-1]
        if name:
            slots.append(Slot(name, tuple(details.split())))
            choices[-1].append(slots[-1])
        elif literal:
            choices[-1] += stems(words(literal.replace("⟨", "(").replace("⟩", ")")))
        elif mark in "([":
            groups.append((mark, [[]]))
        elif mark == "|" and opening:
            choices.append([])
        elif opening + mark in ("()", "[]"):
            groups.pop()
            groups[-1][1][-1].append((*map(tuple, choices), *([()] if mark == ")" else [])))
        else:
            raise ValueError(f"its '{mark}' has no opening bracket")
    if len(groups) > 1:
        raise ValueError(f"its '{groups[-1][0]}' is never closed")
    parts = tuple(groups[0][1][0])
    return Pattern(text, parts, frozenset(part for part in parts if isinstance(part, str)), tuple(slots))


def literal_pattern(text: str, numbers: Sequence[str]) -> Pattern:
    """Printed text, of any number of sentences, with `{name}` in place of each of these numbers."""
    slots = {str(_UNPRINTED + index): Slot(name) for index, name in enumerate(numbers)}
    printed = text
    for number, slot in slots.items():
        printed = printed.replace(f"{{{slot.name}}}", number)
    plain = [word for each in sentences(printed) for word in stems(words(each.text))]
    parts = tuple(slots.get(word, word) for word in plain)
    return Pattern(text, parts, frozenset(plain).difference(slots), tuple(slots.values()))


def _match(parts: Parts, some: Words, plain: Words, read: SlotReader) -> Iterator[dict[str, Any]]:
    if not parts:
        if not some:
            yield {}
        return
    first, rest = parts[0], parts[1:]
    if isinstance(first, str):
        if plain and plain[0] == first:
            yield from _match(rest, some[1:], plain[1:], read)
    elif isinstance(first, Slot):
        for end in range(1, len(some) + 1) if rest else [len(some)] * bool(some):
            # What follows is tried first, since words are cheaper to compare than a slot is to read.
            for others in _match(rest, some[end:], plain[end:], read):
                if (value := read(first, some[:end])) is not None:
                    yield {first.name: value, **others}
    else:
        for choice in first:
            yield from _match(choice + rest, some, plain, read)


def any_words(slot: Slot, some: Words) -> Words:
    return some


def fits(text: str, some: Words) -> bool:
    return next(pattern(text).match(some, any_words), None) is not None


def whole_number(some: Words) -> int | None:
    """Up to five digits, or `a`."""
    if len(some) != 1:
        return None
    return 1 if stem(some[0]) == "a" else int(some[0]) if re.fullmatch(r"[0-9]{1,5}", some[0]) else None
