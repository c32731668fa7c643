"""The small print that names the artists of the icons that a game takes from icon sets."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from designkit.rulebooks.book import Manuscript
from designkit.rulebooks.edition import Edition
from designkit.rulebooks.layout.blocks import Block, line_strips
from designkit.rulebooks.layout.breaks import Strip
from designkit.rulebooks.layout.style import SMALL, Style
from designkit.text.markup import Span

_SMALL_PRINT = replace(SMALL, size=0.8, colour="muted")


def with_icon_credits(edition: Edition, manuscript: Manuscript) -> Manuscript:
    """At the very end, where all the text before them has been set, and so its icons are known."""
    if not edition.theme.has_icon_sets:
        return manuscript
    renderer, cover = edition.renderer, manuscript.cover
    for design in edition.designs:
        if design.count:  # drawing a face notes its icons
            renderer.die(design) if design.kind == "die" else (renderer.front(design), renderer.back(design))
    for text in (cover.title, cover.tagline, cover.credits, *cover.badges):
        edition.theme.spans(text if isinstance(text, str) else "")

    def typeset(style: Style, width: float) -> list[Strip]:
        text = "\n".join(_sentences(edition))
        return line_strips(style.lines([Span(text)], width, _SMALL_PRINT), 1.2 * style.em)

    if manuscript.back:
        return replace(manuscript, back=[*manuscript.back, Block(typeset)])
    return replace(manuscript, body=[*manuscript.body, Block(typeset)])


def _sentences(edition: Edition) -> Iterator[str]:
    """One for each set."""
    for source, group in groupby(sorted(edition.theme.credits), lambda credit: credit.source):
        credits = list(group)
        artists = sorted({credit.artist for credit in credits} - {""}, key=str.casefold)
        _, _, licence, url = credits[0]
        if not licence:
            edition.warn(
                f"The icon set '{source}' names no licence, so the rulebook's credit may fall short. "
                "Put the set's info.json beside it, or use the whole set as Iconify gives it out."
            )
        made_by = edition.words("Icons made by {artists}", artists=edition.words.listed(artists or [source]))
        yield " · ".join(filter(None, [made_by, source * bool(artists), licence, url.split("://")[-1]]))
