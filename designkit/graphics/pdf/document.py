"""A whole PDF: its pages, bookmarks and links, and what it tells viewers and printers."""

import io
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import IO

from designkit.graphics.display_list import Link, Page
from designkit.graphics.geometry import Rect, numbers
from designkit.graphics.pdf.content import ContentStream, PressSetup, SharedObjects
from designkit.graphics.pdf.objects import ObjectWriter, text_string
from designkit.graphics.sizes import POINT


@dataclass(frozen=True)
class DocumentInfo:
    title: str = ""
    lang: str = ""
    # These two preset the print dialog, in the viewers that follow them.
    true_size: bool = False  # no scaling, and one-sided unless `duplex` is given
    duplex: str | None = None  # the edge to flip on: "long" or "short"
    right_to_left: bool = False  # the order of facing pages
    press: PressSetup | None = None


@dataclass
class _OutlineItem:
    reference: str
    entries: str
    children: list["_OutlineItem"] = field(default_factory=list)


def pdf_bytes(pages: Iterable[Page], info: DocumentInfo | None = None) -> bytes:
    write_pdf(file := io.BytesIO(), pages, info)
    return file.getvalue()


def write_pdf(file: IO[bytes], pages: Iterable[Page], info: DocumentInfo | None = None) -> None:
    """The same pages give the same bytes, except for a press, whose files must be dated."""
    info = info or DocumentInfo()
    objects = ObjectWriter(file, "1.4" if info.press else "1.7")
    shared, tree = SharedObjects(objects, info.press), objects.reserve()
    references: list[str] = []
    named: dict[str, str] = {}
    links: list[tuple[str, str, str]] = []  # the annotation's reference, its rectangle and its target
    bookmarks: list[tuple[int, str]] = []
    for page in pages:
        reference, own_links = _write_page(shared, page, tree)
        references.append(named.setdefault(page.name, reference) if page.name else reference)
        links += [(annotation, _rectangle(link.box, page), link.target) for annotation, link in own_links]
        for title, level, y in page.bookmarks:
            where = f"[{reference} /FitH {(page.height - y) / POINT:.2f}]"
            bookmarks.append((level, f"/Title {text_string(title)} /Dest {where}"))
    for annotation, rectangle, target in links:
        entries = (
            f"/Type /Annot /Subtype /Link /Border [0 0 0] /Rect {rectangle} /Dest [{named[target]} /Fit]"
        )
        objects.add(entries, reference=annotation)
    for font in shared.fonts.values():
        font.write(objects)
    objects.add(f"/Type /Pages /Count {len(references)} /Kids [{' '.join(references)}]", reference=tree)
    catalog = f"/Type /Catalog /Pages {tree}{_write_outline(objects, bookmarks)}{_viewer_entries(info)}"
    details = f"/Title {text_string(info.title)} /Creator (designkit) /Producer (designkit)"
    if info.press:
        catalog += f" /OutputIntents [{_write_output_intent(objects, info.press)}]"
        now = f"(D:{datetime.now(UTC):%Y%m%d%H%M%S}Z)"
        details += f" /CreationDate {now} /ModDate {now} /Trapped /False /GTS_PDFXVersion (PDF/X-1a:2003)"
    objects.finish(objects.add(catalog), objects.add(details))


def _write_page(shared: SharedObjects, page: Page, tree: str) -> tuple[str, list[tuple[str, Link]]]:
    """Its reference, and its links with the references that are kept for them."""
    objects, content = shared.objects, ContentStream(shared)
    content.code.append(f"{1 / POINT:.7f} 0 0 {-1 / POINT:.7f} 0 {page.height / POINT:.4f} cm")
    content.draw(page.marks)
    whole = _rectangle(Rect(0, 0, page.width, page.height), page)
    entries = f"/Type /Page /Parent {tree} /MediaBox {whole} /Resources {content.resources()}"
    if page.trim or shared.press:
        entries += f" /BleedBox {whole} /TrimBox {_rectangle(page.trim, page) if page.trim else whole}"
    if links := [(objects.reserve(), link) for link in content.links]:
        entries += f" /Annots [{' '.join(reference for reference, _ in links)}]"
    return objects.add(f"{entries} /Contents {objects.add_compressed('', content.data())}"), links


def _rectangle(box: Rect, page: Page) -> str:
    """In points from the page's bottom-left corner."""
    sides = box.x, page.height - box.y - box.height, box.x + box.width, page.height - box.y
    return f"[{numbers(*(side / POINT for side in sides))}]"


def _viewer_entries(info: DocumentInfo) -> str:
    preferences = " /Direction /R2L" * info.right_to_left
    if info.true_size and not info.press:  # PDF/X-1a is older than these keys
        sides = f"DuplexFlip{info.duplex.title()}Edge" if info.duplex else "Simplex"
        preferences += f" /PrintScaling /None /Duplex /{sides}"
    language = f" /Lang {text_string(info.lang.replace('_', '-'))}" if info.lang else ""
    return language + (f" /ViewerPreferences <<{preferences} >>" if preferences else "")


def _write_output_intent(objects: ObjectWriter, press: PressSetup) -> str:
    profile = f" /DestOutputProfile {objects.add_compressed('/N 4', press.profile)}" if press.profile else ""
    return objects.add(
        f"/Type /OutputIntent /S /GTS_PDFX /OutputConditionIdentifier {text_string(press.condition)}"
        f" /Info {text_string(press.description)} /RegistryName (http://www.color.org){profile}"
    )


def _write_outline(objects: ObjectWriter, bookmarks: Sequence[tuple[int, str]]) -> str:
    """The catalog's entry for them. Each goes under the last one of a lower level."""
    if not bookmarks:
        return ""
    root = _OutlineItem(objects.reserve(), "/Type /Outlines")
    ancestors = [(-1, root)]
    for level, entries in bookmarks:
        while ancestors[-1][0] >= level:
            ancestors.pop()
        parent = ancestors[-1][1]
        item = _OutlineItem(objects.reserve(), f"{entries} /Parent {parent.reference}")
        if parent.children:
            parent.children[-1].entries += f" /Next {item.reference}"
            item.entries += f" /Prev {parent.children[-1].reference}"
        parent.children.append(item)
        ancestors.append((level, item))

    def write(item: _OutlineItem) -> int:
        """Returns how many items that made."""
        if count := sum(map(write, item.children)):
            item.entries += (
                f" /First {item.children[0].reference} /Last {item.children[-1].reference} /Count {count}"
            )
        objects.add(item.entries, reference=item.reference)
        return count + 1

    write(root)
    return f" /Outlines {root.reference}"
