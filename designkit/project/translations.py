"""Phrases in another language: ours from `wordings/`, and the game's from `[words.<lang>]`."""

import re
import tomllib
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path

from designkit.project.kinds import count_phrase
from designkit.project.model import Design, Project

BLANK = re.compile(r"\{(\w*)\}")


def base_language(lang: str) -> str:
    """What a regional language falls back on: `es` for `es-MX`."""
    return re.split("[-_]", lang)[0].lower()


@cache
def our_words(lang: str) -> Mapping[str, str]:
    for file in Path(__file__).with_name("wordings").iterdir():
        if file.name == f"{base_language(lang)}.toml":
            return tomllib.loads(file.read_text(encoding="utf-8"))
    return {}


def game_words(project: Project, lang: str) -> dict[str, str]:
    return {**project.words.get(base_language(lang), {}), **project.words.get(lang, {})}


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def _key(phrase: str) -> str:
    return " ".join(phrase.split())


class Words:
    """Looks phrases up by their original wording, and remembers those that had no translation."""

    def __init__(self, project: Project | None = None, lang: str = "en") -> None:
        self.lang, self.own = lang, game_words(project, lang) if project else {}
        tables = (our_words(lang), self.own)
        self._known = {_key(phrase): wording for table in tables for phrase, wording in table.items()}
        self._ours = set(our_words("es"))  # every phrase of ours has its Spanish
        self.is_english = base_language(lang) == "en"
        self._is_first = project is None or lang == project.languages[0]
        self._missing: dict[str, None] = {}

    def find(self, phrase: str) -> str | None:
        return self._known.get(_key(phrase))

    def __call__(self, phrase: str, **values: object) -> str:
        """The phrase in this language, with its `{blanks}` filled in."""
        wording = self.find(phrase)
        if wording is None:
            wording = phrase
            # Our phrases are written in English, and the game's in its first language.
            original = self.is_english if phrase in self._ours else self._is_first
            if not original and any(letter.isalpha() for letter in phrase):
                self._missing[_key(phrase)] = None
        return BLANK.sub(lambda blank: str(values.get(blank[1], blank[0])), wording)

    def counted(self, count: int, kind: str = "card") -> str:
        """`1 die`, `54 cards`."""
        return self(count_phrase(count, kind), n=count)

    def counts(self, designs: Iterable[Design]) -> str:
        """`54 cards, 15 tokens and 1 board`."""
        counts = Counter[str]()
        for design in designs:
            counts[design.kind] += design.count
        return self.listed([self.counted(count, kind) for kind, count in counts.items()])

    def listed(self, items: list[str], last: str = "and") -> str:
        """`a, b and c`."""
        if len(items) < 2:
            return "".join(items)
        return f"{', '.join(items[:-1])} {self(last)} {items[-1]}"

    @property
    def warnings(self) -> list[str]:
        if not self._missing:
            return []
        phrases = [f'"{phrase}"' if len(phrase) < 80 else f'"{phrase[:60]}…"' for phrase in self._missing]
        return [
            f"No '{self.lang}' wording for {', '.join(phrases)}, so the original is printed. "
            f"Add translations under [words.{self.lang}] in game.toml."
        ]
