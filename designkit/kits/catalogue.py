"""The names, types and keywords by which one card's text can refer to others."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from designkit.kits.phrases.descriptions import Catalogue
from designkit.kits.phrases.reader import LONGEST, stated
from designkit.kits.phrases.words import Words, sentences, stems, words
from designkit.project import Project
from designkit.project.columns import columns_in_play
from designkit.project.kits import KitSpec

_LONGEST_TERM = 6  # words in a type
_NO_TERMS = (("card",), ("a",), ("the",), ("and",), ("or",), ("of",))


def make_catalogue(
    kit: KitSpec, project: Project, values: Sequence[Mapping[str, Any]], texts: Sequence[str]
) -> Catalogue:
    cards = frozenset(index for index, design in enumerate(project.designs) if design.kind == "card")

    def having(column: str) -> frozenset[int]:
        return frozenset(index for index in cards if not column or values[index][column])

    terms: dict[Words, set[int]] = defaultdict(set)
    names: dict[Words, set[int]] = defaultdict(set)
    sorting = {each.id: columns_in_play(each).sorting for each in project.lists}
    for index, design in enumerate(project.designs):
        if index not in cards:
            continue
        names[stems(words(design.label[:200]))].add(index)
        for header in sorting[design.list_id]:
            cell = stems(words(design.cells.get(header, "")[:200]))
            for term in (cell, *zip(cell)) if len(cell) <= _LONGEST_TERM else ():
                if all(map(str.isalpha, term)) and term not in _NO_TERMS:
                    terms[term].add(index)
        if values[index].get("health"):
            terms[str(values[index]["attack"]), "/", str(values[index]["health"])].add(index)
    for name, column in kit.columns.items():
        for nouns, designs in ((column.nouns, having(name)), (column.other_nouns, cards - having(name))):
            terms |= {stems(words(noun)): set(designs) for noun in nouns if designs}

    keywords = {name: set(having(name)) for name, column in kit.columns.items() if column.is_keyword}
    for index in cards if keywords else ():
        for some in (words(sentence.text) for sentence in sentences(texts[index])):
            for name in keywords.keys() & ((len(some) < LONGEST and stated(kit, some)) or {}):
                keywords[name].add(index)
    numbers = {name: column for name, column in kit.columns.items() if column.kind in ("number", "rank")}
    return Catalogue(
        cards,
        # A type goes before a name: with a card called Fish among the fish, "each Fish" is the type.
        {term: frozenset(designs) for term, designs in (names | terms).items() if term and designs},
        {name: having(column) for name, column in kit.places.items()},
        {stems(words(word)): name for name in numbers for word in (name, *numbers[name].headers.split())},
        {name: (kit.columns[name].phrases, frozenset(designs)) for name, designs in keywords.items()},
        kit.states,
        {
            name: [each.get(name) for each in values]
            for name in ("suit", "rank", "faction", "type")
            if name in kit.columns
        },
        kit.players[1] == 2,
    )
