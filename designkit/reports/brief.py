"""The brief: all that somebody needs to write a game's rules. What it says of designkit is the manual's."""

import csv
import io
import re
from collections import Counter
from contextlib import suppress
from keyword import iskeyword
from pathlib import Path

from jinja2 import Environment, StrictUndefined

from designkit.errors import DesignError, place
from designkit.project import CardList, Project
from designkit.project.files import read_bytes
from designkit.project.limits import TEXT_BYTES
from designkit.project.model import column_names
from designkit.project.prose import read_prose
from designkit.project.reader.formats.decoding import read_text
from designkit.project.workspace import BUNDLED
from designkit.shell import shell_word
from designkit.simulation.rules.card_text import is_stand_in
from designkit.simulation.rules.loading import read_rules

NEXT_STEP = (
    "Give the brief to a friend or a coding assistant, and put their files in the game's folder.\n"
    "Then the audit (designkit audit) shows you what their rules really do."
)
NO_PROSE = "The brief has no rules in prose. Put them in a file rules.md or rules.txt beside the list."

# The manual's pages, each with the sections that a game's first rules do not need.
PAGES = {
    "rules.md": ("More files", "When it goes wrong"),
    "effects.md": ("When the text changes", "Beside a kit"),
    "rulings.md": ("Which of them matter", "In the rulebook", "How it judges"),
    "audit.md": ("What the page shows", "How it works", "Limits"),
}
_CODE_OR = r"(?ms)^```.*?^```$|`[^`\n]*`|"


def brief_text(project: Project, game: str, prose: Path | None) -> str:
    """`game` is its name on the command line."""
    jinja = Environment(undefined=StrictUndefined, trim_blocks=True, keep_trailing_newline=True)
    jinja.filters["fenced"] = _fenced
    template = jinja.from_string(
        Path(__file__).with_name("templates").joinpath("brief.md.j2").read_text("utf-8")
    )
    return template.render(
        project=project,
        game=shell_word(game),
        prose=prose and read_prose(prose),
        lists=[(cards, _attributes(cards), _as_csv(cards)) for cards in project.lists],
        settings=project.settings_path and _file_text(project.settings_path),
        rules=_rules_so_far(project),
        pages=[_page(name, skipped) for name, skipped in PAGES.items()],
    )


def _file_text(path: Path) -> str:
    return read_text(read_bytes(path, TEXT_BYTES), path).replace("\r\n", "\n")


def _rules_so_far(project: Project) -> str:
    """A file that Python cannot read is shown too, so that it can be mended."""
    with suppress(DesignError):
        if is_stand_in(read_rules(project)):
            return ""
    return _file_text(project.rules_path) if project.rules_path else ""


def _page(name: str, skipped: tuple[str, ...]) -> str:
    """A level further down, and without pictures and links, which would lead nowhere."""
    if not (path := BUNDLED / "docs" / name).is_file():
        raise DesignError("This page of the manual is missing.", place(path), "Install designkit again.")
    sections = re.split(r"(?m)^(?=## )", path.read_text("utf-8"))
    text = "".join(each for each in sections if each.partition("\n")[0].removeprefix("## ") not in skipped)

    def plain(found: re.Match[str]) -> str:
        return "##" if found[0] == "#" else found[1] or ("" if found[0][0] == "!" else found[0])

    return re.sub(_CODE_OR + r"^#|!\[[^\]]*\]\([^)]*\)|\[([^\[\]]+)\]\([^)]*\)", plain, text).strip()


def _attributes(cards: CardList) -> list[str]:
    """How the rules read each column."""
    keys = {header: name for name, header in column_names(cards.headers).items()}
    return [
        f"card.{key}"
        if key.isidentifier() and not iskeyword(key) and key not in ("name", "list")
        else f"card[{header!r}]"
        for header, key in keys.items()
        if header not in (cards.name_column, cards.count_column)
    ]


def _as_csv(cards: CardList) -> str:
    headers = [header for header in cards.headers if header not in (cards.name_column, cards.count_column)]
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["name", "copies", *headers])
    copies = Counter[tuple[str, ...]]()
    for design in cards.designs:
        copies[design.name or design.label, *(design.cells.get(header, "") for header in headers)] += (
            design.count
        )
    writer.writerows([name, count, *cells] for (name, *cells), count in copies.items())
    return text.getvalue()


def _fenced(text: str, kind: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{kind}\n{text.strip(chr(10))}\n{fence}"
