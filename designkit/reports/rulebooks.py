"""What `rulebook` and `build` say when they are done."""

from designkit.reports.printing import pieces
from designkit.reports.terminal import several
from designkit.results import BuildResult, RulebookResult


def rulebook_summary(result: RulebookResult) -> str:
    pages, sheets = result["pages"], result["sheets"]
    if not result["booklet"]:
        return f"{several(pages, 'page')}."
    return (
        f"{pages} pages on {several(sheets, 'sheet')}. Print on both sides, flipping on the short edge; "
        "then fold, and staple through the fold."
    )


def build_summary(result: BuildResult) -> str:
    lines = []
    for game in result["games"]:
        first, languages = game["editions"][0], ", ".join(edition["lang"] for edition in game["editions"])
        cards = f"{pieces(first['cards'], first.get('components'))} on {several(first['sheets'], 'sheet')}"
        pages = several(first["rulebook_pages"], "page")
        lines.append(f"{game['title']} ({languages}): {cards}, and a rulebook of {pages}.")
        for test in game["playtests"]:
            games = f"{several(test['games'], 'game')} with {several(test['players'], 'player')}"
            lines.append(
                f"  Playtest{test['mode'] and ' of ' + test['mode']}: {games}, "
                f"{test['turns']['mean']:.1f} turns on average, {several(len(test['findings']), 'finding')}."
            )
            lines += [f"    {finding['text']}" for finding in test["findings"][:1]]
    return "\n".join(lines)
