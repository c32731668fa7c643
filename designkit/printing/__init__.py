"""Cards to sheets, images and vendors' files."""

from designkit.printing.settings import PrintSettings, paper_name, read_print_settings
from designkit.printing.sheets.document import Printout, sheets_name, sheets_pdf

__all__ = ["PrintSettings", "Printout", "paper_name", "read_print_settings", "sheets_name", "sheets_pdf"]
