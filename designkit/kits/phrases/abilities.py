"""A card's text as far as it has been read: what happens at each moment."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from designkit.kits.phrases.effects import (
    Description,
    Effect,
    If,
    When,
    in_turn,
)
from designkit.kits.phrases.references import Named, Referents, Unclear, after
from designkit.kits.phrases.words import Words, stem
from designkit.project.kits import KitVerb

PLAY, SCORE, SCORE_EVERYONE, LASTING = "play", "score", "score_everyone", "lasting"
ENEMY = "enemy_"  # before a trigger's name: the same thing, happening to another player's card
ALONE = Referents({"this": Named(frozenset())})


@dataclass(frozen=True)
class Ability:
    """The sentences that happen at one moment."""

    triggers: tuple[str, ...]
    about: Description | None = None  # the cards that set it off
    effects: tuple[Effect, ...] = ()
    scope: Referents = field(default_factory=Referents)
    last: tuple[Words, Referents] | None = None  # the sentence just before, and the scope before that
    opposite: str | None = None  # if its moment reads as a condition: any words for the other case

    @property
    def effect(self) -> Effect:
        return When(self.about, in_turn(self.effects)) if self.about else in_turn(self.effects)


@dataclass(frozen=True)
class TextReading:
    abilities: tuple[Ability, ...] = (Ability((PLAY,)),)
    current: int = 0  # the ability that the next sentence joins
    columns: Mapping[str, int] = field(default_factory=dict)  # those that the text states
    is_open: bool = False  # the next sentence on this line may or may not be part of the last
    latest: int = 0  # the ability that the last step joined, which may be the one that scores or lasts

    def changed(self, index: int, **fields: Any) -> "TextReading":
        ability = replace(self.abilities[index], **fields)
        return replace(self, abilities=(*self.abilities[:index], ability, *self.abilities[index + 1 :]))

    def forgotten(self) -> "TextReading":
        return self.changed(self.current, scope=self.abilities[self.current].scope.forgotten(), last=None)

    def by_trigger(self) -> dict[str, Effect]:
        found: dict[str, list[Effect]] = {}
        for ability in self.abilities:
            for trigger in ability.triggers if ability.effects else ():
                found.setdefault(trigger, []).append(ability.effect)
        return {trigger: in_turn(effects) for trigger, effects in found.items()}


def opened(reading: TextReading, ability: Ability, sets: Sequence[str]) -> TextReading:
    if ability.triggers == (PLAY,):
        return replace(reading, current=0, is_open=False)
    earlier = reading.forgotten() if reading.abilities[0].effects and not reading.current else reading
    columns = {**reading.columns, **dict.fromkeys(sets, 1)}
    return TextReading((*earlier.abilities, ability), len(reading.abilities), columns)


def ability_for(reading: TextReading, trigger: str) -> tuple[TextReading, int]:
    """A card has one ability for its score, and one for what lasts."""
    for index, each in enumerate(reading.abilities):
        if each.triggers == (trigger,):
            return reading, index
    return replace(reading, abilities=(*reading.abilities, Ability((trigger,), scope=ALONE))), len(
        reading.abilities
    )


def added(
    reading: TextReading, index: int, effect: Effect, some: Words, verbs: Mapping[str, KitVerb]
) -> TextReading:
    ability = reading.abilities[index]
    earlier, scope = ability.effects, ability.scope
    last = earlier[-1] if earlier else None
    goes_on = stem(some[0]) == "then" or (isinstance(effect, If) and isinstance(effect.condition, str))
    if goes_on and index != reading.latest:
        raise Unclear("This goes on from the sentence before, but the two would happen at different moments.")
    if isinstance(effect, If) and effect.then is None and ability.opposite is not None:
        remedy = f" For the other case, write “{ability.opposite}, …”." if ability.opposite else ""
        raise Unclear("The kit cannot play “otherwise” or “if you don't” after this moment." + remedy)
    if isinstance(effect, If) and effect.then is None and isinstance(last, If) and ability.last:
        if last.otherwise or (effect.condition == "done" and last.condition != "done"):
            raise Unclear("It is not clear what this is the opposite of.")
        earlier, scope, effect = earlier[:-1], ability.last[1], replace(last, otherwise=effect.otherwise)
    then = after(effect, scope, verbs)
    longer = reading.changed(index, effects=(*earlier, effect), scope=then, last=(some, scope))
    return replace(longer, latest=index)
