"""Reading a card's whole text: its keywords, its triggers, and which sentences cannot be played."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from designkit.kits.phrases.clauses import Clauses, Grammar, in_turn, signed
from designkit.kits.phrases.descriptions import Descriptions
from designkit.kits.phrases.effects import (
    Description,
    Effect,
    ForPlayers,
    If,
    InTurn,
    PhraseCall,
    When,
    asks,
    follows,
    steps,
)
from designkit.kits.phrases.patterns import Slot, fits, pattern, whole_number
from designkit.kits.phrases.vocabulary import Phrase
from designkit.kits.phrases.words import Sentence, Words, readings, sentences, stem, stems, words
from designkit.project.kits import KitSpec, Trigger

LONGEST = 60  # words in a sentence
_MOST_SENTENCES = 20  # in the wording of an effect
PLAY, SCORE, SCORE_EVERYONE, LASTING = "play", "score", "score_everyone", "lasting"
ENEMY = "enemy_"  # before a trigger's name: the same thing, happening to another player's card

# If a sentence with one of these is not understood, the rest of its line may depend on it.
_GOVERNING = frozenset(stems(words(": when whenever if unless at after until next may choose while")))
_LASTING = frozenset(stems(words("while long enrage")))
_DETERMINERS = frozenset(stems(words("a another other each every per all any no your friendly enemy of the")))
_AFTER_A_COUNT = frozenset(stems(words(", and then or into in to on onto back under from")))
_TAKING = frozenset(stems(words("draw discard trash put keep take reveal play return")))


@dataclass(frozen=True)
class Ability:
    """The sentences that happen at one moment."""

    triggers: tuple[str, ...]
    about: Description | None = None  # the cards that set it off
    effects: tuple[Effect, ...] = ()
    known: frozenset[str] = frozenset()  # what `it`, `they` and `if you do` can refer to

    @property
    def effect(self) -> Effect:
        return When(self.about, in_turn(self.effects)) if self.about else in_turn(self.effects)


@dataclass(frozen=True)
class TextReading:
    abilities: tuple[Ability, ...] = (Ability((PLAY,)),)
    current: int = 0  # the ability that the next sentence joins
    columns: Mapping[str, int] = field(default_factory=dict)  # those that the text states

    def changed(self, index: int, **fields: Any) -> "TextReading":
        ability = replace(self.abilities[index], **fields)
        return replace(self, abilities=(*self.abilities[:index], ability, *self.abilities[index + 1 :]))

    def by_trigger(self) -> dict[str, Effect]:
        found: dict[str, list[Effect]] = {}
        for ability in self.abilities:
            for trigger in ability.triggers if ability.effects else ():
                found.setdefault(trigger, []).append(ability.effect)
        return {trigger: in_turn(effects) for trigger, effects in found.items()}


class TextReader:
    """Reads the text of one design, whose other columns are `values`."""

    def __init__(
        self, kit: KitSpec, grammar: Grammar, nouns: Descriptions, name: str, values: Mapping[str, Any]
    ) -> None:
        self._kit, self._grammar, self._nouns, self._values = kit, grammar, nouns, values
        self._name = stems(words(name[:200]))
        self._effects = [each for each in grammar.phrases if each.card]
        self.own_effects = [each for each in self._effects if each.card.casefold() == name.strip().casefold()]
        self.acting, self._scoring, self._lasting = (Clauses(grammar, nouns, each) for each in Clauses.KINDS)
        self._synonyms = {stems(words(old)): words(new) for old, new in kit.synonyms.items()}
        self._own_synonyms = {
            stems(words(own.pattern.text)): words(own.meaning)
            for own in grammar.own_rewordings
            if not own.pattern.slots and not self._means_effects(own.meaning)
        }
        self._is_only_sentence = self._has_instead = False

    def read(self, text: str) -> tuple[TextReading, list[str], list[str]]:
        """With the sentences that are played, and those that are not."""
        reading, governed, played, unplayed = TextReading(), False, list[str](), list[str]()
        every = list(sentences(text))
        self._is_only_sentence = len(every) == 1
        self._has_instead = "instead" in text.lower()
        for own in (each for each in self.own_effects if not each.pattern.parts and not every):
            reading = self._with_effect(own, {}, (), reading) or reading
        while every:
            sentence, count = every[0], 1
            if sentence.starts_line:
                reading, governed = replace(reading, current=0), False
            attempts = (self._sentence(some, reading, governed) for some in self._spellings(sentence.text))
            longer = next(filter(None, attempts), None)
            if written := self._written(every, fewest=2 if longer else 1):
                count, effect, numbers = written
                if effect in self.own_effects or not governed:
                    longer = self._with_effect(effect, numbers, words(sentence.text), reading)
            taken, every = (
                [each.text for each in every[: count if longer else 1]],
                every[count if longer else 1 :],
            )
            if longer:
                reading, governed = longer, governed and longer.current == reading.current
                played += taken
            else:
                unplayed += taken
                reading = reading.changed(reading.current, known=frozenset())
                governed = governed or not _GOVERNING.isdisjoint(stems(words(sentence.text)))
        return reading, played, unplayed

    def _written(self, every: Sequence[Sentence], fewest: int) -> tuple[int, Phrase, dict[str, int]] | None:
        """The `@effect` that the next sentences are: the card's own, or else the one other that fits."""
        for effects, least in ((self.own_effects, 1), (self._effects, fewest)):
            for count in range(min(len(every), _MOST_SENTENCES) if effects else 0, least - 1, -1):
                some = tuple(word for each in every[:count] for word in words(each.text))
                found = [
                    (count, each, numbers)
                    for each in effects
                    if len(some) == len(each.pattern.parts)
                    for numbers in each.pattern.match(some, lambda _, part: whole_number(part))
                ]
                nearest = [each for each in found if each[1].rank == found[0][1].rank]
                if found:
                    return found[0] if len({each[1].method for each in nearest}) == 1 else None
        return None

    def _with_effect(
        self, effect: Phrase, numbers: Mapping[str, int], first: Words, reading: TextReading
    ) -> TextReading | None:
        """It happens at the moment that it names, or that its first words do."""
        labelled = self._triggered(_replaced(first, self._own_synonyms))
        if effect.moment:
            reading = _opened(reading, Ability((effect.moment,)), ())
        elif label := next(labelled, None):
            reading = _opened(reading, label[0], label[1].sets)
        scores = "card" * (SCORE in reading.abilities[reading.current].triggers)
        how = (effect.takes_card, False, scores, (effect.card, effect.wording))
        return _added(
            reading, reading.current, PhraseCall(effect.method, "", (*numbers.items(),), *how), False
        )

    def _spellings(self, text: str) -> Iterator[Words]:
        """In the designer's own words; then with the kit's synonyms, and with `this` for the card's name."""
        for typed in readings(words(text)) if len(text) < 12 * LONGEST else ():
            if 0 < len(typed) <= LONGEST and not self._is_card_or_resource(typed):
                own = _replaced(typed, self._own_synonyms)
                plain = _replaced(own, self._synonyms)
                spellings = [own, plain, self._as_this(own), _replaced(self._as_this(own), self._synonyms)]
                yield from filter(None, dict.fromkeys([*spellings, typed]))
        # A keyword may have its meaning after it, in brackets.
        reminded = re.fullmatch(r"([^()\d]{1,80})\([^()]*\)\.?", text)
        if reminded and stated(self._kit, keyword := words(reminded[1])):
            yield keyword

    def _is_card_or_resource(self, some: Words) -> bool:
        """`Gain 2 Gold`, where a card is called Gold."""
        return any(
            stem(verb) == "gain" and count.isdigit() and not noun.endswith("s")
            for verb, count, noun in zip(some, some[1:], some[2:], strict=False)
            if (stem(noun),) in self._synonyms and self._nouns.describes((noun,), named_earlier=False)
        )

    def _as_this(self, some: Words) -> Words:
        plain, size = stems(some), len(self._name)
        for at in range(len(some)) if size else ():
            is_counted = at > 0 and (plain[at - 1] in _DETERMINERS or plain[at - 1].isdigit())
            if plain[at : at + size] == self._name and not is_counted:
                return (*some[:at], "this", *self._as_this(some[at + size :]))
        return some

    def _means_effects(self, text: str) -> bool:
        parts = [words(part.text) for part in sentences(text)]
        return len(parts) != 1 or self.acting.effect(parts[0]) is not None

    def _sentence(
        self, some: Words, reading: TextReading, governed: bool, depth: int = 0
    ) -> TextReading | None:
        """The reading with this sentence added, if all of it is understood."""
        for own in (*self._grammar.own_rewordings, *self._grammar.splits) if depth < 3 else ():
            for found in own.pattern.match(some, self.acting.captured):
                longer: TextReading | None = reading
                for part in sentences(own.filled(found)):
                    meant = words(part.text)
                    longer = longer and self._sentence(meant, longer, governed, depth + 1)
                if longer:
                    return longer
        if any(next(pattern(text).match(some, _number), None) for text in self._kit.ambiguous):
            return None
        if not governed and (columns := stated(self._kit, some)) and not self._is_action(some):
            is_allowed = all(self._may_state(name, value, reading) for name, value in columns.items())
            return replace(reading, columns={**reading.columns, **columns}) if is_allowed else None
        for ability, spec, rest in self._triggered(some):
            if spec.needs and not self._values[spec.needs]:
                continue
            if longer := self._effect(rest, _opened(reading, ability, spec.sets), is_labelled=True):
                return longer
        return None if governed else self._effect(some, reading, is_labelled=reading.current > 0)

    def _is_action(self, some: Words) -> bool:
        """`+1 VP` is gained each time on an action, and is the worth of a card that says nothing else."""
        if self._has_instead and self._scoring.effect(some):
            return True
        is_inert = self._values.get(self._kit.never_played) or (
            self._is_only_sentence and some[0] == "+" and not self._values.get("action")
        )
        return not is_inert and self.acting.effect(some) is not None

    def _effect(self, some: Words, reading: TextReading, is_labelled: bool) -> TextReading | None:
        ability = reading.abilities[reading.current]
        instead = fits("if {rest} instead", some) or fits("if {condition} , instead {rest}", some)
        some = _with_nouns(tuple(w for w in some if not instead or stem(w) != "instead"), ability.known)
        stays = not is_labelled and self._values.get(self._kit.stays)
        if SCORE in ability.triggers or (not reading.current and self._values.get(self._kit.never_played)):
            readers = [self._scoring]
        else:
            readers = [self.acting] if is_labelled else [self.acting, self._scoring]
        if stays and (effect := self._lasting.effect(some)):
            return None if instead or asks(effect) else _joined(reading, LASTING, effect, False)
        effect = next(filter(None, (each.effect(some) for each in readers)), None)
        if _LASTING.intersection(stems(some)) and self._kit.stays:
            return None
        if effect is None or (stays and any(step.method in self._kit.seem_lasting for step in steps(effect))):
            return None
        if kinds := {step.scores for step in steps(effect)} - {""}:
            if "everyone" in kinds and len(kinds) > 1:  # "Most: 6, fewest: -6"
                longer: TextReading | None = reading
                for part in steps(effect) if _is_flat(effect) and not instead else ():
                    is_for_all = part.scores == "everyone"
                    longer = longer and _joined(longer, SCORE_EVERYONE if is_for_all else SCORE, part, False)
                return None if longer is reading else longer
            return _joined(reading, SCORE_EVERYONE if "everyone" in kinds else SCORE, effect, instead)
        verb = next((word for word in some if stem(word) not in ("then", "and", ",")), "")
        is_theirs = verb.endswith("s") and not isinstance(effect, ForPlayers)
        if is_theirs and ability.effects and isinstance(ability.effects[-1], ForPlayers):
            return None  # "Your opponent draws a card. Then discards one."
        return _added(reading, reading.current, effect, instead)

    def _triggered(self, some: Words) -> Iterator[tuple[Ability, Trigger, Words]]:
        def read(slot: Slot, part: Words) -> Any:
            if slot.name == "faction":
                return stems(part) == stems(words(str(self._values.get("faction")))) or None
            return self._nouns.subject(part) if slot.name == "cards" else part

        for name, spec in self._kit.triggers.items():
            for side, wordings in (("", spec.phrases), ("own", spec.own), ("enemy", spec.enemy)):
                for found in (
                    f for text in wordings for f in pattern(text + " [:|,] {rest}").match(some, read)
                ):
                    about, triggers = found.get("cards"), [name, *spec.also]
                    if about and (sides := {side, about.side} - {""}) != {"own"}:
                        triggers = (
                            [ENEMY + name] if sides == {"enemy"} else [] if sides else [name, ENEMY + name]
                        )
                    if triggers:
                        yield (
                            Ability(tuple(triggers), about, known=frozenset(spec.gives)),
                            spec,
                            found["rest"],
                        )

    def _may_state(self, name: str, value: int, reading: TextReading) -> bool:
        """The text may repeat a cell, but not contradict it."""
        column = self._kit.columns[name]
        agrees = self._values[name] in (column.default, value) and name not in reading.columns
        return agrees and bool(not column.needs or self._values[column.needs])


def stated(kit: KitSpec, some: Words) -> dict[str, int] | None:
    """The columns that `Guard, Charge` or `Worth 3 points` stands for."""
    for end in range(len(some), 0, -1):
        for name, column in kit.columns.items():
            for wording in column.phrases:
                for found in pattern(wording).match(some[:end], _number):
                    rest = some[end:]
                    while rest and stem(rest[0]) in (",", "and"):
                        rest = rest[1:]
                    others = stated(kit, rest) if rest else {}
                    if others is not None and name not in others:
                        return {name: found.get("n", 1), **others}
    return None


def _opened(reading: TextReading, ability: Ability, sets: Sequence[str]) -> TextReading:
    if ability.triggers == (PLAY,):
        return replace(reading, current=0)
    columns = {**reading.columns, **dict.fromkeys(sets, 1)}
    return TextReading((*reading.abilities, ability), len(reading.abilities), columns)


def _is_flat(effect: Effect) -> bool:
    return isinstance(effect, PhraseCall) or (
        isinstance(effect, InTurn) and all(map(_is_flat, effect.effects))
    )


def _number(slot: Slot, some: Words) -> int | None:
    return signed(some)


def _joined(reading: TextReading, trigger: str, effect: Effect, instead: bool) -> TextReading | None:
    """Add an effect to the card's one ability for scoring, or for what lasts."""
    index = next((i for i, each in enumerate(reading.abilities) if each.triggers == (trigger,)), None)
    if index is None:
        index = len(reading.abilities)
        reading = replace(reading, abilities=(*reading.abilities, Ability((trigger,))))
    return _added(reading, index, effect, instead)


def _added(reading: TextReading, index: int, effect: Effect, instead: bool) -> TextReading | None:
    ability = reading.abilities[index]
    earlier, known = ability.effects, set(ability.known)
    last = earlier[-1] if earlier and "done" in known else None
    if instead:
        if (
            last is None
            or not isinstance(effect, If)
            or isinstance(effect.condition, str)
            or effect.otherwise
        ):
            return None
        replaced, said = ({step.method for step in steps(each)} for each in (last, effect))
        if replaced != said and (len(earlier) > 1 or len(replaced) > 1):
            return None  # instead of which?
        # The earlier sentence is then not played, so this one cannot refer to it.
        fine = follows(effect, known := set() if len(earlier) == 1 else known - {"it", "rest", "that"})
        earlier, effect = earlier[:-1], replace(effect, otherwise=last)
    elif isinstance(effect, If) and effect.then is None and isinstance(last, If):
        if last.otherwise or (effect.condition == "done" and last.condition != "done"):
            return None  # after "If A, you may B", what "if you don't" denies is open
        fine = follows(effect, known)
        earlier, effect = earlier[:-1], replace(last, otherwise=effect.otherwise)
    else:
        fine = follows(effect, known)
    return reading.changed(index, effects=(*earlier, effect), known=frozenset(known)) if fine else None


def _replaced(some: Words, synonyms: Mapping[Words, Words]) -> Words:
    plain, result, at = stems(some), list[str](), 0
    while at < len(some):
        end = next((end for end in range(len(some), at, -1) if plain[at:end] in synonyms), None)
        result += synonyms[plain[at:end]] if end else [some[at]]
        at = end or at + 1
    return tuple(result)


def _with_nouns(some: Words, known: frozenset[str]) -> Words:
    """In `discard 1`, the 1 is one of the cards that were just looked at, or else any card."""
    plain, result = stems(some), list[str]()
    shown = not known.isdisjoint(("look", "reveal"))
    for at, word in enumerate(some):
        result.append(word)
        shown = shown or plain[at] in ("look", "reveal")
        is_bare = at + 1 == len(some) or plain[at + 1] in _AFTER_A_COUNT
        if word.isdigit() and at and plain[at - 1] in _TAKING and is_bare:
            result += ["of", "them"] if shown else ["cards"]
    return tuple(result)
