"""The rules as the designer wrote them, in a Markdown or text file."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from pathlib import Path
from urllib.parse import unquote

from designkit.errors import DesignError, place
from designkit.project.files import joined_name, read_bytes
from designkit.project.limits import MEGABYTE
from designkit.project.model import Project
from designkit.project.reader.formats.decoding import read_text
from designkit.project.workspace import own_file

PROSE_SUFFIXES = (".md", ".txt")
_PICTURE = re.compile(r"!\[([^\[\]]*)\]\(<?([^()\s>]*)[^()]*\)")
_STEP = re.compile(r"(\d{1,2})[.)]\s+(.+)")
_SENTENCE = re.compile(r".*[.!?。][)\"”»]?")
_HEADING = re.compile(r"[^\W\d_][\w'’&-]*(( [\w'’&-]+){0,4}|( [\w'’&-]+){0,2}:)")
_SAVE_AS = (
    "Save it as plain text (.txt) or Markdown (.md). In Word that is File > Save As > Plain Text, and in "
    "Google Docs File > Download > Markdown. From a PDF, copy the text into a .txt file."
)


def read_prose(path: Path) -> str:
    if path.suffix.lower() not in PROSE_SUFFIXES:
        raise DesignError("Rules in prose are read only from .md and .txt files.", place(path), _SAVE_AS)
    data = read_bytes(path, MEGABYTE)
    if data.startswith((b"{\\rtf", b"%PDF", b"PK\x03\x04")):
        raise DesignError("This is another kind of document under the name of a text.", place(path), _SAVE_AS)
    if not (text := re.sub(r"\r\n?", "\n", read_text(data, path)).strip("\n")).strip():
        raise DesignError("The file is empty.", place(path), "Write the rules of your game into it.")
    return text + "\n"


def prose_markdown(path: Path, literal: Callable[[str], str], has_picture: Callable[[str], bool]) -> str:
    """Each line of plain text stays a line, and `literal` keeps it from being read as Markdown."""
    text = read_prose(path)
    if ".md" in map(str.lower, path.suffixes) or re.search(r"(?m)^#{2,6} \w", text):
        return _PICTURE.sub(lambda found: found[0] if has_picture(unquote(found[2])) else found[1], text)
    return "".join(_plain_markdown([line.strip() for line in text.splitlines()], literal))


def _plain_markdown(lines: list[str], literal: Callable[[str], str]) -> Iterator[str]:
    """Headings and steps numbered from 1 are found by their shape."""
    number, mark = 0, "."  # of the last step
    is_open = False  # whether the next line goes on with the same paragraph
    for at, line in enumerate(lines):
        before, step = lines[at - 1] if at else "", _STEP.fullmatch(line)
        if not line:
            is_open = False
        elif step and int(step[1]) in (1, number + 1):
            number, is_open = int(step[1]), not _SENTENCE.fullmatch(line)
            if number == 1:
                mark = ")" if mark == "." else "."  # so that it starts a list of its own
            gap = "\n" if number > 1 and _STEP.fullmatch(before) else "\n\n"
            yield f"{gap}{number}{mark} {literal(step[2])}"
        elif _is_heading(before, line, next(filter(None, lines[at + 1 : at + 4]), "")):
            number, is_open = 0, False
            yield f"\n\n## {literal(line.removesuffix(':'))}"
        else:
            yield ("\\\n" if is_open else "\n\n") + literal(line)
            is_open = True


def _is_heading(before: str, line: str, after: str) -> bool:
    """A few words that stand between sentences."""
    if not _HEADING.fullmatch(line) or line[0].islower() or (before and not _SENTENCE.fullmatch(before)):
        return False
    return bool(_SENTENCE.fullmatch(after) or _STEP.fullmatch(after) or (after and line.isupper()))


def own_prose(project: Project) -> Path | None:
    """The game's `rules.md` or `rules.txt`."""
    # `own_file` takes the .txt for an editor's addition, so the second finds rules.txt.
    found = own_file(project.folder, "rules.md") or own_file(project.folder, "rules")
    return found if found and found.suffix else None


def stated_title(text: str, name: str) -> str | None:
    """The opening heading, if it has the game's name in it: `Le Marché` for `marche`."""

    def letters(words: str) -> str:
        return re.sub(r"\W", "", unicodedata.normalize("NFD", joined_name(words)))

    heading = re.match(r"# +(.{1,80})\n", text)
    title = (
        re.sub(r"(?i)[*_]|^\W*rules (of|for) |\W+(the )?rule(s|book)\W*$", "", heading[1]) if heading else ""
    )
    return title.strip() if letters(name) in letters(title) else None


def stated_players(text: str) -> list[int] | None:
    """The fewest and the most, where the text gives one such range, or else one number: "2-5 players"."""
    ranges = set(re.findall(r"(?i)\b([1-9]\d?) ?(?:-|–|to|or) ?([1-9]\d?) players", text))
    # A number within a sentence, as in "With 2 players, deal 7", is not the game's.
    alone = re.findall(r"(?im)(?:^|[.,:;|·] |\bfor )[*_]*([1-9]\d?) players?[*_]*(?:$|[.,;]| [|·])", text)
    ranges = ranges or {(number, number) for number in alone}
    return sorted(map(int, ranges.pop())) if len(ranges) == 1 else None
