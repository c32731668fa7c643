"""The keywords and nouns that a kit's game has on its cards, in the designer's own words."""

import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

from designkit.project.kits import STARTERS
from designkit.project.markup import plain_text
from designkit.project.model import Project

_STARTS = r"(?:^|(?<=\n)|(?<=\\n)|(?<=[.;:,)>] )|(?<=>))"
# Where each kind of word is a keyword, and not a part of a name or a plain word.
_USES = {
    "keywords": r"(?<![\w{{-])(?<!\ba )(?<!\ban )(?<!\bthe )(?<!each )(?<!\d ){}"
    r"(?=\s*(?:[.,;:(\n]|\\n|<br|$)| (?:and|until|this turn|[-–—])\s?)",
    "labels": _STARTS + r"{}(?=\s*:)",
    "verbs": r"(?<![\w{{-]){}(?= \w)",
    "own": _STARTS + r"{}(?=\s*(?:[.,;:(\n]|\\n|<br|$))",
}
_OWN_KEYWORD = re.compile(r"([^\W\d_]+(?:[ '’-][^\W\d_]+)?)( \{n\})?\.?(?: \(.*\))?")
_EMPHASIS = re.compile(r"\*\*|<(?:b|strong)>|\[b\]", re.IGNORECASE)


@dataclass(frozen=True)
class Keyword:
    word: str  # `Bulwark`, `Armor N`
    name: str  # the kit's name for it; "" for one that only [phrases] defines
    meaning: str  # under [phrases]
    use: re.Pattern[str]


@cache
def _terms(kit: str) -> Mapping[str, Mapping[str, Sequence[str]]]:
    return dict(tomllib.loads((STARTERS / "kits" / "terms.toml").read_text("utf-8")).get(kit, {}))


def _use(kind: str, word: str, takes_number: bool = False) -> re.Pattern[str]:
    spelt = re.escape(word) + r" (?:\d+|\{\w+\})" * takes_number
    return re.compile(_USES[kind].format(spelt), re.IGNORECASE)


class KitTerms:
    def __init__(self, project: Project) -> None:
        self._project, self._terms = project, _terms(project.kit or "")

    def bold(self, text: str) -> str:
        """Text in which the designer has put anything in bold stays as it is."""
        if not _EMPHASIS.search(text):
            found = [each.span() for keyword in self._known for each in keyword.use.finditer(text)]
            limit = len(text)
            for start, end in sorted(found, key=lambda span: (-span[1], span[0])):
                if end <= limit:  # and not the Shield of Divine Shield
                    text, limit = f"{text[:start]}<b>{text[start:end]}</b>{text[end:]}", start
        return text

    def keywords(self) -> list[Keyword]:
        """Those that are on some card."""
        found, cells = {}, self._cells
        for keyword in sorted(self._known, key=lambda each: -len(each.word)):
            rest = [keyword.use.sub("…", cell) for cell in cells]
            if rest != cells:
                found[keyword.word], cells = keyword, rest
        return [found[word] for word in sorted(found, key=str.casefold)]

    def noun(self, noun: str) -> str:
        """The designer's word for one of the kit's nouns: from [phrases], or else from the cards."""
        words = self._terms.get("nouns", {}).get(noun, [noun])
        stems = [word.removesuffix("s") for word in words]
        for own, meaning in self._project.phrases.items():
            if meaning.strip().lower().removesuffix("s") in stems and _OWN_KEYWORD.fullmatch(own):
                return own
        text, counted = "\n".join(self._cells), r"\d " if noun != "unit" else r"\b"
        return max(words, key=lambda word: len(re.findall(rf"(?i){counted}{word.removesuffix('s')}", text)))

    def own_nouns(self) -> dict[str, str]:
        """The kit's nouns for which the designer has another word."""
        return {noun: own for noun in self._terms.get("nouns", {}) if (own := self.noun(noun)) != noun}

    @cached_property
    def _cells(self) -> list[str]:
        """What the cards say. A cell under a header such as `Guard` or `Death` prints that word too."""
        cells = (
            text
            for design in self._project.designs
            for header, cell in design.cells.items()
            if design.count and cell.strip() and cell != design.name
            for text in (plain_text(cell), *[f"{header}:"] * self._is_keyword_column(header, cell))
        )
        return list(dict.fromkeys(cells))

    def _is_keyword_column(self, header: str, cell: str) -> bool:
        kinds = ["keywords"] if cell.strip().isdigit() else ["keywords", "labels"]  # and not `Attack` 3
        words = (word for kind in kinds for each in self._terms.get(kind, {}).values() for word in each)
        return header.strip().capitalize() in map(str.capitalize, words) and header.lower() != "attack"

    @cached_property
    def _known(self) -> list[Keyword]:
        kits = {
            word.casefold(): (kind, name, word)
            for kind in ("keywords", "labels", "verbs")
            for name, words in self._terms.get(kind, {}).items()
            for word in words
        }
        own = list(self._own(kits))
        taken = {each.word.casefold() for each in own}
        return own + [
            Keyword(word, name, "", _use(kind, word))
            for key, (kind, name, word) in kits.items()
            if key not in taken
        ]

    def _own(self, kits: Mapping[str, tuple[str, str, str]]) -> Iterator[Keyword]:
        """An entry of [phrases] of a word or two, which stands for a kit's keyword or for a sentence."""
        for text, meaning in self._project.phrases.items():
            if not (found := _OWN_KEYWORD.fullmatch(text.strip())):
                continue
            word, takes_number = found[1][:1].upper() + found[1][1:], bool(found[2])
            if same := kits.get(meaning.strip(" .:").casefold()):
                yield Keyword(word, same[1], meaning, _use(same[0], word))
            elif " " in meaning.strip():
                yield Keyword(word + " N" * takes_number, "", meaning, _use("own", word, takes_number))
