"""Pages of the display list in, a PDF out, written by ReportLab."""

from designkit.graphics.pdf.content import PressSetup
from designkit.graphics.pdf.document import Document, DocumentInfo, pdf_bytes, write_pdf

__all__ = ["Document", "DocumentInfo", "PressSetup", "pdf_bytes", "write_pdf"]
