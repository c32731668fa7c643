"""What to tell a designer whose sentence is not played: the real cause, their sentence mended, or nothing."""

import re
from collections.abc import Iterator
from dataclasses import replace

from designkit.kits.designs import PlayedDesign, PlayedList
from designkit.kits.phrases.descriptions import WORDINGS, Catalogue
from designkit.kits.phrases.reader import LONGEST, Refusal
from designkit.kits.phrases.words import stem, stems, words

_WORD = re.compile(r"(?<![{\w])[^\W\d_]{2,30}(?![\w}])")
_JOINING = "otherwise unless instead choose whenever twice times either control every rounded"


def hint(played: PlayedList, card: PlayedDesign, refusal: Refusal) -> str:
    sentence = refusal.sentence
    if refusal.cause or len(words(sentence)) > LONGEST:
        return refusal.cause

    def plays(mended: str, catalogue: Catalogue = played.catalogue) -> bool:
        return mended in played.reader(card, catalogue).read(card.printed.replace(sentence, mended))[1]

    known = {word.lower() for text in _wordings(played) for word in _WORD.findall(text)}
    known_stems = set(map(stem, known))
    unknown = [found for found in _WORD.finditer(sentence) if stem(found[0]) not in known_stems]
    if len(unknown) == 1:
        typed, spellings = unknown[0], sorted(known | {word + "s" for word in known})
        near = {stem(word): word for word in spellings if _is_slip(typed[0].lower(), word)}.values()
        cased = [word.title() if typed[0].istitle() else word for word in near]
        mended = [sentence[: typed.start()] + word + sentence[typed.end() :] for word in cased]
        if len(mended := list(filter(plays, mended))) == 1:
            return (
                f"Did you mean “{mended[0]}”?"
                if mended[0][-1] not in ".!"
                else f"Did you mean: “{mended[0]}”"
            )
    if unknown and all(found[0].istitle() for found in unknown):
        name = sentence[unknown[0].start() : unknown[-1].end()]
        if len(name.split()) == len(unknown) and plays(
            sentence, _with_card(played.catalogue, name, sentence)
        ):
            return f"There is no card or type called “{name}”."
    places = played.catalogue.places
    if "tokens" in places and plays(
        sentence, replace(played.catalogue, places={**places, "tokens": places["in_play"]})
    ):
        return "That card is in the deck. To keep it aside for summoning, add Token to its type."
    return ""


def _is_slip(typed: str, word: str) -> bool:
    """A letter too many, too few or wrong, or two swapped. Another first letter makes another word."""
    if len(typed) < 3 or abs(len(typed) - len(word)) > 1:
        return False
    at = next((at for at, pair in enumerate(zip(typed, word, strict=False)) if pair[0] != pair[1]), None)
    if at is None:
        return True
    a, b = typed[at:], word[at:]
    return a[1::-1] + a[2:] == b or (at > 0 and (a[1:] == b or a == b[1:] or a[1:] == b[1:]))


def _with_card(catalogue: Catalogue, name: str, sentence: str) -> Catalogue:
    """As if there were such a card, with any figures that the sentence gives it."""
    new = frozenset([-1])
    terms = [stems(words(text)) for text in (name, *re.findall(r"\d+/\d+", sentence))]
    return replace(
        catalogue,
        cards=catalogue.cards | new,
        terms={
            **{term: designs | new for term, designs in catalogue.terms.items()},
            **dict.fromkeys(terms, new),
        },
        places={place: designs | new for place, designs in catalogue.places.items()},
        having={column: designs | new for column, designs in catalogue.having.items()},
    )


def _wordings(played: PlayedList) -> Iterator[str]:
    kit, grammar = played.kit, played.grammar
    yield from (each.wording for each in grammar.phrases)
    yield from (each.pattern.text for each in (*grammar.own_rewordings, *grammar.rewordings))
    yield from (
        *WORDINGS,
        _JOINING,
        *kit.synonyms,
        *kit.columns,
        *kit.states,
        *played.catalogue.spelt.values(),
    )
    yield from (text for column in kit.columns.values() for text in column.phrases)
    yield from (text for trigger in kit.triggers.values() for text in trigger.wordings)
    yield "zero one two three four five six seven eight nine ten"
