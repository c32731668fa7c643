"""A game's designs as its kit or its own phrases play them."""

import ast
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import Any

from designkit.engine.game import TEXT
from designkit.errors import place
from designkit.kits.columns import check_headers, find_headers, kit_values
from designkit.kits.phrases.clauses import Grammar, Rewording
from designkit.kits.phrases.descriptions import Catalogue, Descriptions
from designkit.kits.phrases.effects import Description, Effect, ForPlayers, Step, steps, within
from designkit.kits.phrases.patterns import pattern
from designkit.kits.phrases.playing import CardText
from designkit.kits.phrases.reader import PLAY, TextReader, TextReading, abilities
from designkit.kits.phrases.vocabulary import Source, checked_pattern, own_triggers, read_phrases
from designkit.kits.phrases.words import Words, stems, words
from designkit.project import Design, Mode, Project, setting_place
from designkit.project.kits import KITS, KitSpec, Trigger, kit_spec
from designkit.project.markup import plain_text
from designkit.project.roles import ROLES, headers_named
from designkit.text.placeholders import Placeholders

_LONGEST_TERM = 6  # words in a name or a type


@dataclass(frozen=True)
class PlayedDesign:
    design: Design
    values: Mapping[str, Any]  # to lay over the design's own
    played: Sequence[str] = ()  # sentences
    unplayed: Sequence[str] = ()
    header: str | None = None  # of its text

    @property
    def methods(self) -> set[str]:
        """Those of the phrases that its text calls."""
        return {step.method for effect in self.values[TEXT].abilities.values() for step in steps(effect)}


@dataclass(frozen=True)
class PlayedList:
    designs: Sequence[PlayedDesign]
    examples: Sequence[str]  # of what the rules understand
    unread: Sequence[str]  # columns of numbers that the kit makes nothing of
    is_unchanged: bool  # the rules are a kit's, as it came

    def advice(self, sentence: str) -> str:
        nearest = next(iter(get_close_matches(sentence[:200], self.examples, 1, 0)), None)
        hint = f"The nearest phrase is “{nearest}”. " if nearest else ""
        return f"{hint}Reword it, or say what it means under [phrases] in game.toml."


def read_designs(project: Project, sources: Sequence[Source], mode: Mode) -> PlayedList | None:
    """None for rules that play no text."""
    triggers = own_triggers(sources)
    if project.kit is None and triggers is None:
        return None
    kit = kit_spec(project.kit)
    is_unchanged = project.kit is not None and sources[0].place == place(kit.rules)
    own = {name: Trigger((name.replace("_", " "),), gives=("it", "that")) for name in sorted(triggers or ())}
    kit = replace(
        kit, triggers={**kit.triggers, **{name: own[name] for name in own if name not in kit.triggers}}
    )
    rewordings = [
        Rewording(
            checked_pattern(text, setting_place(project, "phrases", text) if _is_odd(text) else ""), meaning
        )
        for text, meaning in project.phrases.items()
    ]
    grammar = grammar_of(kit, sources, mode.rules, rewordings)

    headers = {cards.id: find_headers(kit, cards) for cards in project.lists}
    lists = [cards for cards in project.lists if cards.kind == "card"]
    for cards in lists[:1]:
        check_headers(kit, cards, {name: "" for each in lists for name in headers[each.id]})
    rows = [(cards, design) for cards in project.lists for design in cards.designs]
    values = [
        kit_values(kit, cards, headers[cards.id] if cards in lists else {}, design) for cards, design in rows
    ]
    catalogue = _catalogue(kit, project, values)
    alike = defaultdict(set)
    for index, (_, design) in enumerate(rows):
        alike[design.name].add(index)

    placeholders, designs = Placeholders(project), []
    for index, (cards, design) in enumerate(rows):
        found, mine = headers[cards.id] if cards in lists else {}, values[index]
        text = "\n".join(design.cells.get(found.get(name, ""), "") for name in ("keywords", "text"))
        reader = TextReader(kit, grammar, Descriptions(catalogue, index, frozenset(alike[design.name])), mine)
        reading = reader.read(placeholders.fill(plain_text(text), design))
        _add_columns_that_play(kit, reader, reading, mine)
        mine = _with_text(kit, reading, mine)
        designs.append(PlayedDesign(design, mine, reading.played, reading.unplayed, found.get("text")))

    blank = dict.fromkeys((name for each in designs for name in each.values), 0)
    designs = [replace(each, values={**blank, **each.values}) for each in designs]
    unread = _unread(project, headers) if is_unchanged else []
    return PlayedList(designs, list(examples(kit, grammar)), unread, is_unchanged)


def _is_odd(text: str) -> bool:
    return any(mark in text for mark in "([])|") or not words(text)


def grammar_of(
    kit: KitSpec, sources: Sequence[Source], name: str | None, own: Sequence[Rewording] = ()
) -> Grammar:
    return Grammar(
        read_phrases(sources, name, _built_in()),
        own,
        [Rewording(pattern(text), meaning) for text, meaning in kit.phrases.items()],
        {name: column.phrases for name, column in kit.columns.items() if column.kind == "flag"},
        tuple(kit.scored_places),
    )


def source_of(path: Path) -> Source:
    return Source(str(path), ast.parse(path.read_text(encoding="utf-8")))


@cache
def _built_in() -> list[Source]:
    return [
        source_of(path)
        for path in (Path(__file__).with_name("base.py"), *(kit_spec(name).rules for name in KITS))
    ]


def examples(kit: KitSpec, grammar: Grammar) -> Iterator[str]:
    yield from dict.fromkeys(each.pattern.example for each in grammar.phrases)
    yield from (pattern(column.phrases[0]).example for column in kit.columns.values() if column.phrases)
    yield from (pattern(trigger.phrases[0]).example + ": …" for trigger in kit.triggers.values())


def _catalogue(kit: KitSpec, project: Project, values: Sequence[Mapping[str, Any]]) -> Catalogue:
    cards = frozenset(i for i, design in enumerate(project.designs) if project.list_of(design).kind == "card")

    def having(column: str) -> frozenset[int]:
        return frozenset(index for index in cards if not column or values[index][column])

    terms: dict[Words, set[int]] = defaultdict(set)
    sorting = {each.id: _sorting_headers(each.headers) for each in project.lists}
    for index, design in enumerate(project.designs):
        for header in sorting[design.list_id] if index in cards else ():
            cell = stems(words(design.cells.get(header, "")[:200]))
            for term in (cell, *((word,) for word in cell)) if len(cell) <= _LONGEST_TERM else ():
                if (
                    term
                    and all(word.isalpha() for word in term)
                    and term not in (("card",), ("a",), ("the",))
                ):
                    terms[term].add(index)
        if index in cards and "health" in values[index]:
            terms[(str(values[index]["attack"]), "/", str(values[index]["health"]))].add(index)
    for name, column in kit.columns.items():
        for noun in column.nouns:
            terms[stems(words(noun))] = set(having(name)) or terms[stems(words(noun))]
    # A type goes before a name: with a card called Fish among the fish, "each Fish" is the type.
    names: dict[Words, set[int]] = defaultdict(set)
    for index, design in enumerate(project.designs):
        if index in cards:
            names[stems(words(design.name[:200]))].add(index)
    numbers = {name: column for name, column in kit.columns.items() if column.kind in ("number", "rank")}
    return Catalogue(
        cards,
        {term: frozenset(designs) for term, designs in (names | terms).items() if term and designs},
        {name: having(column) for name, column in kit.places.items()},
        {stems(words(word)): name for name in numbers for word in (name, *numbers[name].headers.split())},
        kit.players[1] == 2,
    )


def _sorting_headers(headers: Sequence[str]) -> list[str]:
    """The columns whose words sort cards into kinds."""
    return headers_named(f"{ROLES['type']} {ROLES['colour']} types subtype tribe tags tag element", headers)


def _add_columns_that_play(
    kit: KitSpec, reader: TextReader, reading: TextReading, values: Mapping[str, Any]
) -> None:
    """A cell such as `coins` plays as a sentence would, unless the text says the like."""
    said = {step.method for each in reading.effects.get(PLAY, ()) for step in steps(each)}
    for name, column in reversed([*kit.columns.items()]):
        if column.plays and values[name]:
            sentence = column.plays.replace("{n}", str(values[name]))
            effect = reader.acting.effect(words(sentence))
            if effect is None:
                reading.unplayed.append(sentence)
            elif next(steps(effect)).method not in said:
                reading.effects.setdefault(PLAY, []).insert(0, effect)


def _with_text(kit: KitSpec, reading: TextReading, values: Mapping[str, Any]) -> dict[str, Any]:
    """With what the text states, its effects, and those effects as numbers for the bots."""
    text = CardText(abilities(reading.effects))
    found = {**values, **reading.columns, TEXT: text}
    found |= {
        f"on_{name}": int(name in text.abilities) for name in (PLAY, "score", "score_everyone", *kit.triggers)
    }
    played = {step.method for step in steps(text.abilities[PLAY])} if PLAY in text.abilities else set()
    for name, column in kit.columns.items():
        if played and played <= set(column.only) and not values.get(column.unless):
            found[name] = 1
    for trigger, effect in text.abilities.items():
        for name, size in _sizes(effect, "text" if trigger == PLAY else f"text_{trigger}"):
            found[name] = found.get(name, 0) + size
    return found


def _sizes(effect: Effect, prefix: str) -> Iterator[tuple[str, int]]:
    if isinstance(effect, Step):
        given = [value for _, value in effect.arguments]
        counts = [value.count for value in given if isinstance(value, Description)]
        numbers = [value for value in given if isinstance(value, int)]
        numbers = numbers or [count for count in counts if isinstance(count, int)] or [1]
        is_many = any(
            isinstance(v, Description) and v.count is None and v.designs and not v.among for v in given
        )
        yield f"{prefix}_{effect.method}{'_all' * is_many}", sum(numbers)
    for inner in within(effect):
        yield from _sizes(inner, prefix + "_others" * isinstance(effect, ForPlayers))


def _unread(project: Project, headers: Mapping[str, Mapping[str, str]]) -> list[str]:
    unread = []
    for cards in (cards for cards in project.lists if cards.kind == "card"):
        read = {cards.name_column, cards.count_column, *headers[cards.id].values()}
        read |= {*headers_named(ROLES["code"], cards.headers)}
        text = " ".join(
            design.cells.get(headers[cards.id].get("text", ""), "") for design in cards.designs
        ).lower()
        for header in (header for header in cards.headers if header not in read):
            is_number = any(isinstance(design.values.get(header), int | float) for design in cards.designs)
            if is_number and f"{{{header.lower().replace(' ', '_')}}}" not in text:
                unread.append(header)
    return list(dict.fromkeys(unread))
