"""What `rulebook` and `build` say when they are done."""

from typing import Any

from designkit.report.printing import several


def rulebook_summary(result: dict[str, Any]) -> str:
    pages, sheets = result["pages"], result["sheets"]
    if not result["booklet"]:
        return f"{several(pages, 'page')}."
    return (
        f"{pages} pages on {several(sheets, 'sheet')}. Print on both sides, flipping on the short edge; "
        "then fold, and staple through the fold."
    )
