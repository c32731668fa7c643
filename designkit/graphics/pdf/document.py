"""A whole PDF: its pages, bookmarks and links, and what it tells viewers and printers."""

import io
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import IO

from designkit.graphics.display_list import Page
from designkit.graphics.geometry import Rect
from designkit.graphics.pdf.content import Painter, PressSetup
from designkit.graphics.pdf.hooks import Entries, HookedCanvas, Stream, pdf_text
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


@dataclass(frozen=True)
class Document:
    printed: list[Page]
    info: DocumentInfo

    @property
    def pdf(self) -> bytes:
        return pdf_bytes(self.printed, self.info)

    def write(self, file: IO[bytes]) -> None:
        """The same as `pdf`, without holding it all in memory."""
        write_pdf(file, self.printed, self.info)


def pdf_bytes(pages: Iterable[Page], info: DocumentInfo | None = None) -> bytes:
    write_pdf(file := io.BytesIO(), pages, info)
    return file.getvalue()


def write_pdf(file: IO[bytes], pages: Iterable[Page], info: DocumentInfo | None = None) -> None:
    """The same pages give the same bytes, except for a press, whose files must be dated."""
    info = info or DocumentInfo()
    canvas = HookedCanvas(file, (1, 4) if info.press else (1, 7), info.lang.replace("_", "-"))
    painter = Painter(canvas, info.press)
    levels: list[int] = []  # of the last bookmark and those above it
    for page in pages:
        _begin_page(canvas, page, bool(info.press))
        painter.draw(page.marks)
        for index, (title, level, y) in enumerate(page.bookmarks):
            levels = [*(above for above in levels if above < level), level]
            key = f"heading {canvas.getPageNumber()}.{index}"
            canvas.bookmarkPage(key, "FitH", top=(page.height - y) / POINT)
            canvas.addOutlineEntry(_encodable(title), key, len(levels) - 1)
        canvas.showPage()
    for font in painter.fonts.values():
        canvas.add_font(font.name, font.entries())
    _describe(canvas, info)
    canvas.save()


def _begin_page(canvas: HookedCanvas, page: Page, for_press: bool) -> None:
    def in_points(box: Rect) -> list[float]:
        """From the page's bottom-left corner."""
        return [side / POINT for side in box._replace(y=page.height - box.y - box.height).limits]

    whole = Rect(0, 0, page.width, page.height)
    canvas.setPageSize(in_points(whole)[2:])
    is_trimmed = page.trim or for_press
    canvas.setBleedBox(in_points(whole) if is_trimmed else None)
    canvas.setTrimBox(in_points(page.trim or whole) if is_trimmed else None)
    if page.name:
        canvas.bookmarkPage(page.name)
    canvas.transform(1 / POINT, 0, 0, -1 / POINT, 0, page.height / POINT)


def _describe(canvas: HookedCanvas, info: DocumentInfo) -> None:
    ours = pdf_text("designkit")  # by which a file is known to be safe to replace
    details = {"Title": pdf_text(_encodable(info.title)), "Creator": ours, "Producer": ours}
    if info.right_to_left:
        canvas.setViewerPreference("Direction", "R2L")
    if info.press:
        canvas.set_output_intent(_output_intent(info.press))
        now = pdf_text(f"D:{datetime.now(UTC):%Y%m%d%H%M%S}Z")
        details |= {"CreationDate": now, "ModDate": now, "Trapped": "/False"}
        details["GTS_PDFXVersion"] = pdf_text("PDF/X-1a:2003")
    elif info.true_size:  # PDF/X-1a is older than these keys
        canvas.setViewerPreference("PrintScaling", "None")
        canvas.setViewerPreference(
            "Duplex", f"DuplexFlip{info.duplex.title()}Edge" if info.duplex else "Simplex"
        )
    canvas.set_details(details)


def _output_intent(press: PressSetup) -> Entries:
    return {
        "Type": "/OutputIntent",
        "S": "/GTS_PDFX",
        "OutputConditionIdentifier": pdf_text(press.condition),
        "Info": pdf_text(_encodable(press.description)),
        "RegistryName": pdf_text("http://www.color.org"),
    } | ({"DestOutputProfile": Stream(press.profile, {"N": 4})} if press.profile else {})


def _encodable(text: str) -> str:
    """A title that comes from a file's name may hold bytes that are no text."""
    return text.encode(errors="replace").decode()
