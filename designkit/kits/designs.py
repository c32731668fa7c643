"""A game's designs as its kit or its own phrases play them."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from designkit.errors import DesignError, suggest
from designkit.kits.catalogue import make_catalogue
from designkit.kits.cells import check_headers, find_headers, kit_values, text_of, unread_headers
from designkit.kits.grammar import grammar_of, own_rewordings, with_own_triggers
from designkit.kits.phrases.clauses import Grammar
from designkit.kits.phrases.descriptions import Catalogue, Descriptions
from designkit.kits.phrases.effects import Description, Effect, ForPlayers, InTurn, PhraseCall, steps, within
from designkit.kits.phrases.playing import CardText
from designkit.kits.phrases.reader import ENEMY, LASTING, PLAY, SCORE, SCORE_EVERYONE, TextReader, TextReading
from designkit.kits.phrases.vocabulary import Phrase
from designkit.kits.phrases.words import sentences, words
from designkit.project import Design, Project
from designkit.project.kits import KitSpec, kit_spec
from designkit.project.markup import plain_text
from designkit.text.placeholders import Placeholders

Status = Literal["blank", "played", "unplayed", "stale", "python"]


@dataclass(frozen=True)
class OwnRules:
    """What the source of a designer's own rules shows, beyond their kit."""

    words: Collection[str]  # its strings and attributes
    triggers: Collection[str]  # the moments in its calls of `resolve`; "*" for one that is computed


@dataclass(frozen=True)
class PlayedDesign:
    design: Design
    values: Mapping[str, Any]  # to lay over the design's own
    text: CardText
    status: Status  # "python" is left to plain code, which names the card
    played: Sequence[str]  # sentences
    unplayed: Sequence[str]
    header: str | None  # of its text
    effects: Sequence[Phrase]  # those that were written for it

    @property
    def written_for(self) -> list[str]:
        return [each.wording for each in self.effects]

    @property
    def numbers(self) -> Mapping[str, Any]:
        return self.text.numbers

    @property
    def methods(self) -> set[str]:
        """Those of the phrases that its text calls."""
        return {step.method for effect in self.text.abilities.values() for step in steps(effect)}


@dataclass(frozen=True)
class PlayedList:
    designs: Sequence[PlayedDesign]
    kit: KitSpec
    grammar: Grammar
    catalogue: Catalogue
    is_unchanged: bool  # the rules are a kit's, as it came
    unread: Sequence[str]  # columns that may matter in play, and that such a kit makes nothing of

    @property
    def missing(self) -> list[Phrase]:
        """The effects for cards that the list lacks."""
        found = {effect for each in self.designs for effect in each.effects}
        return [each for each in self.grammar.phrases if each.card and each not in found]


def read_designs(project: Project, phrases: Sequence[Phrase], own: OwnRules | None) -> PlayedList:
    """With no rules of its `own`, the game is its kit's."""
    kit, is_unchanged = kit_spec(project.kit), own is None
    if own is not None:
        named = {each.moment for each in phrases if "*" in own.triggers}
        kit = with_own_triggers(kit, {*own.triggers, *named})
    _check_moments(kit, phrases)
    grammar = grammar_of(kit, phrases, own_rewordings(project))
    headers = {cards.id: find_headers(kit, cards) if cards.kind == "card" else {} for cards in project.lists}
    check_headers(kit, project.lists[0], {name for found in headers.values() for name in found})
    rows = [(cards, design, headers[cards.id]) for cards in project.lists for design in cards.designs]
    values = [kit_values(kit, cards, found, design) for cards, design, found in rows]
    placeholders = Placeholders(project)
    texts = [placeholders.fill(plain_text(text_of(design, found)), design) for _, design, found in rows]
    catalogue = make_catalogue(kit, project, values, texts)
    alike = defaultdict(set)
    for index, (_, design, _) in enumerate(rows):
        alike[design.name].add(index)

    designs = []
    for index, (_, design, found) in enumerate(rows):
        nouns = Descriptions(catalogue, index, frozenset(alike[design.name]))
        reader = TextReader(kit, grammar, nouns, design.label, values[index])
        reading, played, unplayed = reader.read(texts[index])
        status: Status = "unplayed" if unplayed else "played" if played else "blank"
        printed = placeholders.fill(plain_text(design.cells.get(found.get("text", ""), "")), design)
        if _is_stale(reader.own_effects, reading, unplayed, printed):
            status, reading = "stale", TextReading()
            played, unplayed = [], [each.text for each in sentences(texts[index])] or [""]
        elif unplayed and own and _is_left_to_python(project, own, design, reader.own_effects, unplayed):
            status, unplayed = "python", []
        reading = _with_columns_that_play(kit, reader, reading, values[index], unplayed)
        status = "unplayed" if unplayed and status != "stale" else status
        mine, text = _with_text(kit, reading, values[index])
        header = found.get("text")
        designs.append(PlayedDesign(design, mine, text, status, played, unplayed, header, reader.own_effects))

    blank = dict.fromkeys((name for each in designs for name in each.values), 0)
    designs = [replace(each, values={**blank, **each.values}) for each in designs]
    unread = unread_headers(project, headers) if is_unchanged else []
    return PlayedList(designs, kit, grammar, catalogue, is_unchanged, unread)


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
    kit: KitSpec, reader: TextReader, reading: TextReading, values: Mapping[str, Any], unplayed: list[str]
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
                unplayed.append(sentence)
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
