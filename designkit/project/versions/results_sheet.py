"""Which sheet, rows and columns of `playtests/results.*` hold games."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from designkit.errors import DesignError, place
from designkit.project.model import Reading
from designkit.project.reader.formats.grids import CellGrid, read_grids
from designkit.project.versions import answers

# What a header may say, be it a word or a form's whole question. The first that fits counts.
_HEADERS = {
    "version": r"^(game |deck )?(version|revisi[oó]n|ver|rev|v)$|(^|which |what |qué )versi[oó]n\b",
    "date": r"^(date|day|timestamp|when|fecha|marca temporal|(start|end|completion) time)\b",
    "comments": r"comm?ent|notes?$|feedback|remark|unclear|dullest|too strong|\bwhy\b|favou?rite"
    r"|^(what|which) (?!rating).*(would you|did you (enjoy|like|dislike)|(most|least) fun)"
    r"|anything else|thoughts|suggestion|qué regla|aburrido\b|demasiado fuerte|cambiar",
    "fun": r"\bfun\b|enjoy|divers|divert",
    "rating": r"\brating|\brate\b",  # the fun, where no column says so
    "minutes": r"minut|\bmins?\b|\b(hours|horas)\b|durat|duraci|^(game |play ?)?(length|time)$|how long"
    r"|cuánto (tiempo )?duró",
    "scores": r"score|points|punt",
    "winner": r"winner|winning (seat|player)|\bwon\b|ganador|gan[oó]\b|victoria o derrota",
    "players": r"players|player count|how many (people|played|of you)|jugador[ae]s|personas",
    "mode": r"^(game )?mod[eo]$|(which|what) (game )?mode|qué modo",
    # The winner, where no column says so.
    "result": r"^(result|resultado|outcome|win|win ?(/|or) ?los[es]|w ?/ ?l)\??$"
    r"|did (you|we|the (team|group)) win",
    # The mode, if that is what its cells name.
    "level": r"(^|which |what |qué )(difficulty|level|scenario|variant|dificultad|nivel)",
}
# What makes a header a question about something else, unless it follows a word such as "including".
_OTHER_MATTERS = {
    "rating": r"rule|clarity|\bart|theme|balance|complex|difficult|luck|strateg|component|length|replay",
    "minutes": r"learn|teach|expla[in]|set.?up|wait|down.?time|\bturn|\bround|should|ideal|you like|have you"
    r"|aprend|explic|prepar|esper|ronda|deber",
    "players": r"\bnew\b|before|best|ideal|would|other|interact|nuev[oa]s|antes|mejor",
}
_ASIDE = re.compile(r"(\(|\b(incl|excl|with|after|not count|minus|plus|con\b|sin\b)).*")
COLUMNS = ("date", "version", "mode", "players", "minutes", "winner", "scores", "fun", "comments")
SEVERAL = ("scores", "fun", "comments")  # a sheet may have such a column for each player
_SUMMARY = re.compile(
    r"(grand )?(totals?|sum|averages?|avg|mean|median)\W*|(#|//)(?!\d|[A-Z/0]+[!?]?$).*", re.I
)


@dataclass(frozen=True)
class ResultsSheet:
    grid: CellGrid
    header_row: int
    columns: Mapping[str, Sequence[int]]

    @property
    def header(self) -> Sequence[str]:
        return self.grid.rows[self.header_row - 1] if self.grid.rows else ()

    @cached_property
    def rows(self) -> list[int]:
        """The numbers of those under the header, but for repeated headers, totals, comments and blanks."""
        return [
            number
            for number, row in enumerate(self.grid.rows, 1)
            if number > self.header_row
            and {cell.lower() for cell in row} - {"", "false", "falso"}  # tick boxes are filled down ahead
            and row != self.header
            and not _SUMMARY.fullmatch(next(filter(None, row)))
        ]

    @cached_property
    def _signs(self) -> dict[int, dict[str, str]]:
        rows = [self.grid.rows[number - 1] for number in self.rows]
        return {
            at: answers.result_signs(self.header[at], [row[at] for row in rows if at < len(row)])
            for at in self.columns.get("winner", ())
        }

    def cells(self, number: int, name: str) -> dict[int, str]:
        """A row's answers to one question, by their columns."""
        row = self.grid.rows[number - 1]
        texts = {at: answers.unguarded(row[at]) for at in self.columns.get(name, ()) if at < len(row)}
        texts = {at: self._signs.get(at, {}).get(text.lower(), text) for at, text in texts.items()}
        return {at: text for at, text in texts.items() if not answers.is_blank(text)}

    def texts(self, number: int, name: str) -> list[str]:
        return list(self.cells(number, name).values())

    def column(self, name: str, at: int) -> dict[int, str]:
        """The answers in one of a question's columns, by their rows."""
        return {number: text for number in self.rows if (text := self.cells(number, name).get(at))}


def sheet_of_games(path: Path, warnings: list[str]) -> ResultsSheet:
    """Of a workbook's sheets, the first that names most of our columns. The others may be summaries."""
    grids = read_grids(path, Reading())
    sheets = []
    for grid in (grid for grid in grids if any(grid.rows) and not grid.hidden):
        with suppress(DesignError):
            sheets.append(results_sheet(grid))
    best = max(sheets, key=lambda sheet: len(sheet.columns), default=None) or results_sheet(grids[0])
    if others := [f"'{each.grid.origin.sheet}'" for each in sheets if each is not best]:
        cause = f"Only sheet '{best.grid.origin.sheet}' is read, and not {', '.join(others)}."
        warnings.append(f"{place(path)}: {cause} Keep all the games on one sheet, and hide a summary.")
    return best


def results_sheet(grid: CellGrid) -> ResultsSheet:
    """The header is the first of the rows that name most of our columns."""
    found = [(number, _columns(row)) for number, row in enumerate(grid.rows[:30], 1)]
    number, columns = max(found, key=lambda each: len(each[1]), default=(0, {}))
    if len(columns) < 2 and any(grid.rows):
        remedy = f"Start it with a row of headers: {', '.join(COLUMNS[1:2] + COLUMNS[3:])}."
        raise DesignError("No row names the columns, so its games are left out.", grid.origin.place(), remedy)
    return ResultsSheet(grid, number, columns)


def _columns(row: Sequence[str]) -> dict[str, list[int]]:
    """Of two columns for one thing, that with our own name for it comes first."""
    columns: dict[str, list[int]] = {}
    for at, cell in enumerate(row):
        title = re.sub(r"[\s_]+", " ", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", cell[:200])).lower()
        if name := _subject(title):
            found = columns.setdefault(name, [])
            found.insert(0 if title == name and name not in SEVERAL else len(found), at)
    for vague, name in (("rating", "fun"), ("result", "winner")):
        if vague in columns:
            columns.setdefault(name, columns.pop(vague))
    return columns


def _subject(header: str) -> str | None:
    """Words in brackets count only where the rest says nothing, or only asks for a rating."""
    rest = re.sub(r"[(\[].*", "", header).strip(" :*.#¿")
    fits = [name for text in (rest, header) for name, signs in _HEADERS.items() if re.search(signs, text)]
    name = "fun" if fits[:1] == ["rating"] and "fun" in fits else next(iter(fits), None)
    if name == "minutes" and re.search(r"\b(in seconds|en segundos)", header):  # a form's own clock
        return None
    if name in _OTHER_MATTERS and re.search(_OTHER_MATTERS[name], _ASIDE.sub("", header)):
        return None
    return name
