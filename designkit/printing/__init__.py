"""Cards and other components as sheets, boxes, images and files for shops and virtual tables."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from designkit.printing.settings import PrintSettings as PrintSettings
    from designkit.printing.settings import paper_name as paper_name
    from designkit.printing.settings import read_print_settings as read_print_settings
    from designkit.printing.sheets.document import sheets_name as sheets_name
    from designkit.printing.sheets.document import sheets_pdf as sheets_pdf
else:

    def __getattr__(name):
        from importlib import import_module

        if name in ("PrintSettings", "paper_name", "read_print_settings"):
            return getattr(import_module("designkit.printing.settings"), name)
        if name in ("sheets_name", "sheets_pdf"):
            return getattr(import_module("designkit.printing.sheets.document"), name)
        raise AttributeError(name)
