"""From a Markdown template and the game itself to a typeset rulebook."""

from dataclasses import dataclass

from designkit.rulebooks.book import bind, page_format
from designkit.rulebooks.edition import Edition
from designkit.rulebooks.manuscript import read_manuscript

__all__ = ["Edition", "Rulebook", "make_rulebook"]


@dataclass(frozen=True)
class Rulebook:
    pdf: bytes
    pages: int  # as they are numbered: each side of a booklet's sheet holds two


def make_rulebook(edition: Edition, paper: tuple[float, float], booklet: bool = False) -> Rulebook:
    """`paper` is in millimetres, upright. Nothing is written, and warnings gather in the edition."""
    leaf = page_format(paper, booklet)
    return Rulebook(*bind(edition, read_manuscript(edition), leaf, booklet))
