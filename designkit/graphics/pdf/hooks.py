"""What ReportLab's canvas has no public way to do. No other file touches its private parts."""

import hashlib
from typing import IO, Any, NamedTuple

from reportlab import rl_config
from reportlab.pdfbase import pdfdoc
from reportlab.pdfgen.canvas import Canvas

from designkit.graphics.images import Bitmap
from designkit.graphics.spool import Spooled

rl_config.useA85 = 0  # which makes every stream a quarter longer, and slowly

_COLOUR_SPACES = {1: "/DeviceGray", 3: "/DeviceRGB", 4: "/DeviceCMYK"}

# A PDF dictionary. A str in it is PDF's own syntax, such as "/Font"; other text goes through `pdf_text`.
Entries = dict[str, Any]


class Stream(NamedTuple):
    data: bytes | str
    entries: Entries | None = None


def pdf_text(text: str) -> Any:
    return pdfdoc.PDFString(text)


class HookedCanvas(Canvas):  # type: ignore[misc]
    def __init__(self, file: IO[bytes], version: tuple[int, int], lang: str) -> None:
        super().__init__(file, bottomup=0, pageCompression=1, invariant=1, pdfVersion=version, lang=lang)
        self._file = file

    def _make_preamble(self) -> None:
        """ReportLab's would turn every form over, and name Helvetica, which is not embedded."""
        self._preamble = ""

    def _object(self, value: Any) -> Any:
        """A dictionary with a Type becomes an object of its own, as a font's parts must be."""
        if isinstance(value, Stream):
            return pdfdoc.PDFStream(self._object(value.entries or {}), value.data, [pdfdoc.PDFZCompress])
        if isinstance(value, list):
            return pdfdoc.PDFArray(map(self._object, value))
        if not isinstance(value, dict):
            return value
        made = pdfdoc.PDFDictionary({key: self._object(each) for key, each in value.items()})
        return self._doc.Reference(made) if "Type" in value else made

    def show_glyphs(self, text: Any, font: str, size: float, codes: str) -> None:
        """Draws a text object with our own glyphs. ReportLab's shaped text cannot be searched."""
        text._code.append(f"/{font} {size:.4f} Tf [<{codes}>] TJ")
        self.drawText(text)

    def add_font(self, name: str, entries: Entries) -> None:
        self._doc.idToObject[pdfdoc.BasicFonts][name] = self._object(entries)

    def draw_bitmap(self, bitmap: Bitmap, width: float, height: float) -> None:
        """`drawImage` alone would unpack a PNG, pack it again, and hold it in memory."""
        name = hashlib.md5(f"{bitmap.key}None".encode(), usedforsecurity=False).hexdigest()  # as it does
        if not self.hasForm(name):
            self._doc.addForm(name, _Picture(bitmap, self._file))
        self.drawImage(bitmap.key, 0, 0, width, height)

    def end_form(self, group: Entries | None = None) -> None:
        """`endForm` alone drops the form's transparency and gradients, and makes no transparency group."""
        resources = pdfdoc.PDFResourceDictionary(ProcSet=[], ExtGState=self._extgstate.getState() or {})
        resources.basicFonts()
        resources.setShading(self._shadingUsed)
        resources.XObject = self._doc.xobjDict(self._formsinuse)
        contents = self._object(Stream(self.getCurrentPageContent(), group and {"Group": group}))
        self._code.clear()  # or it would be held twice
        self.endForm(Resources=resources, Contents=contents)

    def set_soft_mask(self, form: str) -> None:
        """What follows shows as far as this form, a transparency group, is light."""
        group = pdfdoc.PDFObjectReference(self._doc.getXObjectName(form))
        self._extgstate._c["SMask", self._object({"S": "/Luminosity", "G": group})] = form
        self.addLiteral(f"/{form} gs")

    def showPage(self) -> None:
        """Without an empty transition, and so that files that differ get different identifiers."""
        self._doc.updateSignature(self.getCurrentPageContent())
        super().showPage()
        self._doc.Pages[-1].Trans = None

    def set_details(self, entries: Entries) -> None:
        """In place of ReportLab's, which have a false date in a repeatable file, and lack PDF/X's key."""
        self._doc.info = _Details(entries)

    def set_output_intent(self, entries: Entries) -> None:
        """`setCatalogEntry` alone drops a key that ReportLab does not know."""
        self._doc.Catalog.__NoDefault__ = [*self._doc.Catalog.__NoDefault__, "OutputIntents"]
        self.setCatalogEntry("OutputIntents", [self._object(entries)])


class _Details(pdfdoc.PDFDictionary):  # type: ignore[misc]
    def digest(self, signature: Any) -> None:
        signature.update(str(self["Title"].s).encode())


class _Picture(pdfdoc.PDFObject):  # type: ignore[misc]
    """A bitmap, or its alpha, which is read only when its turn comes to be written."""

    def __init__(self, bitmap: Bitmap, file: IO[bytes], alpha: Spooled | None = None) -> None:
        self.width, self.height = bitmap.width, bitmap.height
        self._bitmap, self._file, self._alpha = bitmap, file, alpha

    def format(self, document: Any) -> Any:
        gathered = document.__accum__.strings  # ReportLab would gather the whole file in memory
        self._file.writelines(gathered)
        gathered.clear()
        bitmap, alpha = self._bitmap, self._alpha
        channels = 1 if alpha else bitmap.channels
        entries: Entries = {"Type": "/XObject", "Subtype": "/Image", "BitsPerComponent": 8}
        entries |= {"Width": self.width, "Height": self.height, "ColorSpace": _COLOUR_SPACES[channels]}
        if bitmap.jpeg and not alpha:
            entries["Filter"] = "/DCTDecode"
        else:
            rows = pdfdoc.PDFDictionary({"Predictor": 15, "Colors": channels, "Columns": self.width})
            entries |= {"Filter": "/FlateDecode", "DecodeParms": rows}
        if bitmap.alpha and not alpha:
            entries["SMask"] = document.Reference(_Picture(bitmap, self._file, bitmap.alpha))
        return pdfdoc.PDFStream(pdfdoc.PDFDictionary(entries), (alpha or bitmap.data).read()).format(document)
