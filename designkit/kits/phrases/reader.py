"""Reading a card's whole text: its keywords, its triggers, and which sentences cannot be played."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from designkit.kits.phrases.clauses import Clauses, Grammar, in_turn, signed
from designkit.kits.phrases.descriptions import Descriptions
from designkit.kits.phrases.effects import Effect, If, follows, steps
from designkit.kits.phrases.patterns import any_words, fits, pattern
from designkit.kits.phrases.words import Words, readings, sentences, stem, stems, words
from designkit.project.kits import KitSpec

LONGEST = 60  # words in a sentence
PLAY, SCORE, SCORE_EVERYONE = "play", "score", "score_everyone"

# If a sentence with one of these is not understood, the rest of its line may depend on it.
_GOVERNING = frozenset(stems(words(": when whenever if unless at after until next may choose while")))


@dataclass
class TextReading:
    effects: dict[str, list[Effect]] = field(default_factory=dict)  # by trigger
    columns: dict[str, int] = field(default_factory=dict)  # those that the text states
    known: dict[str, set[str]] = field(default_factory=dict)  # by trigger, what `it` can refer to
    trigger: str = PLAY
    played: list[str] = field(default_factory=list)
    unplayed: list[str] = field(default_factory=list)

    def copy(self) -> "TextReading":
        effects = {trigger: list(each) for trigger, each in self.effects.items()}
        known = {trigger: set(each) for trigger, each in self.known.items()}
        return replace(self, effects=effects, known=known, columns=dict(self.columns))


class TextReader:
    """Reads the text of one design, whose other columns are `values`."""

    def __init__(
        self, kit: KitSpec, grammar: Grammar, nouns: Descriptions, values: Mapping[str, Any]
    ) -> None:
        self._kit, self._grammar, self._values = kit, grammar, values
        self.acting, self._scoring = Clauses(grammar, nouns, False), Clauses(grammar, nouns, True)
        self._synonyms: dict[Words, Words] | None = None

    def read(self, text: str) -> TextReading:
        reading, governed = TextReading(), False
        for sentence in sentences(text):
            if sentence.starts_line:
                reading.trigger, governed = PLAY, False
            for some in self._spellings(sentence.text):
                attempt = reading.copy()
                if self._sentence(some, attempt, governed):
                    reading, governed = attempt, governed and not self._triggered(some)
                    reading.played.append(sentence.text)
                    break
            else:
                reading.unplayed.append(sentence.text)
                reading.known[reading.trigger] = set()
                governed = governed or not _GOVERNING.isdisjoint(stems(words(sentence.text)))
        return reading

    def _spellings(self, text: str) -> Iterator[Words]:
        """As typed; then with synonyms in place; and a keyword without the reminder that follows it."""
        for some in readings(words(text)) if len(text) < 12 * LONGEST else ():
            if 0 < len(some) <= LONGEST:
                yield some
                if (plain := self._with_synonyms(some)) != some:
                    yield plain
        if (reminded := re.fullmatch(r"([^()]{1,80})\([^()]*\)\.?", text)) and self._stated(
            words(reminded[1])
        ):
            yield from [words(reminded[1])] if not re.search(r"\d", reminded[1]) else []

    def _with_synonyms(self, some: Words) -> Words:
        if self._synonyms is None:
            self._synonyms = {stems(words(old)): words(new) for old, new in self._kit.synonyms.items()}
            for own in self._grammar.own_rewordings:
                if not own.pattern.slots and not self._means_effects(own.meaning):
                    self._synonyms[stems(words(own.pattern.text))] = words(own.meaning)
        plain, result, at = stems(some), list[str](), 0
        while at < len(some):
            end = next((end for end in range(len(some), at, -1) if plain[at:end] in self._synonyms), None)
            result += self._synonyms[plain[at:end]] if end else [some[at]]
            at = end or at + 1
        return tuple(result)

    def _means_effects(self, text: str) -> bool:
        parts = [words(part.text) for part in sentences(text)]
        return len(parts) != 1 or self.acting.effect(parts[0]) is not None

    def _sentence(self, some: Words, reading: TextReading, governed: bool, depth: int = 0) -> bool:
        for own in self._grammar.own_rewordings if depth < 3 else ():
            for found in own.pattern.match(some, self.acting.captured):
                parts = [words(part.text) for part in sentences(own.filled(found))]
                attempt = reading.copy()
                if all(self._sentence(part, attempt, governed, depth + 1) for part in parts):
                    vars(reading).update(vars(attempt))
                    return True
        is_action = not self._values.get(self._kit.never_played) and self.acting.effect(some)
        if not governed and not is_action and (stated := self._stated(some)):
            reading.columns |= stated
            return all(self._may_state(name, value) for name, value in stated.items())
        trigger, some = self._triggered(some) or (None, some)
        if trigger is None and governed:
            return False
        if trigger is not None:
            spec = self._kit.triggers[trigger]
            if spec.needs and not self._values[spec.needs]:
                return False
            reading.trigger, reading.known[trigger] = trigger, set(spec.gives)
        return self._effect(some, reading, is_labelled=trigger is not None or reading.trigger != PLAY)

    def _effect(self, some: Words, reading: TextReading, is_labelled: bool) -> bool:
        instead = fits("if {rest} instead", some)
        only_scores = reading.trigger == SCORE or self._values.get(self._kit.never_played)
        readers = (
            [self._scoring] if only_scores else [self.acting] if is_labelled else [self.acting, self._scoring]
        )
        effect = next(filter(None, (each.effect(some[:-1] if instead else some) for each in readers)), None)
        if effect is None:
            return False
        trigger, called = reading.trigger, list(steps(effect))
        if kinds := {step.scores for step in called} - {""}:
            if "everyone" in kinds and len(kinds) > 1:
                return False
            trigger = SCORE_EVERYONE if "everyone" in kinds else SCORE
        elif not is_labelled and any(self._values.get(self._kit.lasting.get(s.method, "")) for s in called):
            return False
        earlier = reading.effects.setdefault(trigger, [])
        known = reading.known.setdefault(trigger, set())
        if isinstance(effect, If) and effect.condition == "done" and not known:
            return False
        if instead:
            if not (known and isinstance(effect, If) and earlier) or effect.condition == "done":
                return False
            known.clear()  # the earlier effect is not played, so nothing can refer to it
            effect = replace(effect, otherwise=earlier.pop())
        earlier.append(effect)
        return follows(effect, known)

    def _triggered(self, some: Words) -> tuple[str, Words] | None:
        for name, trigger in self._kit.triggers.items():
            for wording in trigger.phrases:
                for found in pattern(wording + " [:|,] {rest}").match(some, any_words):
                    return name, found["rest"]
        return None

    def _stated(self, some: Words) -> dict[str, int] | None:
        """`Guard, Charge`, or `Worth 3 points`."""
        for end in range(len(some), 0, -1):
            for name, column in self._kit.columns.items():
                for wording in column.phrases:
                    for found in pattern(wording).match(some[:end], lambda _, part: signed(part)):
                        rest = some[end:]
                        while rest and stem(rest[0]) in (",", "and"):
                            rest = rest[1:]
                        others = self._stated(rest) if rest else {}
                        if others is not None and name not in others:
                            return {name: found.get("n", 1), **others}
        return None

    def _may_state(self, name: str, value: int) -> bool:
        """The text may repeat a cell, but not contradict it."""
        column = self._kit.columns[name]
        return self._values[name] in (column.default, value) and bool(
            not column.needs or self._values[column.needs]
        )


def abilities(effects: Mapping[str, Sequence[Effect]]) -> dict[str, Effect]:
    return {trigger: in_turn(each) for trigger, each in effects.items() if each}
