"""What to tell a designer whose sentence is not played."""

from collections.abc import Iterator
from difflib import SequenceMatcher

from designkit.kits.designs import PlayedList
from designkit.kits.phrases.patterns import pattern
from designkit.kits.phrases.words import stem, words

_LONGEST = 300  # characters that are compared


def advice(played: PlayedList, sentence: str) -> str:
    typed = words(sentence[:_LONGEST])
    wanted = _outline(sentence[:_LONGEST])
    nearest = max(_known(played), key=lambda text: _likeness(wanted, _outline(text)), default=None)
    hints = [f"The nearest phrase is “{nearest}”."] if nearest else []
    known = {word for term in played.catalogue.terms for word in term}
    known |= {stem(word) for text in _patterns(played) for word in words(text)}
    names = [word for word in typed[1:] if word.istitle() and stem(word) not in known]
    if names and typed[typed.index(names[0]) - 1] != ":":
        hints.insert(0, f"No card or type is called “{names[0]}”.")
    return " ".join([*hints, "Reword it, or say what it means under [phrases] in game.toml."])


def _likeness(wanted: list[str], known: list[str]) -> tuple[float, float]:
    """By words, and then by letters for a word that is misspelt."""
    same_verb = 0.2 * (wanted[:1] == known[:1])
    by_letters = SequenceMatcher(None, " ".join(wanted), " ".join(known)).ratio()
    return SequenceMatcher(None, wanted, known).ratio() + same_verb + by_letters, by_letters


def _outline(text: str) -> list[str]:
    return ["1" if word.isdigit() or stem(word) in ("a", "{n}") else stem(word) for word in words(text)]


def _known(played: PlayedList) -> Iterator[str]:
    kit = played.kit
    yield from (each.pattern.example for each in played.grammar.phrases if not each.card)
    yield from (each.pattern.example for each in played.grammar.own_rewordings)
    yield from (pattern(column.phrases[0]).example for column in kit.columns.values() if column.phrases)
    yield from (pattern(text).example + ": …" for each in kit.triggers.values() for text in each.wordings)
    yield from kit.examples


def _patterns(played: PlayedList) -> Iterator[str]:
    kit = played.kit
    yield from (each.pattern.text for each in played.grammar.phrases)
    yield from (*kit.phrases, *kit.synonyms, *kit.columns)
    yield from (text for column in kit.columns.values() for text in column.phrases)
    yield from (text for trigger in kit.triggers.values() for text in trigger.wordings)
