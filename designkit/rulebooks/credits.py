"""The small print that names the artists and licences of a game's icons."""

import re
from dataclasses import replace

from designkit.project import find_template
from designkit.rulebooks.book import Manuscript
from designkit.rulebooks.edition import Edition
from designkit.rulebooks.figures.cover import Cover
from designkit.rulebooks.layout.blocks import PAGE_BREAK, Block, line_strips
from designkit.rulebooks.layout.breaks import Strip
from designkit.rulebooks.layout.style import SMALL, Style
from designkit.text.icon_sets import SetIcon, credit_lines
from designkit.text.markup import Span

_SMALL_PRINT = replace(SMALL, size=0.8, colour="muted")
_BUILT_IN = "Material Design Icons · Pictogrammers · Apache License 2.0 · apache.org/licenses/LICENSE-2.0"
_BOX_ICON = re.compile(r"""(?:\bname=["']|(?<!\{)\{)([\w:/-]+)["'}]""")  # name="cat", or {cat}


def with_icon_credits(edition: Edition, manuscript: Manuscript) -> Manuscript:
    """At the very end, where all the text before them has been set, and so its icons are known."""
    if edition.theme.has_icon_sets:
        _note_icons(edition, manuscript.cover)

    def typeset(style: Style, width: float) -> list[Strip]:
        credits = edition.theme.credits
        for source in sorted(credit.source for credit in credits if not credit.licence):
            edition.warn(
                f"The icon set '{source}' names no licence, so the rulebook's credit may fall short. "
                "Put the set's info.json beside it, or use the whole set as Iconify gives it out."
            )
        text = "\n".join([*credit_lines(credits, edition.words), _BUILT_IN])  # every cover has some of those
        return line_strips(style.lines([Span(text)], width, _SMALL_PRINT), 1.2 * style.em)

    blocks = list(manuscript.back or manuscript.body)
    while blocks and blocks[-1] is PAGE_BREAK:  # or the credit would get a page to itself
        blocks.pop()
    blocks.append(Block(typeset))
    return replace(manuscript, back=blocks) if manuscript.back else replace(manuscript, body=blocks)


def _note_icons(edition: Edition, cover: Cover) -> None:
    """Those of the components, the cover and the box, whether or not the text shows them."""
    renderer, theme = edition.renderer, edition.theme
    for design in edition.deck:  # drawing a face notes its icons
        renderer.die(design) if design.kind == "die" else (renderer.front(design), renderer.back(design))
    for text in (cover.title, cover.tagline, cover.credits, *cover.badges):
        theme.spans(text if isinstance(text, str) else "")
    if box := find_template(edition.project, "box.xml.j2"):
        for name in _BOX_ICON.findall(box.read_text("utf-8", "replace")):
            if isinstance(icon := theme.icon(name), SetIcon):
                theme.use(icon)
