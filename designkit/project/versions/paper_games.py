"""The games that were played on paper: `playtests/results.*`, as a spreadsheet or a form saves it."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import TypeVar
from unicodedata import normalize

from designkit.errors import DesignError, place, suggest
from designkit.project.files import fold_name, folder_entries, is_file
from designkit.project.loading import load_version
from designkit.project.model import Project, Reading
from designkit.project.reader.formats.grids import LIST_SUFFIXES, WORKBOOK_SUFFIXES, CellGrid, read_grids
from designkit.project.reader.guessing.header_names import words
from designkit.project.storage.version_store import Version
from designkit.project.translations import game_words
from designkit.project.versions import answers
from designkit.project.versions.changes import same_mode
from designkit.project.versions.history import game_home, shared_names, versions_of

Answer = TypeVar("Answer")
# Whether the rules of a version, in a mode, have everybody win or lose together. None if they do not tell.
AskRules = Callable[[str, str], bool | None]

RESULTS = "results.csv"
_WORKBOOKS = [f"results{suffix}" for suffix in WORKBOOK_SUFFIXES]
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
    "winner": r"winner|\bwon\b|ganador|gan[oó]\b|victoria o derrota",
    "players": r"players|player count|how many (people|played|of you)|jugador[ae]s|personas",
    "mode": r"^(game )?mod[eo]$|(which|what) (game )?mode|qué modo",
    # The winner, where no column says so.
    "result": r"^(result|resultado|outcome|win|win ?(/|or) ?los[es])\??$|did (you|we|the (team|group)) win",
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
_SEVERAL = ("scores", "fun", "comments")  # a sheet may have such a column for each player
_SUMMARY = re.compile(
    r"(grand )?(totals?|sum|averages?|avg|mean|median)\W*|(#|//)(?!\d|[A-Z/0]+[!?]?$).*", re.I
)
_MOST_WARNINGS = 10


@dataclass(frozen=True)
class PaperGame:
    version: str  # a kept version's name, or else what was typed
    mode: str
    date: str
    players: int | None
    minutes: float | None
    winner: str
    scores: str
    fun: tuple[float, ...]  # from 1 to 5
    comments: tuple[str, ...]


@dataclass(frozen=True)
class ResultsSheet:
    grid: CellGrid
    header_row: int
    columns: Mapping[str, Sequence[int]]


def read_paper_games(project: Project, ask: AskRules | None = None) -> tuple[list[PaperGame], list[str]]:
    """In the file's order, with a warning for whatever cannot be read."""
    games: list[PaperGame] = []
    warnings: list[str] = []
    for folder in (home / "playtests" for home in game_home(project).history):
        sheets = [path for path in folder_entries(folder) if path.suffix.lower() in LIST_SUFFIXES[:-1]]
        workbooks = [path for path in sheets if path.name.lower() in _WORKBOOKS]
        paths = list(filter(is_file, [*workbooks, results_path(folder)]))
        if sheets and not paths:
            remedy = f"Save it as {RESULTS} or {_WORKBOOKS[0]}, in that folder."
            warnings.append(f"{place(sheets[0])}: This is not read. {remedy}")
        found: list[PaperGame] = []
        for path in paths:
            try:
                own = list(games_in(_sheet_of_games(path, warnings), project, warnings, ask))
            except DesignError as error:
                warnings.append(" ".join(str(error).splitlines()))
                continue
            if len(new := list(_not_among(found, own))) < len(own):
                cause = f"Games that are in {paths[0].name} too count once. Keep each in one file only."
                warnings.append(f"{place(path)}: {cause}")
            found += new
        games += found
    if len(warnings := list(dict.fromkeys(warnings))) > _MOST_WARNINGS:
        warnings[_MOST_WARNINGS:] = [
            f"{len(warnings) - _MOST_WARNINGS} more cells of the games on paper are unclear."
        ]
    return games, warnings


def _sheet_of_games(path: Path, warnings: list[str]) -> ResultsSheet:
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


def _not_among(known: Iterable[PaperGame], games: Iterable[PaperGame]) -> Iterator[PaperGame]:
    """A CSV file may have been saved from the workbook beside it, with its dates in another form."""

    def may_be_same(*dates: str) -> bool:
        days = {date[:10] for date in dates if re.match(r"\d{4}-\d\d-\d\d", date)}
        return len(days) < 2 and all(dates) == any(dates)

    dates = defaultdict(list)
    for game in known:
        dates[replace(game, date="")].append(game.date)
    for game in games:
        alike = dates[replace(game, date="")]
        if (date := next((each for each in alike if may_be_same(each, game.date)), None)) is None:
            yield game
        else:
            alike.remove(date)


def outside_range(project: Project, mode: str, players: int | None) -> str:
    """The players that the game is for, such as `2–5`, if these were more or fewer; or else ""."""
    stated = {each.name: each.players for each in project.modes if each.players_stated}
    if players is None or mode not in stated or stated[mode][0] <= players <= stated[mode][1]:
        return ""
    return "–".join(map(str, dict.fromkeys(stated[mode])))


def results_path(folder: Path) -> Path:
    """In any case, and with the second ending that Windows hides."""
    found = (path for path in folder_entries(folder) if path.name.lower() in (RESULTS, f"{RESULTS}.csv"))
    return next(found, folder / RESULTS)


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
            found.insert(0 if title == name and name not in _SEVERAL else len(found), at)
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


def games_in(
    sheet: ResultsSheet, project: Project, warnings: list[str], ask: AskRules | None = None
) -> Iterator[PaperGame]:
    grid, versions, header = sheet.grid, versions_of(project), sheet.grid.rows[sheet.header_row - 1 :][:1]
    warnings += grid.warnings
    rows = [
        (number, row)
        for number, row in enumerate(grid.rows, 1)
        if number > sheet.header_row and row and [row] != header
    ]
    rows = [(number, row) for number, row in rows if not _SUMMARY.fullmatch(next(filter(None, row)))]
    rated = {at: {n: row[at] for n, row in rows if at < len(row)} for at in sheet.columns.get("fun", ())}
    scales = {at: answers.fun_scale(header[0][at], [*column.values()]) for at, column in rated.items()}

    columns = dict(sheet.columns)

    def cells(row: Sequence[str], name: str) -> list[tuple[int, str]]:
        texts = ((at, answers.unguarded(row[at])) for at in columns.get(name, ()) if at < len(row))
        return [(at, text) for at, text in texts if not answers.is_blank(text)]

    for level in columns.get("level", ()):
        levels = [text for _, row in rows for at, text in cells(row, "level") if at == level]
        if sum(bool(_mode_name(text, project)) for text in levels) > len(levels) / 2:
            columns["mode"] = [*columns.get("mode", ()), level]

    def played(row: Sequence[str]) -> tuple[str, ...]:
        return tuple(text.lower() for name in ("version", "mode") for _, text in cells(row, name))

    # One version or mode may be co-operative, and another not.
    results: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for _, row in rows:
        results[played(row)] += [text for _, text in cells(row, "winner")]
    joint = {key for key, told in results.items() if answers.seem_joint(told)}

    def read(number: int, name: str, reader: Callable[[str, int], Answer]) -> list[Answer]:
        found, faults = [], []
        for at, text in cells(grid.rows[number - 1], name):
            try:
                found.append(reader(text, at))
            except answers.UnknownScale as error:  # one warning, at the cell that raised the doubt
                high = next(n for n, cell in rated[at].items() if not answers.fun_scale("", [cell]))
                faults.append(f"{grid.origin.place(high, at)}: {error.cause} {error.remedy}")
            except DesignError as error:
                faults.append(f"{grid.origin.place(number, at)}: {error.cause} {error.remedy}")
        warnings.extend(faults if name in _SEVERAL or not found else ())
        return found

    def agreed(name: str, found: Sequence[Answer]) -> Answer | None:
        titles = [header[0][at] for at in sheet.columns.get(name, ())]
        if len(set(found)) < 2 or titles[0].lower() == name:
            return next(iter(found), None)
        both = " and ".join(f"'{title:.60}'" for title in titles)
        cause = f"{both} could each be the {name}, so rows in which they differ have none."
        warnings.append(f"{grid.origin.place(sheet.header_row)}: {cause} Call the right one just '{name}'.")
        return None

    kept = cache(partial(load_version, project))

    def mode_now(version: str, text: str, _: int) -> str:
        """The version that was played may have had other modes, and an old one may lack a later mode."""
        if (name := _mode_name(text, project)) is not None:
            return name
        with suppress(DesignError):
            if version and (name := _mode_name(text, kept(version))) is not None:
                return name if (now := same_mode(name, kept(version), project)) is None else now
        if project.unpacked or len(project.modes) < 2:
            return text if project.unpacked else project.modes[0].name
        cause = f"No mode is called '{text:.40}', so this game stands by itself."
        raise DesignError(cause, remedy=suggest(text, [mode.name for mode in project.modes]))

    commas = grid.origin.separator == ";" or grid.origin.sheet is not None
    for number, row in rows:
        texts = {name: [text for _, text in cells(row, name)] for name in COLUMNS}
        if not any(texts[name] for name in COLUMNS[3:]):
            continue
        if any(row[len(header[0]) :]):
            remedy = (
                "If one of its cells holds a comma, put that cell in quotes; or give each column a header."
            )
            cause = "This row has more cells than there are headers, so check how it was read."
            warnings.append(f"{grid.origin.place(number)}: {cause} {remedy}")
        first = {name: next(iter(found), "") for name, found in texts.items()}
        version = read(number, "version", lambda text, _: _version_name(text, versions))
        mode = read(number, "mode", partial(mode_now, next(iter(version), "")))
        players = agreed("players", read(number, "players", lambda text, _: answers.players(text)))
        version_name = next(iter(version), first["version"])
        mode_name = next(iter(mode), first["mode"]) or project.modes[0].name
        if not (ask and first["winner"]) or (together := ask(version_name, mode_name)) is None:
            together = played(row) in joint
        winner = read(number, "winner", partial(_winner, players, together))
        minutes = read(number, "minutes", lambda text, at: answers.minutes(text, header[0][at]))
        fun = read(number, "fun", lambda text, at: answers.fun(text, scales[at], commas))
        yield PaperGame(
            version=version_name,
            mode=mode_name,
            date=first["date"],
            players=players,
            minutes=agreed("minutes", minutes),
            winner=next(iter(winner), ""),
            scores=", ".join(texts["scores"]),
            fun=tuple(rating for ratings in fun for rating in ratings),
            comments=tuple(texts["comments"]),
        )


def _winner(players: int | None, together: bool, text: str, _: int) -> str:
    return answers.winner(text, players, together)


def _mode_name(text: str, project: Project) -> str | None:
    """`Family mode` is `family`, in any language."""

    def plain(name: str) -> str:
        return "".join(word for word in words(name.lower()) if word not in ("mode", "modo", "game"))

    names = [mode.name for mode in project.modes]
    wordings = [(name, name) for name in names]
    wordings += [
        (name, game_words(project, lang).get(name, name)) for lang in project.words for name in names
    ]
    for key in (fold_name, plain):
        if found := [name for name, wording in wordings if key(wording) == key(text)]:
            return found[0]
    return None


def _version_name(text: str, versions: Sequence[Version]) -> str:
    """`3`, `Version 3` and a footer's `version v3` are `v3`. A spreadsheet makes `1.1` of `1.10`."""

    def plain(name: str) -> str:
        name = re.sub(r"[\u0300-\u036f]", "", normalize("NFD", fold_name(name))).replace(",", ".")
        name = re.sub(r"(?<=\w)\W+revision\W*[0-9a-f]{6}$", "", name)  # the rest of a footer
        name = re.sub(r"^((version|revision|ver|v)\W*){1,2}(?=\w)", "", name)
        return str(float(name)) if re.fullmatch(r"\d{1,9}(\.\d+)?", name) else re.sub(r"[\s_-]+", "", name)

    alike = [each for each in versions if plain(text) in map(plain, (each.name, *each.revisions))]
    named = [each for each in versions if fold_name(each.name) == fold_name(text)]
    if named or len({shared_names(versions)[each.name] for each in alike}) == 1:
        return (named or alike)[-1].name
    if len(printed := [each.name for each in alike if plain(text) in map(plain, each.revisions)]) > 1:
        cause = f"{' and '.join(printed)} were each printed as '{text:.40}', so this game stands by itself."
        raise DesignError(cause, remedy="Write the version's name.")
    if not versions:
        return text
    remedy = suggest(text, [each.name for each in alike or versions])
    raise DesignError(f"No version is called '{text:.40}', so this game stands by itself.", remedy=remedy)
