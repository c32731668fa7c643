"""Versions in words: their list, what changed between two, and how each has played."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from designkit.project.translations import Words, capital
from designkit.reports.terminal import aligned, first_few, one_line, several
from designkit.results import (
    ChangedCell,
    ChangedOption,
    GameChanges,
    PlayedGames,
    PlayedVersion,
    VersionResult,
)

MOST_LINES = 40
WHERE = {"paper": "on paper", "table": "at the table"}
_ENGLISH = Words()


def worded(name: str, say: Words) -> str:
    """A name of the game's own, under whichever spelling has a translation."""
    spaced = name.replace("_", " ")
    return next(filter(None, map(say.find, (name, spaced, spaced.lower(), capital(spaced)))), name)


def value_words(value: Any, say: Words = _ENGLISH) -> str:
    if isinstance(value, dict):
        phrase = "{value} with {n} players" if all(str(key).isdigit() for key in value) else "{n}: {value}"
        return ", ".join(say(phrase, value=value_words(each, say), n=key) for key, each in value.items())
    if isinstance(value, list):
        return ", ".join(value_words(each, say) for each in value)
    if isinstance(value, bool):
        return say("yes" if value else "no")
    text = " ".join(str("" if value is None else value).split())
    return say.find(text) or text or say("(none)")


def option_title(option: ChangedOption, say: Words = _ENGLISH) -> str:
    mode = f" ({worded(option['mode'], say)})" if option["mode"] else ""
    return capital(worded(option["name"], say).replace("_", " ")) + mode


def option_words(option: ChangedOption, say: Words = _ENGLISH) -> list[str]:
    """What it was, and what it is."""
    values = option["before"], option["after"]
    if option["name"] == "players":
        return ["–".join(map(str, dict.fromkeys(each or ()))) or say("(none)") for each in values]
    return [value_words(each, say) for each in values]


def _moved_columns(cells: Sequence[ChangedCell]) -> dict[str, str]:
    """Where every change to two columns is a cell that went from one to the other, as on renaming it."""
    forth, back = defaultdict(set), defaultdict(set)
    for cell in cells:
        card = cell["name"], cell.get("which")
        forth[cell["column"]].add((card, cell["before"], cell["after"]))
        back[cell["column"]].add((card, cell["after"], cell["before"]))
    moved: dict[str, str] = {}
    for was, changed in forth.items():
        others = [now for now in back if back[now] == changed and now not in moved.values()]
        if others and len(changed) > 1 and all(after == "" for _, _, after in changed):
            moved[was] = others[0]
    return moved


def change_lines(changes: GameChanges) -> list[str]:
    def line(what: str, change: ChangedCell | Any) -> str:
        return f"{what} {value_words(change['before'])} → {value_words(change['after'])}"

    lines = [f"{option_title(each)}: {' → '.join(option_words(each))}" for each in changes["options"]]
    lines += [line(each["question"], each) for each in changes["rulings"]]
    moved = _moved_columns(changes["changes"])
    counts = Counter(each["column"] for each in changes["changes"])
    lines += [
        f"Moved from column '{was}' to '{now}': {several(counts[was], 'cell')}" for was, now in moved.items()
    ]
    for cell in (each for each in changes["changes"] if each["column"] not in (*moved, *moved.values())):
        which = f" ({cell['which']})" if "which" in cell else ""
        lines.append(line(f"{cell['name']}{which}, {cell['column']}:", cell))
    if len(lines) > MOST_LINES:
        lines[MOST_LINES:] = [f"and {len(lines) - MOST_LINES:,} more"]
    if settings := changes["other_settings"]:
        lines.append(f"Other settings that differ: {first_few(settings, 8)}")
    if files := changes["other_files"]:
        lines.append(f"Other files that differ: {first_few(files, 8)}")
    return lines


def games_words(games: PlayedGames, where: str) -> str:
    parts = [f"{several(games['games'], 'game')} {WHERE[where]}"]
    parts += [f"won {games['first_seat_wins']:g} of {games['known_winners']}"] if games["together"] else []
    parts += [f"{games['minutes']:.0f} min"] if games["minutes"] else []
    parts += [f"fun {games['fun']:.1f} of 5"] if games["fun"] else []
    if names := [f"“{one_line(name):.30}”" for name in games["named_winners"]]:
        parts.append(f"winners read as names, not seats: {first_few(names, 3)}")
    return ", ".join(parts)


def played_lines(played: Sequence[PlayedVersion]) -> list[str]:
    """Of the versions that anybody has played."""
    lines = []
    for each in played:
        parts = [games_words(games, where) for where, games in people_of(each)]
        if bots := each["bots"]:
            metric, label = ("seat_gap", "gap between seats") if "seat_gap" in bots else ("win_rate", "won")
            parts.append(f"bots take {bots['turns']['value']:.1f} turns, {label} {bots[metric]['value']:.1%}")
        mode = f" ({each['mode']})" if each["mode"] else ""
        lines += [f"{each['version']}{mode}: {'; '.join(parts)}"] * bool(parts)
    return lines


def people_of(played: PlayedVersion) -> list[tuple[str, PlayedGames]]:
    return [
        (where, games) for where, games in (("paper", played["paper"]), ("table", played["table"])) if games
    ]


def won_together(played: Sequence[PlayedVersion]) -> bool:
    """Whether people's results are those of a solo or co-operative game."""
    told = [games["together"] for each in played for _, games in people_of(each) if games["known_winners"]]
    return bool(told) and all(told)


def version_summary(result: VersionResult, changes: GameChanges | None) -> str:
    parts = [[f"Kept as {result['kept']}."]] if result["kept"] else []
    if changes:
        lines = change_lines(changes) or [
            "The cards print differently." if result["swaps"] else "Nothing has changed."
        ]
        parts.append([f"Since {result['since']}:", *(f"  {line}" for line in lines)])
        parts.append(result["swaps"])
    elif not parts:
        parts.append(_listing(result))
    if not (changes or result["kept"]) or any(each["bots"] for each in result["played"]):
        parts.append(played_lines(result["played"]))
    return "\n\n".join("\n".join(lines) for lines in parts if lines)


def _listing(result: VersionResult) -> list[str]:
    versions = result["versions"]
    if not versions:
        return ["No version has been kept yet. Give a name to keep one."]
    rows = []
    for each in versions:
        printed = f"printed as revision {', '.join(each['revisions'])}" if each["revisions"] else ""
        same = f"the same files as {each['same_as']}" if each["same_as"] else ""
        about = " · ".join(filter(None, [each["note"].strip(), printed, same]))
        rows.append([each["name"], each["kept"][:16].replace("T", " "), about])
    now = f"are those of {result['current']}" if result["current"] else "differ from every version"
    return [*aligned(rows, ""), f"Your files {now}."]
