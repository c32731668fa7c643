"""A game's designs as its kit or its own phrases play them."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from designkit.errors import DesignError, suggest
from designkit.kits.catalogue import make_catalogue
from designkit.kits.cells import find_headers, kit_values, missing_headers, more_text, text_of, unread_headers
from designkit.kits.grammar import grammar_of, own_rewordings, with_own_triggers
from designkit.kits.phrases.abilities import (
    ENEMY,
    LASTING,
    PLAY,
    SCORE,
    SCORE_EVERYONE,
    TextReading,
)
from designkit.kits.phrases.clauses import Grammar
from designkit.kits.phrases.descriptions import Catalogue, Descriptions
from designkit.kits.phrases.effects import (
    ChooseOne,
    Description,
    Effect,
    ForPlayers,
    InTurn,
    PhraseCall,
    nodes,
    steps,
    within,
)
from designkit.kits.phrases.playing import CardText
from designkit.kits.phrases.reader import Refusal, TextReader
from designkit.kits.phrases.vocabulary import Phrase
from designkit.kits.phrases.words import sentences, words
from designkit.project import Design, Project, column_key
from designkit.project.kits import KitSpec, kit_spec
from designkit.project.markup import plain_text
from designkit.project.reader.guessing.cells import is_nothing
from designkit.text.placeholders import Placeholders

Status = Literal["blank", "played", "unplayed", "stale", "python"]


@dataclass(frozen=True)
class OwnRules:
    """What the source of a designer's own rules shows, beyond their kit."""

    words: Collection[str]  # its strings and attributes
    triggers: Collection[str]  # the moments in its calls of `resolve`; "*" for one that is computed
    sets_up: bool  # it has a `setup` of its own


@dataclass(frozen=True)
class PlayedDesign:
    index: int  # in the project, by which text refers to it
    design: Design
    values: Mapping[str, Any]  # to lay over the design's own
    text: CardText
    status: Status  # "python" is left to plain code, which names the card
    played: Sequence[str]  # sentences
    refusals: Sequence[Refusal]
    printed: str  # all that it says
    header: str | None  # of its text
    effects: Sequence[Phrase]  # those that were written for it

    @property
    def unplayed(self) -> list[str]:
        return [each.sentence for each in self.refusals]

    @property
    def written_for(self) -> list[str]:
        return [each.wording for each in self.effects]

    @property
    def numbers(self) -> Mapping[str, Any]:
        return self.text.numbers

    @property
    def methods(self) -> set[str]:
        """Those of the phrases that its text calls, with `choose` for a choice and `others` for a subject."""
        parts = [node for effect in self.text.abilities.values() for node in nodes(effect)]
        found = {node.method for node in parts if isinstance(node, PhraseCall)}
        found |= {"choose" for node in parts if isinstance(node, ChooseOne) and None not in node.options}
        return found | {"others" for node in parts if isinstance(node, ForPlayers)}


@dataclass(frozen=True)
class PlayedList:
    designs: Sequence[PlayedDesign]
    kit: KitSpec
    grammar: Grammar
    catalogue: Catalogue
    cells: Sequence[Mapping[str, Any]]  # each design's, under the kit's names for them
    faults: Sequence[DesignError]  # in those cells, for which the game cannot be played
    is_unchanged: bool  # the rules are a kit's, as it came
    is_dealt_by_kit: bool
    unread: Sequence[str]  # columns that may matter in play, and that such a kit makes nothing of

    @property
    def missing(self) -> list[Phrase]:
        """The effects for cards that the list lacks."""
        found = {effect for each in self.designs for effect in each.effects}
        return [each for each in self.grammar.phrases if each.card and each not in found]

    def reader(self, card: PlayedDesign, catalogue: Catalogue) -> TextReader:
        """To try other words on a card."""
        designs = [each.design for each in self.designs]
        index = next(index for index, each in enumerate(self.designs) if each is card)
        return _reader(self.kit, self.grammar, catalogue, designs, index, self.cells[index])


def read_designs(project: Project, phrases: Sequence[Phrase], own: OwnRules | None) -> PlayedList:
    """With no rules of its `own`, the game is its kit's."""
    kit, is_unchanged = kit_spec(project.kit), own is None
    if own is not None:
        named = {each.moment for each in phrases if "*" in own.triggers}
        kit = with_own_triggers(kit, {*own.triggers, *named})
    _check_moments(kit, phrases)
    grammar = grammar_of(kit, phrases, own_rewordings(project))
    headers = {
        cards.id: find_headers(kit, cards, project.phrases) if cards.kind == "card" else {}
        for cards in project.lists
    }
    faults = list(
        missing_headers(kit, project.lists[0], {name for each in headers.values() for name in each})
    )
    rows = [(cards, design, headers[cards.id]) for cards in project.lists for design in cards.designs]
    values = [kit_values(kit, cards, found, design, faults) for cards, design, found in rows]
    fill = Placeholders(project).fill
    texts = [fill(plain_text(text_of(design, found)), design) for _, design, found in rows]
    more = {
        cards.id: more_text(project, cards, headers[cards.id]) if project.kit else []
        for cards in project.lists
    }

    def read(catalogue: Catalogue, index: int) -> PlayedDesign:
        cards, design, found = rows[index]
        reader = _reader(kit, grammar, catalogue, project.designs, index, values[index])
        reading, played, refused = reader.read(texts[index])
        unplayed, effects = [each.sentence for each in refused], reader.own_effects
        status: Status = "played" if played else "blank"
        if _is_stale(
            effects, reading, unplayed, fill(plain_text(design.cells.get(found.get("text", ""), "")), design)
        ):
            status, reading, played = "stale", TextReading(), []
            refused = [Refusal(each.text) for each in sentences(texts[index])] or [Refusal("")]
        elif unplayed and own and _is_left_to_python(project, own, design, effects, unplayed):
            status, refused = "python", []
        for header in (header for header in more[cards.id] if not own or column_key(header) not in own.words):
            cause = f"The kit reads one column of text, and does not know when that under '{header}' happens."
            cell = design.cells.get(header, "").strip()
            refused += [] if is_nothing(cell) else [Refusal(plain_text(cell), cause)]
        reading = _with_columns_that_play(kit, reader, reading, values[index], refused)
        status = "unplayed" if refused and status != "stale" else status
        mine, text = _with_text(kit, reading, values[index])
        for name, column in kit.columns.items():
            if name not in found and column.fallback in reading.columns:  # stated in the text
                mine[name] = mine[column.fallback]
        return PlayedDesign(
            index, design, mine, text, status, played, refused, texts[index], found.get("text"), effects
        )

    catalogue = make_catalogue(kit, project, values, [{}] * len(rows))
    designs = [read(catalogue, index) for index in range(len(rows))]
    signs = ["with", *(noun for each in kit.columns.values() if each.is_keyword for noun in each.nouns)]
    asks = [any(sign in text.lower() for sign in signs) for text in texts]
    if any(asks) and any(each.text.keywords for each in designs):
        # "A unit with Guard" and "each Hazard" need the keywords of every card first.
        stated = [dict.fromkeys(each.text.keywords, 1) for each in designs]
        catalogue = make_catalogue(kit, project, values, stated)
        designs = [read(catalogue, each.index) if asks[each.index] else each for each in designs]

    blank = dict.fromkeys((name for each in designs for name in each.values), 0)
    designs = [replace(each, values={**blank, **each.values}) for each in designs]
    unread = unread_headers(project, headers) if is_unchanged else []
    return PlayedList(
        designs, kit, grammar, catalogue, values, faults, is_unchanged, not (own and own.sets_up), unread
    )


def _reader(
    kit: KitSpec,
    grammar: Grammar,
    catalogue: Catalogue,
    designs: Sequence[Design],
    index: int,
    cells: Mapping[str, Any],
) -> TextReader:
    alike = frozenset(at for at, each in enumerate(designs) if each.name == designs[index].name)
    return TextReader(kit, grammar, Descriptions(catalogue, index, alike), designs[index].label, cells)


def _check_moments(kit: KitSpec, phrases: Sequence[Phrase]) -> None:
    known = [*kit.triggers, *[LASTING] * bool(kit.stays)]
    for each in (each for each in phrases if each.moment and each.moment not in known):
        remedy = f'{suggest(each.moment, known)} A new one needs self.resolve(card, player, "{each.moment}").'
        raise DesignError(f"The moment '{each.moment}' never comes in these rules.", each.place, remedy)


def _is_stale(effects: Sequence[Phrase], reading: TextReading, unplayed: Sequence[str], printed: str) -> bool:
    """Whether a card lacks the wording of one of its effects, or has words beside it that nothing plays."""
    if not effects:
        return False
    found = {step.written_for for effect in reading.by_trigger().values() for step in steps(effect)}
    nearest = min(each.rank for each in effects)
    lacks = any((each.card, each.wording) not in found for each in effects if each.rank == nearest)
    return lacks or any(each.text in unplayed for each in sentences(printed))


def _is_left_to_python(
    project: Project, own: OwnRules, design: Design, effects: Sequence[Phrase], unplayed: Sequence[str]
) -> bool:
    """Beside a kit, they must name it. Other rules may name its type, or read a number that it repeats."""
    if project.kit:
        return not effects and design.label in own.words
    said = words(" ".join(unplayed))
    return design.label in own.words or any(
        value in own.words if isinstance(value, str) else key in own.words and str(value) in said
        for key, value in design.values.items()
        if value
    )


def _with_columns_that_play(
    kit: KitSpec, reader: TextReader, reading: TextReading, values: Mapping[str, Any], refused: list[Refusal]
) -> TextReading:
    """A cell such as `coins` plays as a sentence would. The text may repeat it, but not contradict it."""
    said = [step for effect in reading.abilities[0].effects for step in _unconditional(effect)]
    effects = []
    for name, column in kit.columns.items():
        if column.plays and values[name]:
            sentence = column.plays.replace("+{n}", f"{values[name]:+}")
            effect = reader.acting.effect(words(sentence))
            if effect in said:
                continue
            if isinstance(effect, PhraseCall) and all(step.method != effect.method for step in said):
                effects.append(effect)
            else:
                refused.append(
                    Refusal(sentence, f"That is what its cell for {name} means, and its text says otherwise.")
                )
    return reading.changed(0, effects=(*effects, *reading.abilities[0].effects))


def _unconditional(effect: Effect) -> Iterator[PhraseCall]:
    if isinstance(effect, PhraseCall):
        yield effect
    for inner in effect.effects if isinstance(effect, InTurn) else ():
        yield from _unconditional(inner)


def _with_text(
    kit: KitSpec, reading: TextReading, values: Mapping[str, Any]
) -> tuple[dict[str, Any], CardText]:
    """The values, with what the text states and its effects as numbers for the bots; and those effects."""
    abilities = reading.by_trigger()
    found = {**values, **reading.columns}
    keywords = tuple(name for name, column in kit.columns.items() if column.is_keyword and found[name])
    watched = [ENEMY + name for name, trigger in kit.triggers.items() if "{cards}" in str(trigger.wordings)]
    for name in (PLAY, SCORE, SCORE_EVERYONE, LASTING, *kit.triggers, *watched):
        found[f"on_{name}"] = int(name in abilities)
    played = {step.method for step in steps(abilities[PLAY])} if PLAY in abilities else set()
    for name, column in kit.columns.items():
        if played and played <= set(column.only) and not any(map(values.get, column.unless)):
            found[name] = 1
    for trigger, effect in abilities.items():
        for name, size in _sizes(effect, "text" if trigger == PLAY else f"text_{trigger}"):
            found[name] = found.get(name, 0) + size
    return found, CardText(abilities, keywords)


def _sizes(effect: Effect, prefix: str) -> Iterator[tuple[str, int]]:
    """`Each opponent draws 2 cards` is `text_others_draw`, 2."""
    if isinstance(effect, PhraseCall):
        given = [value for _, value in effect.arguments]
        cards = [value for value in given if isinstance(value, Description)]
        numbers = [value for value in given if isinstance(value, int)]
        numbers = numbers or [each.count for each in cards if isinstance(each.count, int)] or [1]
        is_many = any(each.count is None and each.designs and not each.among for each in cards)
        yield f"{prefix}_{effect.method}{'_all' * is_many}", sum(numbers)
    for inner in within(effect):
        yield from _sizes(inner, prefix + "_others" * isinstance(effect, ForPlayers))
