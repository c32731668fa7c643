"""What `print`, `export` and `check` say in the terminal."""

from collections.abc import Mapping

from designkit.project.kinds import listed_counts
from designkit.reports.terminal import aligned, several
from designkit.results import BoxResult, CheckResult, ExportResult, PrintResult


def pieces(cards: int, components: Mapping[str, int] | None) -> str:
    """`54 cards, 15 tokens and 1 board`."""
    counts = ({"card": cards} if cards or not components else {}) | dict(components or {})
    return listed_counts(counts)


def print_summary(result: PrintResult, since: str = "") -> str:
    lines = list(result.get("swaps", ()))
    version = f"version {result['version']}, " if result["version"] else ""
    if result["cards"] or "components" in result:
        lines.append(
            f"{pieces(result['cards'], result.get('components'))} on {several(result['sheets'], 'sheet')}, "
            f"{version}revision {result['revision']}."
        )
    if result["pages"]:
        lines.append(_how_to_print(result))
    else:
        same = f"No card has changed since {since}." if since else "Nothing has changed since the last print."
        kept = f" for version {result['version']}" if result["version"] else ""
        lines.append(f"Nothing to print{kept}." if lines else same)
    return "\n".join(lines)


def _how_to_print(result: PrintResult) -> str:
    sheets, edge = result["sheets"], f"the {result['flip']} edge"
    first, second = ("1", "2") if sheets == 1 else (f"1–{sheets}", f"{sheets + 1}–{2 * sheets}")
    page = "page" if sheets == 1 else "pages"
    return {
        "fronts": "Print at 100% (actual size), on one side.",
        "duplex": f"Print at 100% (actual size), on both sides, flipping on {edge}.",
        "fold": "Print at 100% (actual size), on one side. Fold on the dashes, glue, then cut.",
        "manual": f"Print {page} {first} at 100% (actual size), turn the paper over on {edge}, "
        f"and print {page} {second}.",
        "backs": f"Print at 100% (actual size) on the reverse of the fronts, turned over on {edge}.",
    }[result["layout"]]


def box_summary(result: BoxResult, measured: bool) -> str:
    size = " × ".join(f"{side:.1f}" for side in (result["width"], result["height"], result["depth"]))
    thickness = (
        f"The deck is taken to be {result['thickness']:.1f} mm thick; if yours is not, give --thickness."
    )
    return "\n".join(
        [
            f"A box of {size} mm for {pieces(result['cards'], result.get('components'))}, "
            f"on {several(result['sheets'], 'sheet')}.",
            *([] if measured else [thickness]),
            "Print at 100% (actual size) on thin card. Cut on the solid line, score and fold on the dashes, "
            "and glue the grey flaps.",
        ]
    )


def export_summary(result: ExportResult) -> str:
    files = result["files"]
    where = files[0] if len(files) == 1 else f"{several(len(files), 'file')} in {result['folder']}"
    return f"{pieces(result['cards'], result.get('components'))} as {where}"


def check_summary(result: CheckResult) -> str:
    problems, designs = result["problems"], several(result["designs"], "design")
    if not problems:
        return f"No problems in {designs}."
    rows = []
    for problem in problems:
        lang = f" ({problem['lang']})" if problem["lang"] not in (None, result["languages"][0]) else ""
        rows.append([problem["kind"], problem["text"] + lang])
    return "\n".join([*aligned(rows, ""), f"{several(len(problems), 'problem')} in {designs}."])
