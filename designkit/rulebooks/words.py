"""Words in the rulebook's language, and a warning for those that it lacks."""

import re
from collections import Counter
from collections.abc import Iterable

from designkit.project import Design, Project, base_language, game_words, our_words
from designkit.project.kinds import count_phrase

BLANK = re.compile(r"\{(\w+)\}")


def _key(phrase: str) -> str:
    return " ".join(phrase.split())


class Words:
    """Looks phrases up by their original wording, and remembers those that had no translation."""

    def __init__(self, project: Project, lang: str) -> None:
        self.lang = lang
        tables = (our_words(lang), game_words(project, lang))
        self._known = {_key(phrase): wording for table in tables for phrase, wording in table.items()}
        self._ours = set(our_words("es"))  # every phrase of ours has its Spanish
        self.is_english, self._is_first = base_language(lang) == "en", lang == project.languages[0]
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
