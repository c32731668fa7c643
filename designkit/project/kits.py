"""What each kit declares in its kit.toml: its options, the columns that it reads, and its wordings."""

import re
import tomllib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from designkit.errors import DesignError, UsageError, suggest
from designkit.project.model import CardList
from designkit.project.roles import headers_named
from designkit.project.settings.parsing import key_place

KITS = ("deck-builder", "duel", "tricks", "shedding", "draft", "push-your-luck")
STARTERS = Path(__file__).parent.parent / "starter"  # files only, and no code
_LARGEST = 99_999


@dataclass(frozen=True)
class KitOption:
    default: int | bool | str
    help: str
    least: int = 0
    choices: Sequence[str] = ()
    names: str = ""  # the column whose cells it may also be
    needed_by: Sequence[str] = ()  # the methods of phrases that do nothing while it is 0
    needs: Mapping[str, str] = field(default_factory=dict)  # by choice, a column that some card must have
    usual: int = 0  # where it is needed

    @property
    def explained(self) -> str:
        choices = ", ".join(f'"{choice}"' for choice in self.choices)
        return f"{self.help} ({choices})" if choices else self.help

    def fault(self, value: object, named: Iterable[object] = ()) -> str | None:
        """The remedy, if it cannot take this value. `named` are the cells of its column `names`."""
        if isinstance(self.default, bool):
            return None if isinstance(value, bool) else "It takes true or false."
        if isinstance(self.default, str):
            known = [*self.choices, *filter(None, named)]
            return None if value in (self.default, *known) else suggest(str(value), map(str, known))
        fits = type(value) is int and self.least <= value <= _LARGEST
        return None if fits else f"It takes a whole number from {self.least} to {_LARGEST}."


@dataclass(frozen=True)
class Column:
    help: str = ""  # a column without any is not shown to designers
    kind: str = "number"  # or "rank", "text" or "flag"
    headers: str = ""  # other names for it
    default: int = 0
    needed: bool = False
    per_player: bool = False  # it counts copies that each player gets
    fallback: str = ""  # the column that stands in for it
    phrases: Sequence[str] = ()  # by which a card's text may state it
    says: str = ""  # what it means, in a card's read-back
    reminders: Sequence[str] = ()  # by which a card's text may explain it, in brackets
    plays: str = ""  # the sentence that it stands for
    needs: str = ""  # a column without which it would mean nothing
    nouns: Sequence[str] = ()  # for the cards that have it
    other_nouns: Sequence[str] = ()  # for those that do not
    types: Sequence[str] = ()  # that switch it on
    only: Sequence[str] = ()  # it is also on for a card with none but these effects
    unless: Sequence[str] = ()  # flags that keep the last two from switching it on

    @property
    def is_keyword(self) -> bool:
        return self.kind == "flag" and bool(self.phrases)


@dataclass(frozen=True)
class Trigger:
    phrases: Sequence[str] = ()  # `{cards}` in one says whose and which cards set it off
    own: Sequence[str] = ()  # wordings in which those cards are the player's
    enemy: Sequence[str] = ()  # or another player's
    also: Sequence[str] = ()  # other moments at which it happens
    sets: Sequence[str] = ()  # flags that it switches on
    needs: str = ""  # a column that a card needs, for it ever to happen
    unless: str = ""  # a column with which it would happen at other times too
    says: str = ""  # in a card's read-back
    this: str = ""  # where the card lies then, if not where it was played to
    it: str | None = None  # where the card that it is about may lie, if there is one
    number: bool = False  # it has an amount, for "that much"
    misses: Sequence[str] = ()  # methods that its words cover, but that do not set it off
    any_turn: bool = False  # it may come when the card's player is not taking their turn
    follows_draw: bool = False  # its words put it before the turn's draw, and the rules after it
    opposite: str = ""  # the words for the moment that comes whenever this one does not
    spent: str = ""  # a figure of the card that it is about, which is used up by then

    @property
    def wordings(self) -> list[str]:
        return [*self.phrases, *self.own, *self.enemy]


@dataclass(frozen=True)
class KitVerb:
    """What the reading of text must know about the method of a phrase."""

    says: str = ""  # in a card's read-back
    to: Sequence[str] = ()  # where it leaves its cards, if it moves them
    only: str = ""  # a column that all of its cards must have
    needs_kind: bool = False  # a bare "a card" would be open to doubt
    own_cards: bool = False  # with another player's, it would be open whose pile is meant
    follows: Sequence[str] = ()  # a condition asks what a step with one of these verbs did to "it"
    shows: bool = False  # it has cards looked at
    own_turn: bool = False  # only the player whose turn it is can do it
    is_last: bool = False  # no step can follow it
    is_price: bool = False  # it is all or nothing, so it must be a choice
    fetches: bool = False  # it brings cards into play, which may only just have left it
    at_once: bool = False  # two such steps can happen at the same time


@dataclass(frozen=True)
class KitSpec:
    name: str
    summary: str
    players: tuple[int, int]
    options: Mapping[str, KitOption]
    columns: Mapping[str, Column]
    triggers: Mapping[str, Trigger]
    places: Mapping[str, str]  # where cards can lie, with the column that a card needs to lie there
    phrases: Mapping[str, str]  # other wordings, as under [phrases] in game.toml
    synonyms: Mapping[str, str]
    verbs: Mapping[str, KitVerb]  # by method
    signs: Mapping[str, int] = field(default_factory=dict)  # headers and words that suggest it, by weight
    sentences: Mapping[str, str] = field(default_factory=dict)  # wordings that stand for several sentences
    table: Mapping[str, Any] = field(default_factory=dict)  # as [table] in game.toml; see `Presentation`
    examples: Sequence[str] = ()  # of text that it plays
    without: Sequence[str] = ()  # methods of the common phrases that mean nothing in it
    scored_places: Sequence[str] = ()
    never_played: str = ""  # the flag of cards whose text can only score
    stays: str = ""  # the column of cards that stay in play, and whose text may therefore last
    seem_lasting: Sequence[str] = ()  # methods that act once, but read as lasting on such a card
    states: Sequence[str] = ()  # words such as "damaged", each of which the rules test with `has`
    played_to: str = ""  # where any other card lies while its text is played
    shared_places: Sequence[str] = ()  # the piles that all players use
    # Clauses that games of this kind use in more than one sense, with what to tell the designer.
    ambiguous: Mapping[str, str] = field(default_factory=dict)
    ambiguous_if_it_stays: Mapping[str, str] = field(default_factory=dict)

    @property
    def folder(self) -> Path:
        return STARTERS / "kits" / self.name

    @property
    def rulebook(self) -> Path:
        return self.folder / "rulebook.md.j2"


def kit_named(text: str, where: str = "") -> str:
    name = re.sub(r"[\W_]+", "-", text.strip().lower())
    found = next((kit for kit in KITS if kit.replace("-", "") == name.replace("-", "")), None)
    if found is None:
        error = DesignError if where else UsageError
        raise error(f"There is no kit '{text:.60}'.", where, suggest(name, KITS))
    return found


@cache
def kit_spec(name: str | None) -> KitSpec:
    """With no name: what is common to all, which rules of the designer's own have too."""
    data = tomllib.loads((STARTERS / "kits" / "common.toml").read_text(encoding="utf-8"))
    if name is not None:
        own = tomllib.loads((STARTERS / "kits" / name / "kit.toml").read_text(encoding="utf-8"))
        merged = ("columns", "triggers", "phrases", "synonyms", "verbs", "ambiguous")
        for key in merged:  # the kit's own go first
            own[key] = own.get(key, {}) | {k: v for k, v in data[key].items() if k not in own.get(key, {})}
        data |= own
    for key, kind in (("options", KitOption), ("columns", Column), ("triggers", Trigger), ("verbs", KitVerb)):
        data[key] = {each: kind(**said) for each, said in data.get(key, {}).items()}
    data["players"] = tuple(data["players"])
    return KitSpec(name or "", **data)


def with_kit(settings: dict[str, Any], path: Path, rules: Path) -> dict[str, Any]:
    """The settings over their kit's defaults. Rules that build on a kit need not name it."""
    if "kit" not in settings and rules.is_file():
        try:
            text = rules.read_bytes().decode(errors="replace")
        except OSError:
            return settings  # said when the rules are read
        imported = " ".join(re.findall(r"^from designkit\.kits import (\([^)]*|.*)", text, re.MULTILINE))
        imported += " " + " ".join(re.findall(r"\bkits\.(\w+)", text))
        for name in KITS:
            if re.search(rf"\b{name.title().replace('-', '')}\b", imported):
                settings = {"kit": name} | settings
    if "kit" not in settings:
        return settings
    kit = kit_spec(
        kit_named(settings["kit"], key_place(path, ("kit",)) if settings["kit"] not in KITS else "")
    )
    options = {name: option.default for name, option in kit.options.items()} | settings.get("options", {})
    return {"players": list(kit.players)} | settings | {"kit": kit.name, "options": options}


def fitting_kit(lists: Sequence[CardList]) -> str | None:
    """The kit that the lists' headers and words point to, if they point to any."""
    headers = [header for cards in lists for header in cards.headers]
    cells = (cell for cards in lists for design in cards.designs[:500] for cell in design.cells.values())
    text = " ".join(cell[:300] for cell in cells).lower()

    def weight(name: str) -> int:
        signs = kit_spec(name).signs.items()
        return sum(
            weight
            for sign, weight in signs
            if (re.search(rf"\b{sign[1:]}", text) if sign[0] == "~" else headers_named(sign, headers))
        )

    best = max(KITS, key=weight)
    return best if weight(best) >= 3 else None
