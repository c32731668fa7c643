"""The names, types and keywords by which one card's text can refer to others."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from designkit.kits.phrases.descriptions import Catalogue
from designkit.kits.phrases.words import Words, stems, words
from designkit.project import Project
from designkit.project.columns import columns_in_play
from designkit.project.kits import KitSpec

_LONGEST_TERM = 6  # words in a type
_NO_TERMS = (("card",), ("a",), ("the",), ("and",), ("or",), ("of",))


def make_catalogue(
    kit: KitSpec, project: Project, values: Sequence[Mapping[str, Any]], stated: Sequence[Mapping[str, int]]
) -> Catalogue:
    """`stated` are the columns that the text of each design states."""
    cards = frozenset(index for index, design in enumerate(project.designs) if design.kind == "card")

    def having(column: str) -> frozenset[int]:
        return frozenset(
            index for index in cards if not column or values[index][column] or column in stated[index]
        )

    terms: dict[Words, set[int]] = defaultdict(set)
    names: dict[Words, set[int]] = defaultdict(set)
    spelt: dict[Words, str] = {}
    sorting = {each.id: columns_in_play(each).sorting for each in project.lists}
    for index, design in enumerate(project.designs):
        if index not in cards:
            continue
        names[term := stems(words(design.label[:200]))].add(index)
        spelt[term] = design.label
        for header in sorting[design.list_id]:
            cell = words(design.cells.get(header, "")[:200])
            for typed in (cell, *zip(cell)) if len(cell) <= _LONGEST_TERM else ():
                if all(map(str.isalpha, typed)) and (term := stems(typed)) not in _NO_TERMS:
                    terms[term].add(index)
                    spelt[term] = " ".join(typed)
        if values[index].get("health"):
            terms[term := (str(values[index]["attack"]), "/", str(values[index]["health"]))].add(index)
            spelt[term] = "".join(term)
    untyped = cards - having("type")
    for name, column in kit.columns.items():
        for noun in (*column.nouns, *column.other_nouns):
            term, designs = stems(words(noun)), having(name) if noun in column.nouns else cards - having(name)
            if noun in column.other_nouns and term in terms:  # where Spell is a type, a Gear is no spell
                designs &= terms[term] | untyped
            terms |= {term: set(designs)} if designs else {}
            spelt[term] = noun

    numbers = {name: column for name, column in kit.columns.items() if column.kind in ("number", "rank")}
    # A word for a card, and for a type that the card is not of, is not understood.
    unclear = {term for term in names.keys() & terms.keys() if not names[term] <= terms[term]}
    return Catalogue(
        cards,
        # A type goes before a name: with a card called Fish among the fish, "each Fish" is the type.
        {
            term: frozenset(designs)
            for term, designs in (names | terms).items()
            if term and term not in unclear
        },
        {name: having(column) for name, column in kit.places.items()},
        {stems(words(word)): name for name in numbers for word in (name, *numbers[name].headers.split())},
        {name: (column.phrases, having(name)) for name, column in kit.columns.items() if column.is_keyword},
        kit.states,
        {
            name: [each.get(name) for each in values]
            for name in ("suit", "rank", "faction", "type")
            if name in kit.columns and not (name == "type" and _overlap(each[name] for each in values))
        },
        kit.players[1] == 2,
        {name: having(name) for name in kit.columns},
        spelt,
    )


def _overlap(types: Iterable[Any]) -> bool:
    """Beside `Flower`, a `Flower Crop` is neither of the same type nor of a different one."""
    said = [word for cell in set(types) if cell for word in {*stems(words(str(cell)))} if word.isalpha()]
    return len(said) > len(set(said))
