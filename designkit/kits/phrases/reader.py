"""Reading a card's whole text: its keywords, its triggers, and which sentences cannot be played."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from designkit.kits.phrases.abilities import (
    ALONE,
    ENEMY,
    LASTING,
    PLAY,
    SCORE,
    Ability,
    TextReading,
    ability_for,
    added,
    opened,
)
from designkit.kits.phrases.clauses import Clauses, Grammar, Rewording, signed
from designkit.kits.phrases.descriptions import Descriptions
from designkit.kits.phrases.effects import (
    PRONOUNS,
    ChooseOne,
    Description,
    Effect,
    ForPlayers,
    If,
    InTurn,
    PhraseCall,
    asks,
    counted,
    steps,
)
from designkit.kits.phrases.limits import check_limits
from designkit.kits.phrases.patterns import Slot, any_words, fits, pattern, whole_number
from designkit.kits.phrases.references import OVER, Named, Referents, Unclear, after
from designkit.kits.phrases.scoring import ADDING, TIMED, with_score
from designkit.kits.phrases.vocabulary import Phrase
from designkit.kits.phrases.words import (
    Sentence,
    Words,
    icons_named,
    is_plural,
    sentences,
    stem,
    stem_set,
    stems,
    words,
)
from designkit.project.kits import KitSpec, Trigger

LONGEST = 60  # words in a sentence
_MOST_SENTENCES = 20  # in the wording of an effect


# If a sentence with one of these is not understood, the rest of its line may depend on it.
_GOVERNING = stem_set(": when whenever if unless at after until next may choose while")
_LASTING = stem_set("while long enrage")
_DETERMINERS = stem_set("a another other each every per all any no your friendly enemy of the")
_INSTEAD = "[if {condition} , {new} instead|if {condition} , instead {new}|{new} instead if {condition}]"


@dataclass(frozen=True)
class Refusal:
    sentence: str
    cause: str = ""  # for the designer, if it is known
    rewording: Rewording | None = None  # of the designer's, which fits it and whose meaning is not played


class TextReader:
    """Reads the text of one design, whose other columns are `values`."""

    def __init__(
        self, kit: KitSpec, grammar: Grammar, nouns: Descriptions, name: str, values: Mapping[str, Any]
    ) -> None:
        self._kit, self._grammar, self._nouns, self._values = kit, grammar, nouns, values
        self._name = tuple(word.casefold() for word in words(name[:200]))
        self._effects = [each for each in grammar.phrases if each.card]
        self.own_effects = [each for each in self._effects if each.card.casefold() == name.strip().casefold()]
        self.acting, self._scoring, self._lasting = (
            Clauses(grammar, nouns, kind) for kind in ("acting", "scoring", "lasting")
        )
        self._synonyms = {stems(words(old)): words(new) for old, new in kit.synonyms.items()}
        self._ornaments = {own.key.casefold() for own in grammar.own_rewordings if not own.meaning.strip()}
        self._own_synonyms = {
            stems(words(own.pattern.text)): words(own.meaning)
            for own in grammar.own_rewordings
            if not own.pattern.slots and not self._means_effects(own.meaning)
        }
        self._stays = bool(values.get(kit.stays))
        self._is_only_sentence = False

    def read(self, text: str) -> tuple[TextReading, list[str], list[Refusal]]:
        """With the sentences that are played, and those that are not."""
        reading = TextReading((self._ability((PLAY,), self._kit.triggers[PLAY]),))
        every, governed, played, refused = list(sentences(text)), False, list[str](), list[Refusal]()
        self._is_only_sentence = len(every) == 1
        for own in (each for each in self.own_effects if not each.pattern.parts and not every):
            reading = self._with_effect(own, {}, (), reading)
        while every:
            sentence, count, cause = every[0], 1, ""
            if sentence.starts_line:
                reading, governed = replace(reading, current=0, is_open=False), False
            try:
                if longer := self._sentence(sentence.text, reading, governed):
                    check_limits(self._kit, longer.by_trigger())
            except Unclear as unclear:
                longer, cause = None, str(unclear)
            written = self._written(every, fewest=2 if longer else 1)
            if written and (written[1] in self.own_effects or not governed):
                count, longer = written[0], self._with_effect(*written[1:], words(sentence.text), reading)
            if longer:
                reading, governed = longer, governed and longer.current == reading.current
                played += [each.text for each in every[:count]]
            else:
                refused.append(Refusal(sentence.text, cause, self._rewording_of(sentence.text)))
                reading = reading.forgotten()
                governed = governed or not _GOVERNING.isdisjoint(stems(words(sentence.text)))
            every = every[count:]
        return reading, played, refused

    # Effects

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
                if found:
                    nearest = {each.method for _, each, _ in found if each.rank == found[0][1].rank}
                    return found[0] if len(nearest) == 1 else None
        return None

    def _with_effect(
        self, effect: Phrase, numbers: Mapping[str, int], first: Words, reading: TextReading
    ) -> TextReading:
        """It happens at the moment that it names, or that its first words do."""
        if effect.moment:
            reading = opened(reading, Ability((effect.moment,)), ())
        elif label := next(self._triggered(_replaced(first, self._own_synonyms)), None):
            reading = opened(reading, label[0], label[1].sets)
        ability = reading.abilities[reading.current]
        how = (effect.takes_card, False, "card" * (SCORE in ability.triggers), (effect.card, effect.wording))
        call = PhraseCall(effect.method, "", (*numbers.items(),), *how)
        longer = reading.changed(reading.current, effects=(*ability.effects, call))
        return replace(longer, latest=reading.current).forgotten()

    # Sentences

    def _sentence(
        self, text: str, reading: TextReading, governed: bool, depth: int = 0
    ) -> TextReading | None:
        """The reading with this sentence added, if all of it is understood."""
        if reminded := re.fullmatch(r"([^():]{1,80}?)\.?\s*(?:\(([^()]*)\)\.?|(?::| [-–—] )([^()]*))", text):
            keyword, reminder = reminded[1], words(reminded[2] or reminded[3] or "")
            if any(is_reminded(self._kit, some, reminder) for some in self._spellings(keyword)):
                text = keyword
        for some in self._spellings(text):
            for own, meaning in self._reworded(some) if depth < 3 else ():
                longer: TextReading | None = reading
                for part in sentences(meaning):
                    longer = longer and self._sentence(part.text, longer, governed, depth + 1)
                if longer or own.key:
                    return longer
            self._check_senses(some)
            if longer := self._statement(some, reading, governed):
                return longer
        return None

    def _spellings(self, text: str) -> list[Words]:
        """In the designer's own words; then with the kit's synonyms, and with `this` for the card's name."""
        typed = words(text) if len(text) < 12 * LONGEST else ()
        typed = icons_named(
            tuple(word for word in typed if word[0] != "{" or word.casefold() not in self._ornaments)
        )
        own = _replaced(typed, self._own_synonyms, self._nouns.is_kind)
        spellings = [
            each for some in (own, self._as_this(own)) for each in (some, _replaced(some, self._synonyms))
        ]
        return [some for some in dict.fromkeys([*spellings, typed]) if 0 < len(some) <= LONGEST]

    def _reworded(self, some: Words) -> Iterator[tuple[Rewording, str]]:
        """The designer's entries go by the words alone, since brackets in them mark optional words."""
        unbracketed = tuple(word for word in some if word not in "()")
        for own in (*self._grammar.own_rewordings, *self._grammar.splits):
            for found in own.pattern.match(unbracketed if "(" in own.key else some, self.acting.captured):
                yield own, own.filled(found)

    def _rewording_of(self, text: str) -> Rewording | None:
        return next(
            (own for some in self._spellings(text) for own, _ in self._reworded(some) if own.key), None
        )

    def _as_this(self, some: Words) -> Words:
        size = len(self._name)
        for at in range(len(some)) if size else ():
            is_counted = at > 0 and (stem(some[at - 1]) in _DETERMINERS or some[at - 1].isdigit())
            if tuple(word.casefold() for word in some[at : at + size]) == self._name and not is_counted:
                return (*some[:at], "this", *self._as_this(some[at + size :]))
        return some

    def _means_effects(self, text: str) -> bool:
        parts = [words(part.text) for part in sentences(text)]
        return len(parts) != 1 or self.acting.effect(parts[0]) is not None

    def _check_senses(self, some: Words) -> None:
        """Refuse the words that games of this kind use in more than one sense."""
        if stem(some[0]) in stem_set("when whenever at after") and not any(self._triggered(some)):
            return  # the moment is what is not understood
        for verb, count, noun, then in zip(some, some[1:], some[2:], (*some[3:], ""), strict=False):
            is_resource = stem(verb) == "gain" and count.isdigit() and (stem(noun),) in self._synonyms
            is_bare = not noun.endswith("s") and stems((noun, then)) not in self._synonyms
            if is_resource and is_bare and self._nouns.is_kind((noun,)):
                raise Unclear(f"A card or a type is called {noun} too, so it is not clear which is gained.")
        ambiguous = {**self._kit.ambiguous, **(self._kit.ambiguous_if_it_stays if self._stays else {})}
        unsaid = re.split(r"(?i)\b(?:players?|opponents?|they|everyone)\b", " ".join(some))[0]
        for clause in re.split(r"(?i)[,:;]|\b(?:and|then|may|for|if|or)\b", unsaid):
            for text, cause in ambiguous.items():
                if (
                    next(pattern(text).match(words(clause), lambda _, part: whole_number(part)), None)
                    is not None
                ):
                    raise Unclear(cause)

    def _statement(self, some: Words, reading: TextReading, governed: bool) -> TextReading | None:
        if not governed and (columns := stated(self._kit, some)) and not self._is_action(some):
            for name, value in columns.items():
                self._check_column(name, value, reading)
            return replace(reading, columns={**reading.columns, **columns})
        for ability, spec, rest in self._triggered(some):
            if longer := self._effect(rest, opened(reading, ability, spec.sets), is_labelled=True):
                if (spec.needs and not self._values[spec.needs]) or self._values.get(spec.unless):
                    has = f"no {spec.needs}" if spec.needs else spec.unless
                    raise Unclear(f"That moment does not come for a card with {has}.")
                return replace(longer, is_open=longer.is_open or ":" not in some[: -len(rest)])
        longer = None if governed else self._effect(some, reading, is_labelled=reading.current > 0)
        if governed and self.acting.effect(some):
            raise Unclear("It may be part of the sentence before, which is not played.")
        return longer

    def _is_action(self, some: Words) -> bool:
        """`+1 VP` is gained each time on an action, and is the worth of a card that says nothing else."""
        is_inert = self._values.get(self._kit.never_played) or (
            self._is_only_sentence
            and some[0] == "+"
            and not any(map(self._values.get, ("action", "treasure", "defence")))
        )
        return not is_inert and self.acting.effect(some) is not None

    def _check_column(self, name: str, value: int, reading: TextReading) -> None:
        """The text may repeat a cell, but not contradict it."""
        column = self._kit.columns[name]
        if self._values[name] not in (column.default, value) or name in reading.columns:
            raise Unclear(f"The card already has a value for {name}.")
        if column.needs and not self._values[column.needs]:
            raise Unclear(f"That means nothing on a card with no {column.needs}.")

    # Moments

    def _triggered(self, some: Words) -> Iterator[tuple[Ability, Trigger, Words]]:
        """`Death: A` or `When this dies, A`; or `A when this dies`, where A is one step."""

        def read(slot: Slot, part: Words) -> Any:
            if slot.name == "faction":
                return stems(part) == stems(words(str(self._values.get("faction")))) or None
            if slot.name == "first":
                is_timed = stem((*some, "", "")[len(part)]) in ("when", "whenever", "at", "if")
                return part if is_timed and stem_set(", and then if").isdisjoint(stems(part)) else None
            return self._nouns.subject(part) if slot.name == "cards" else part

        for name, spec in self._kit.triggers.items():
            for side, wordings in (("", spec.phrases), ("own", spec.own), ("enemy", spec.enemy)):
                forms = (form for text in wordings for form in (text + " [:|,] {rest}", "{first} " + text))
                for found in (each for form in forms for each in pattern(form).match(some, read)):
                    about, triggers = found.get("cards"), [name, *spec.also]
                    if about and (sides := {side, about.side} - {""}) != {"own"}:
                        triggers = (
                            [ENEMY + name] if sides == {"enemy"} else [] if sides else [name, ENEMY + name]
                        )
                    if triggers:
                        about = about and replace(about, side="")
                        ability = self._ability(triggers, spec, about)
                        if spec.opposite or stem(some[len(found.get("first", ()))]) == "if":
                            ability = replace(ability, opposite=spec.opposite)
                        yield ability, spec, found.get("rest") or found["first"]

    def _ability(self, triggers: Sequence[str], spec: Trigger, about: Description | None = None) -> Ability:
        lies = spec.this or ("in_play" if self._stays else self._kit.played_to)
        named = {"this": Named(frozenset(lies.split()))}
        if spec.it is not None:
            named["it"] = Named(frozenset(spec.it.split()))
        return Ability(tuple(triggers), about, scope=Referents(named, len(named) - 1, number=spec.number))

    # Steps

    def _effect(self, some: Words, reading: TextReading, is_labelled: bool) -> TextReading | None:
        ability, said = reading.abilities[reading.current], set(stems(some))
        if "instead" in said:
            return self._instead(some, reading)
        some = _with_nouns(some, ability.scope.shown)
        if self._stays and not is_labelled and (effect := self._lasting.effect(some)):
            for part in effect.effects if isinstance(effect, InTurn) else (effect,):
                reading, index = ability_for(reading, LASTING)  # its parts hold at once, and not in turn
                reading = added(reading.changed(index, scope=ALONE), index, part, some, self._grammar.verbs)
            return None if asks(effect) else reading
        if said & _LASTING and self._kit.stays:
            return None
        only_scores = SCORE in ability.triggers or (
            not reading.current and self._values.get(self._kit.never_played)
        )
        acting = [] if only_scores else self.acting.meanings(some)
        scoring = self._scoring.meanings(some) if only_scores or not is_labelled else []
        if scoring and ability.scope.is_over and "it" in said:
            raise Unclear(OVER)
        is_plain = len(acting) == 1 and isinstance(acting[0], PhraseCall) and "score" not in some[0].lower()
        if len(acting) == 1 and isinstance(acting[0], If) and isinstance(acting[0].condition, str):
            is_plain = SCORE not in reading.by_trigger()  # "if you do" and "otherwise" go on from a step
        if scoring and not only_scores and not (acting and (is_plain or self._kit.never_played)):
            is_for_all = any(step.scores == "everyone" for step in steps(scoring[0]))
            if acting or (said & TIMED and not is_for_all):
                raise Unclear("Say when: as the card is played (“When played:”), or when points are counted.")
        meanings = acting or scoring
        if len(meanings) != 1:
            if meanings:
                raise Unclear("It can be read in more than one way.")
            return None
        if not acting:
            return with_score(meanings[0], some, reading, self._values.get("points"))
        seems_lasting = "may" in said or any(
            step.method in self._kit.seem_lasting for step in steps(acting[0])
        )
        if self._stays and not is_labelled and seems_lasting:
            raise Unclear("Say when it happens, as with “Play:”.")
        self._check_follows(acting[0], some, reading)
        longer = added(reading, reading.current, acting[0], some, self._grammar.verbs)
        is_list = isinstance(acting[0], ChooseOne) and stem(some[0]) in stem_set("choose pick")
        return replace(longer, is_open=longer.is_open or is_list)

    def _check_follows(self, effect: Effect, some: Words, reading: TextReading) -> None:
        """A sentence may seem to go on with the `if`, the `when` or the subject of the one before."""
        ability, first = reading.abilities[reading.current], some[stem(some[0]) == "then"].lower()
        last = ability.effects[-1] if ability.last else None
        is_then = stem(some[0]) == "then"
        is_doubtful = isinstance(last, If | ChooseOne | ForPlayers) and is_then
        is_doubtful |= (
            isinstance(last, ForPlayers) and first.endswith("s") and not isinstance(effect, ForPlayers)
        )
        if reading.is_open and not (is_then and reading.current):
            try:
                after(effect, replace(ability.scope.forgotten(), namings=0), self._grammar.verbs)
            except Unclear:
                is_doubtful |= isinstance(last, ChooseOne) and None not in last.options
            else:
                is_doubtful = True
        if is_doubtful:
            raise Unclear("It may be part of the sentence before. Join them, or give it a line of its own.")

    def _instead(self, some: Words, reading: TextReading) -> TextReading | None:
        """It repeats the sentence before with one word changed; after a number, it may break off."""
        has_condition = False
        for found in pattern(_INSTEAD).match(some, any_words):
            for clauses, (longer, index) in (
                (self.acting, (reading, reading.current)),
                (self._scoring, ability_for(reading, SCORE)),
            ):
                ability, condition, new = (
                    longer.abilities[index],
                    clauses.condition(found["condition"]),
                    found["new"],
                )
                if not condition or isinstance(condition, str):
                    continue
                has_condition = True
                if any(cards.among in PRONOUNS for cards in counted(If(condition, None))):
                    raise Unclear("The condition would be asked before there is an “it”.")
                if not ability.last:
                    worth = clauses.effect(new)
                    if isinstance(worth, PhraseCall) and worth.scores and ADDING.isdisjoint(stems(new)):
                        return with_score(If(condition, worth), some, reading, self._values.get("points"))
                    continue
                (old, scope), last = ability.last, ability.effects[-1]
                changed = [
                    at for at, pair in enumerate(zip(old, new, strict=False)) if len(set(stems(pair))) > 1
                ]
                if (
                    len(changed) != 1
                    or len(new) > len(old)
                    or len([*steps(last)]) > 1
                    or isinstance(last, If)
                ):
                    continue
                if len(new) < len(old) and whole_number(new[changed[0] :][:1]) is None:
                    continue
                effect = clauses.effect(new + old[len(new) :])
                if effect and [s.method for s in steps(effect)] == [s.method for s in steps(last)]:
                    earlier = longer.changed(index, effects=ability.effects[:-1], scope=scope)
                    return added(earlier, index, If(condition, effect, last), some, self._grammar.verbs)
        if has_condition:
            raise Unclear(
                "“Instead” is played only where it repeats the sentence before with one word changed."
            )
        return None


def stated(kit: KitSpec, some: Words) -> dict[str, int] | None:
    """The columns that `Guard, Charge` or `Worth 3 points` stands for."""
    for name, column in kit.columns.items():
        for form in (each for text in column.phrases for each in (text, text + " [,|(,) and] {rest}")):
            for found in pattern(form).match(
                some, lambda slot, part: signed(part) if slot.name == "n" else part
            ):
                others = stated(kit, found["rest"]) if "rest" in found else {}
                if others is not None and name not in others:
                    return {name: found.get("n", 1), **others}
    return None


def is_reminded(kit: KitSpec, keyword: Words, reminder: Words) -> bool:
    """Whether words after a keyword say no more than what it means."""
    named = stated(kit, keyword) or {}
    columns = [kit.columns[name] for name in named if len(named) == 1]
    return any(
        stated(kit, reminder) == named or any(fits(t, reminder) for t in each.reminders) for each in columns
    )


def _replaced(
    some: Words, synonyms: Mapping[Words, Words], is_kind: Callable[[Words], bool] | None = None
) -> Words:
    """A word for a kind of card keeps its plural, which may say how many are meant."""
    plain, result, at = stems(some), list[str](), 0
    while at < len(some):
        end = next((end for end in range(len(some), at, -1) if plain[at:end] in synonyms), None)
        result += synonyms[plain[at:end]] if end else [some[at]]
        if end and is_kind and is_kind(synonyms[plain[at:end]]) and is_plural(some[end - 1]):
            result[-1] = result[-1].removesuffix("s") + "s"
        at = end or at + 1
    return tuple(result)


def _with_nouns(some: Words, shown: bool) -> Words:
    """Once cards have been looked at, the 1 in `discard 1` is one of them."""
    plain, result = stems(some), list[str]()
    for at, word in enumerate(some):
        result.append(word)
        shown = shown or plain[at] in ("look", "reveal")
        is_bare = at + 1 == len(some) or plain[at + 1] in stem_set(
            ", and then or into in to on onto back under"
        )
        if (
            shown
            and word.isdigit()
            and is_bare
            and plain[at - 1] in stem_set("draw discard trash put keep take play")
        ):
            result += ["of", "them"]
    return tuple(result)
