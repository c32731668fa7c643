"""Adding a game to `results.csv`, and leaving every other byte as it was."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import date
from pathlib import Path

from designkit.errors import DesignError, place
from designkit.project.files import digest, is_file, read_bytes
from designkit.project.limits import TEXT_BYTES
from designkit.project.model import Project, Reading
from designkit.project.reader.formats import decoding, delimited
from designkit.project.reader.formats.grids import text_grid, tidy_cell
from designkit.project.storage.locks import locked
from designkit.project.storage.user_files import save_edits
from designkit.project.versions import answers
from designkit.project.versions.history import game_home, versions_of
from designkit.project.versions.paper_games import games_in, outside_range, results_path, same_numbers
from designkit.project.versions.results_sheet import COLUMNS, results_sheet

LONGEST_CELL = 30_000  # a spreadsheet cuts off what is much longer


def enter_game(project: Project, typed: Mapping[str, str]) -> Path:
    """`typed` holds the form's answers, by the names in `COLUMNS`."""
    cells = {name: tidy_cell(typed.get(name, "")) for name in COLUMNS}
    _check(cells)
    cells["date"] = cells["date"] or date.today().isoformat()
    if same_numbers(cells["version"], versions_of(project)):
        cells["version"] = f"version {cells['version']}"
    cells["fun"] = (
        ", ".join(f"{each:.3g}" for each in answers.fun(cells["fun"], 5, False)) if cells["fun"] else ""
    )
    path = results_path(game_home(project).history[0] / "playtests")
    if any(is_file(path.with_name(lock)) for lock in (f".~lock.{path.name}#", f"~${path.name}")):
        cause = "It is open in a spreadsheet, which would save over this game."
        raise DesignError(cause, place(path), "Close it there, and try again.")
    with locked("results"):
        data = read_bytes(path, TEXT_BYTES) if path.exists() else None
        save_edits(
            {path: _with_row(project, data or b"", path, cells)}, {} if data is None else {path: digest(data)}
        )
    return path


def players_warning(project: Project, typed: Mapping[str, str]) -> str:
    """For a game that has been entered. Designers do try other numbers of players, so it is not refused."""
    cell = tidy_cell(typed.get("players", ""))
    players = answers.players(cell) if cell else None
    if not (allowed := outside_range(project, typed.get("mode") or project.modes[0].name, players)):
        return ""
    return (
        f"It had {players} playing, and the game is for {allowed}, so it does not count for the time on "
        "the cover. If that number is a slip, mend it in the file."
    )


def _check(cells: Mapping[str, str]) -> None:
    if all(answers.is_blank(cells[name]) for name in COLUMNS[3:]):
        raise DesignError("Nothing is filled in.", remedy="Answer at least one question.")
    if max(map(len, cells.values())) > LONGEST_CELL:
        raise DesignError(f"An answer may have at most {LONGEST_CELL:,} characters.", remedy="Shorten it.")
    answers.winner(cells["winner"], answers.players(cells["players"]) if cells["players"] else None)
    if cells["minutes"]:
        answers.minutes(cells["minutes"])


def _with_row(project: Project, data: bytes, path: Path, cells: dict[str, str]) -> bytes:
    text, encoding = decoding.decode(data, path) if data.strip() else ("", "utf-8")
    if not text.strip(f"{decoding.BOM}\r\n\t ,;"):  # with the mark, Excel reads accents rightly
        names = ",".join(name for name in COLUMNS if name != "mode" or cells[name])
        text, encoding = f"{decoding.BOM}{names}\r\n", "utf-8"
        data = text.encode()
    sheet = results_sheet(text_grid(data, path, Reading()))
    separator, header_row = sheet.grid.origin.separator or ",", sheet.header
    records = list(delimited.records(text, separator))
    header, width = records[sheet.header_row - 1], max(map(len, sheet.grid.rows))
    row = [""] * len(header.fields)
    for name, cell in cells.items():
        own = sheet.columns.get(name, ())
        at = own[-1 if name == "comments" else 0] if own else width
        if not cell or (name == "date" and not own):
            continue
        if not own:
            header.fields += [""] * (at + 1 - len(header.fields))
            header.fields[at], width = name, width + 1
        elif name == "fun" and answers.fun_scale(header_row[at], []) != 5:
            cell = ", ".join(f"{rating} out of 5" for rating in cell.split(", "))
        elif name == "minutes" and (unit := answers.time_unit(header_row[at])) != 1:
            length = answers.minutes(cell)
            cell = f"{length:g} min" if unit or length < 4 else f"{length:g}"
        row += [""] * (at + 1 - len(row))
        row[at] = delimited.quote(answers.guarded(cell), separator)
    end = header.end or "\r\n"
    records[-1].end = records[-1].end or end
    edited = delimited.joined(text, records, separator) + separator.join(row) + end
    if text.isascii() and encoding == "utf-8" and not edited.isascii():
        edited = decoding.BOM + edited
    try:
        written = edited.encode(encoding)
    except UnicodeError:
        cause = f"These answers have letters that the file's encoding, {encoding}, cannot hold."
        raise DesignError(cause, place(path), "Save it as CSV UTF-8, and try again.") from None
    before, after = (  # without winners, since one more game may show that the players win together
        [replace(game, winner="") for game in games_in(each, project, [])]
        for each in (sheet, results_sheet(text_grid(written, path, Reading())))
    )
    if text.encode(encoding) != data or after[:-1] != before or len(after) == len(before):
        cause = "With this row the file would be read differently, so nothing was written."
        raise DesignError(cause, place(path), "Add the row in your spreadsheet.")
    return written
