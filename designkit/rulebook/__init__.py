"""From a Markdown template and the game itself to a typeset rulebook."""

from dataclasses import dataclass

from designkit.rulebook.book import bind, leaf_of
from designkit.rulebook.edition import Edition
from designkit.rulebook.manuscript import read_manuscript
from designkit.source import Project

__all__ = ["Rulebook", "make_rulebook"]


@dataclass(frozen=True)
class Rulebook:
    pdf: bytes
    pages: int  # as they are numbered: each side of a booklet's sheet holds two
    warnings: list[str]


def make_rulebook(
    project: Project, paper: tuple[float, float], lang: str | None = None, booklet: bool = False
) -> Rulebook:
    """`paper` is in millimetres, upright. Nothing is written."""
    leaf = leaf_of(paper, booklet)
    edition = Edition(project, lang)
    pdf, pages, missing = bind(edition, read_manuscript(edition), leaf, booklet)
    warnings = [*edition.warnings, *edition.words.warnings]
    if missing:
        warnings.append(
            f"No font has {', '.join(sorted(missing)[:12])}, which the rulebook uses. "
            "Name one that does in fallback_fonts, under [theme] in game.toml."
        )
    return Rulebook(pdf, pages, warnings)
