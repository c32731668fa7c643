"""From a Markdown template and the game itself to a typeset rulebook."""

from dataclasses import dataclass

from designkit.graphics.display_list import Page
from designkit.graphics.pdf import Document, DocumentInfo
from designkit.rulebooks.book import make_pages, make_single_pages, page_format
from designkit.rulebooks.edition import Edition
from designkit.rulebooks.manuscript import read_manuscript

__all__ = ["Edition", "Rulebook", "booklet_pages", "make_rulebook"]


@dataclass(frozen=True)
class Rulebook(Document):
    pages: int  # as they are numbered: each side of a booklet's sheet holds two


def make_rulebook(edition: Edition, paper: tuple[float, float], booklet: bool = False) -> Rulebook:
    """`paper` is in millimetres, upright. Nothing is written, and warnings gather in the edition."""
    page_size = page_format(paper, booklet)
    printed = make_pages(edition, read_manuscript(edition), page_size, booklet)
    title = f"{edition.title}: {edition.words('Rulebook')}"
    info = DocumentInfo(
        title, edition.lang, booklet, "short" if booklet else None, edition.rtl and not booklet
    )
    return Rulebook(printed, info, len(printed) * (1 + booklet))


def booklet_pages(edition: Edition, size: tuple[float, float]) -> list[Page]:
    """Pages of this size in millimetres, a multiple of four, in reading order."""
    return make_single_pages(edition, read_manuscript(edition), page_format(size, booklet=False))
