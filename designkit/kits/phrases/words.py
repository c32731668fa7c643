"""Card text as sentences of words, without what makes no difference to play."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

Words = tuple[str, ...]

_NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
_DIGITS = {word: str(n) for n, word in enumerate(_NUMBERS.split())} | {"twenty": "20"}
_IRREGULAR = {
    "an": "a",
    "has": "have",
    "is": "are",
    "does": "do",
    "doesn't": "don't",
    "cannot": "can't",
    "its": "its",
    "&": "and",
}
_IRREGULAR |= {
    "his": "their",
    "her": "their",
    "men": "man",
    "foes": "enemy",
    "foe": "enemy",
    "mice": "mouse",
    "colors": "colour",
    "color": "colour",
}

_LINE = re.compile(r"\\n|<br\s*/?>|\r\n?|[\n\u2028]|(?=•)", re.IGNORECASE)
_EMPHASIS = re.compile(r"</?(?:[bi]|colou?r)(?:\s*=[^<>]{0,44})?>|(?<!\d)\*+|\*+(?!\d)", re.IGNORECASE)
_BULLET = re.compile(r"[•·]\s*|[-–]\s+")
_END = re.compile(r"(?<=[.!])\s+(?!\()|(?<=[.!]\))\s+")
_WORD = re.compile(r"\{[\w./-]+\}|\d+|[^\W\d_]+(?:'(?!s\b)[^\W\d_]+)?|'s\b|\S", re.IGNORECASE)
_SPELLINGS = [
    (re.compile(old, re.IGNORECASE), new)
    for old, new in {
        "’": "'",
        r"[−–](?=\d)": "-",
        r"\$(\d+)|(\d+)\$": r"\1\2 coins",
        r"(?<=[^\W\d])-(?=[^\W\d][^{}]*(?:\{|$))": " ",
        r"\s[-–]\s|—": ":",
        r"(?<=s)'(?!\w)": "'s",
        r"\bhis or her\b": "their",
        r"\bhe or she\b": "they",
        r"\bit's\b": "it is",
        r"\band/or\b": "andor",
        r"\byou've\b": "you have",
        r"(?<=\d),(?=\d{3}\b)": "",
        r"\bCARDNAME\b|~": "this",
        r"(?<=\w)\(s\)": "",
        r"_|[.!]+(?=\)?\s*$)": " ",
    }.items()
]


@dataclass(frozen=True)
class Sentence:
    text: str  # as typed, less its emphasis
    starts_line: bool


def sentences(text: str) -> Iterator[Sentence]:
    for line in _lines(_EMPHASIS.sub("", text)):
        parts = [part for whole in _END.split(line) for part in _at_semicolons(whole)]
        for index, part in enumerate(part.strip() for part in parts if words(part)):
            yield Sentence(part, index == 0)


def _lines(text: str) -> list[str]:
    """A line runs on after a colon or a comma, into a small letter, and through a list of choices."""
    lines: list[str] = []
    for line in filter(None, (" ".join(line.split()) for line in _LINE.split(text))):
        last = lines[-1] if lines else ""
        bullet = _BULLET.match(line)
        line = line[bullet.end() :] if bullet else line
        if bullet and re.search(r"(?i)\bchoose\b", last):
            lines[-1] = last.rstrip(".;") + (" " if last.endswith((":", "—", "-")) else "; ") + line
        elif last.endswith((":", ",", ";")) or (last and line[:1].islower() and last[-1] not in ".!"):
            lines[-1] = f"{last} {line}"
        elif line:
            lines.append(line)
    return lines


def _at_semicolons(sentence: str) -> list[str]:
    """A semicolon ends a sentence, except among choices, or where a condition may reach past it."""
    if re.search(r"(?i)\b(choose|if)\b", sentence):
        return re.split(r"(?i);\s*(?=otherwise|if )", sentence)
    return sentence.split(";")


@lru_cache(maxsize=4096)
def words(text: str) -> Words:
    text = unicodedata.normalize("NFC", text)
    for old, new in _SPELLINGS:
        text = old.sub(new, text)
    return tuple(_DIGITS.get(word.lower(), word) for word in _WORD.findall(text))


def icons_named(typed: Words) -> Words:
    """An icon stands for its name, as in `+2 {coin}`."""
    return tuple(
        part for word in typed for part in (words(word[1:-1]) if word[1:] and word[0] == "{" else [word])
    )


@lru_cache(maxsize=4096)
def stem(word: str) -> str:
    """One spelling for `Wolf` and `wolves`, and for `draw` and `draws`."""
    word = word.casefold()
    word = _IRREGULAR.get(word, word)
    if len(word) > 2 and word != "its":
        word = re.sub(r"(?<!s)s$", "", word)
        word = re.sub(r"(?<=[sxhoiv])e$", "", word)
        word = re.sub(r"i$", "y", re.sub(r"v$", "f", word))
    return word


def is_plural(noun: str) -> bool:
    return noun.casefold().endswith("s") and not noun.casefold().endswith(("ss", "us"))


@lru_cache(maxsize=4096)
def stems(some: Words) -> Words:
    return tuple(map(stem, some))


@lru_cache(maxsize=64)
def stem_set(text: str) -> frozenset[str]:
    return frozenset(stems(words(text)))


def spelt(some: Words) -> str:
    """Text that reads as these words again."""
    return re.sub(r"(?<=[+/-]) | (?=[,:;/]|'s)", "", " ".join(some)).replace("andor", "and/or")


def written(some: Words) -> str:
    """Words as a label to choose from."""
    text = spelt(some)
    return text[:1].upper() + text[1:]
