"""Cards to sheets, images and vendors' files."""

from designkit.press.setup import Setup, paper_name, read_setup
from designkit.press.sheets import Printout, sheets_name, sheets_pdf

__all__ = ["Printout", "Setup", "paper_name", "read_setup", "sheets_name", "sheets_pdf"]
