"""The list, its make-up, changes of count and odds, as text for a terminal."""

import shutil
import sys
from collections.abc import Collection

from designkit.errors import place
from designkit.reports.printing import pieces
from designkit.reports.terminal import aligned, one_line, several
from designkit.results import BeforeAndAfter, CardsResult, CountResult, ListedCard, NewResult, OddsResult
from designkit.shell import command_line

_BAR = 40
_STEPS = {
    "build": "cards, rulebook and playtest",
    "check": "what the kit cannot play, and why",
    "brief": "one file for the friend or coding assistant who writes your rules",
    "audit": "then shows you what their rules really do",
    "preview": "a page that follows your changes",
}


def _bar(share: float) -> str:
    block = "█" if "█".encode(sys.stdout.encoding or "utf-8", "ignore") else "#"
    return block * max(round(share * _BAR), share > 0)


def cards_summary(result: CardsResult) -> str:
    counts = pieces(result["total"], result.get("components"))
    total = f"{result['title']}: {several(result['designs'], 'design')}, {counts}."
    if "groups" in result:
        return "\n".join([*_make_up(result), "", total])
    lines = []
    for about in result["lists"]:
        if cards := [card for card in result["cards"] if card["list"] == about["id"]]:
            if len(result["lists"]) > 1:
                lines.append(f"{about['id']}: {several(sum(card['count'] for card in cards), 'card')}")
            lines += [*_listing(cards, (about["name_column"], about["count_column"])), ""]
    return "\n".join([*lines, total])


def _listing(cards: list[ListedCard], shown_already: Collection[str | None]) -> list[str]:
    """As many of the filled columns as the terminal has room for."""
    room = shutil.get_terminal_size((160, 24)).columns - 1
    columns = {header: [card["fields"][header] for card in cards] for header in cards[0]["fields"]}
    headers = [header for header, cells in columns.items() if header not in shown_already and any(cells)]
    used, fitting = 36, []
    for header in headers:
        used += 2 + min(max(map(len, (header, *columns[header]))), 20)
        if used <= room:
            fitting.append(header)
    rows = [
        [card["row"], card["count"], card["name"], *(card["fields"][h] for h in fitting)] for card in cards
    ]
    lines = aligned([["row", "count", "name", *fitting], *rows], "", {0, 1}, room)
    if rest := headers[len(fitting) :]:
        lines.append(f"No room for: {one_line(', '.join(rest))}. --json shows every cell.")
    return lines


def _make_up(result: CardsResult) -> list[str]:
    groups = result["groups"]
    most = max(group["cards"] for group in groups) or 1
    rows = [
        [
            "(blank)" if group["value"] is None else str(group["value"])[:30],
            group["cards"],
            f"{group['cards'] / (sum(each['cards'] for each in result['groups']) or 1):.0%}",
            _bar(group["cards"] / most),
        ]
        for group in groups
    ]
    return aligned([[result["by"], "cards", "share", ""], *rows], "", {1, 2})


def count_summary(result: CountResult) -> str:
    changes: list[tuple[str, BeforeAndAfter]] = [
        (change["name"] or f"row {change['row']}", change) for change in result["changes"]
    ]
    rows = [
        [name, change["before"], change["after"], f"{change['after'] - change['before']:+}".replace("+0", "")]
        for name, change in [*changes, ("The whole deck", result["total"])]
    ]
    saved = [f"Saved {place(path)}" for path in result["written"]] or ["Nothing changed."]
    return "\n".join([*aligned([["", "before", "after", ""], *rows], "", {1, 2, 3}), *saved])


def odds_summary(result: OddsResult) -> str:
    lines = [f"From {several(result['deck'], 'card')}:"]
    for each in result["conditions"]:
        fewest, most = each["fewest"], each["most"]
        amount = f"{fewest} to {most}" if fewest else f"at most {most}"
        amount = f"at least {fewest}" if most is None else f"exactly {most}" if fewest == most else amount
        lines.append(f"  {amount} of {one_line(each['selector'])} ({each['cards']:,} in the deck)")
    if "table" in result:
        rows = [
            [row["draw"], _percent(row["probability"]), _bar(row["probability"])] for row in result["table"]
        ]
        return "\n".join([*lines, "", *aligned([["draw", "chance", ""], *rows], "", {0, 1})])
    chance = result["probability"]
    rarely = f", or about 1 in {1 / chance:,.0f}" if 1e-15 < chance < 0.2 else ""
    return "\n".join([*lines, f"{_percent(chance)} in a hand of {result['draw']}{rarely}."])


def _percent(chance: float) -> str:
    """Never 0% or 100% for what is only nearly so."""
    if 0.9999 < chance < 1:
        return ">99.99%"
    return f"{chance * 100:.2g}%" if 0 < chance < 0.0001 else f"{chance:.2%}"


def new_summary(result: NewResult, has_rules: bool) -> str:
    title, game = result["title"], result["game"]
    if not has_rules:
        lines = [f"{title} has its cards and its rulebook. To playtest it, it needs a rules.py:"]
        return "\n".join(lines + next_steps(game, "brief", "audit", "preview"))
    lines = [f"{title} is ready. Change its files, and try:"]
    return "\n".join(lines + next_steps(game, "build", "preview"))


def next_steps(game: str, *commands: str) -> list[str]:
    return aligned([[command_line(command, game), _STEPS[command]] for command in commands])
