"""The games that were played on paper: `playtests/results.*`, as a spreadsheet or a form saves it."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import chain
from pathlib import Path
from typing import TypeVar
from unicodedata import normalize

from designkit.errors import DesignError, place, suggest
from designkit.project.files import fold_name, folder_entries, is_file
from designkit.project.loading import load_version
from designkit.project.model import Project
from designkit.project.reader.formats.grids import LIST_SUFFIXES, WORKBOOK_SUFFIXES
from designkit.project.reader.guessing.header_names import words
from designkit.project.storage.version_store import Version
from designkit.project.translations import game_words
from designkit.project.versions import answers
from designkit.project.versions.changes import same_mode
from designkit.project.versions.history import game_home, shared_names, versions_of
from designkit.project.versions.results_sheet import COLUMNS, SEVERAL, ResultsSheet, sheet_of_games

Answer = TypeVar("Answer")
# Whether the rules of a version, in a mode, have everybody win or lose together. None if they do not tell.
AskRules = Callable[[str, str], bool | None]

RESULTS = "results.csv"
_WORKBOOKS = [f"results{suffix}" for suffix in WORKBOOK_SUFFIXES]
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
        read = {}
        for path in paths:
            try:
                read[path] = sheet_of_games(path, warnings)
            except DesignError as error:
                warnings.append(" ".join(str(error).splitlines()))
        found: list[PaperGame] = []
        for path, sheet in read.items():
            beside = [each for each in read.values() if each is not sheet]
            own = list(games_in(sheet, project, warnings, ask, beside))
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


def games_in(
    sheet: ResultsSheet,
    project: Project,
    warnings: list[str],
    ask: AskRules | None = None,
    beside: Sequence[ResultsSheet] = (),
) -> Iterator[PaperGame]:
    """The sheets `beside` it help to tell whether the players win together."""
    warnings += sheet.grid.warnings
    reader = _GameReader([_with_levels(each, project) for each in (sheet, *beside)], project, warnings, ask)
    return (reader.game(n) for n in sheet.rows if any(sheet.cells(n, name) for name in COLUMNS[3:]))


def _with_levels(sheet: ResultsSheet, project: Project) -> ResultsSheet:
    """A column such as `Difficulty` gives the mode, if most of its cells name one."""
    modes = list(sheet.columns.get("mode", ()))
    for at in sheet.columns.get("level", ()):
        levels = sheet.column("level", at).values()
        if sum(bool(_mode_name(text, project)) for text in levels) > len(levels) / 2:
            modes.append(at)
    return replace(sheet, columns={**sheet.columns, "mode": modes})


class _GameReader:
    """Reads the first sheet's rows, and adds a warning for each cell that is not clear."""

    def __init__(
        self, sheets: Sequence[ResultsSheet], project: Project, warnings: list[str], ask: AskRules | None
    ) -> None:
        sheet = sheets[0]
        self.sheet, self.project, self.warnings, self.ask = sheet, project, warnings, ask
        self.origin, self.versions = sheet.grid.origin, versions_of(project)
        self.names = shared_names(self.versions)
        self.named = cache(partial(_version_name, versions=self.versions))
        self.kept = cache(partial(load_version, project))
        self.ratings = {at: sheet.column("fun", at) for at in sheet.columns.get("fun", ())}
        self.scales = {
            at: answers.fun_scale(sheet.header[at], [*each.values()]) for at, each in self.ratings.items()
        }
        # One version or mode may be co-operative, and another not.
        results = defaultdict(list)
        for each in sheets:
            for number in each.rows:
                results[self._played(each, number)].extend(each.texts(number, "winner"))
        self.joint = {played for played, told in results.items() if answers.seem_joint(told)}

    def game(self, number: int) -> PaperGame:
        sheet = self.sheet
        if any(sheet.grid.rows[number - 1][len(sheet.header) :]):
            remedy = (
                "If one of its cells holds a comma, put that cell in quotes; or give each column a header."
            )
            cause = "This row has more cells than there are headers, so check how it was read."
            self.warnings.append(f"{self.origin.place(number)}: {cause} {remedy}")
        version = _first(self._read(number, "version", self._version), sheet.texts(number, "version"))
        mode = _first(self._read(number, "mode", partial(self._mode, version)), sheet.texts(number, "mode"))
        mode = mode or self.project.modes[0].name
        players = self._agreed(
            "players", self._read(number, "players", lambda text, _: answers.players(text))
        )
        told = self.ask(version, mode) if self.ask and sheet.cells(number, "winner") else None
        together = self._played(sheet, number) in self.joint if told is None else told
        commas = self.origin.separator == ";" or self.origin.sheet is not None
        winner = self._read(number, "winner", lambda text, _: answers.winner(text, players, together))
        minutes = self._read(number, "minutes", lambda text, at: answers.minutes(text, sheet.header[at]))
        fun = self._read(number, "fun", lambda text, at: answers.fun(text, self.scales[at], commas))
        return PaperGame(
            version=version,
            mode=mode,
            date=_first(sheet.texts(number, "date")),
            players=players,
            minutes=self._agreed("minutes", minutes),
            winner=_first(winner),
            scores=", ".join(sheet.texts(number, "scores")),
            fun=tuple(rating for ratings in fun for rating in ratings),
            comments=tuple(sheet.texts(number, "comments")),
        )

    def _played(self, sheet: ResultsSheet, number: int) -> tuple[str, str]:
        """The version and the mode, however this row spells them."""
        version, mode = (_first(sheet.texts(number, name)) for name in ("version", "mode"))
        with suppress(DesignError):
            version = self.names.get(self.named(version), version)
        mode = _mode_name(mode, self.project) or mode or self.project.modes[0].name
        return version.lower(), mode.lower()

    def _read(self, number: int, name: str, reader: Callable[[str, int], Answer]) -> list[Answer]:
        found, faults = [], []
        for at, text in self.sheet.cells(number, name).items():
            try:
                found.append(reader(text, at))
            except answers.UnknownScale as error:  # one warning, at the cell that raised the doubt
                high = next(n for n, cell in self.ratings[at].items() if not answers.fun_scale("", [cell]))
                faults.append(f"{self.origin.place(high, at)}: {error.cause} {error.remedy}")
            except DesignError as error:
                faults.append(f"{self.origin.place(number, at)}: {error.cause} {error.remedy}")
        self.warnings.extend(faults if name in SEVERAL or not found else ())
        return found

    def _agreed(self, name: str, found: Sequence[Answer]) -> Answer | None:
        titles = [self.sheet.header[at] for at in self.sheet.columns.get(name, ())]
        if len(set(found)) < 2 or titles[0].lower() == name:
            return next(iter(found), None)
        both = " and ".join(f"'{title:.60}'" for title in titles)
        cause = f"{both} could each be the {name}, so rows in which they differ have none."
        remedy = f"Call the right one just '{name}'."
        self.warnings.append(f"{self.origin.place(self.sheet.header_row)}: {cause} {remedy}")
        return None

    def _version(self, text: str, _: int) -> str:
        name = self.named(text)
        if not re.fullmatch(r"\d+([.,]\d*[1-9])?", text):  # not what a spreadsheet leaves of a number
            return name
        for other in same_numbers(name, self.versions):
            cause = f"'{text}' counts for {name}, but a spreadsheet also makes that of {other}."
            remedy = f"In each such row, write 'version {name}' or 'version {other}'."
            self.warnings.append(f"{self.origin.place()}: {cause} {remedy}")
        return name

    def _mode(self, version: str, text: str, _: int) -> str:
        """The version that was played may have had other modes, and an old one may lack a later mode."""
        project = self.project
        if (name := _mode_name(text, project)) is not None:
            return name
        with suppress(DesignError):
            if version and (name := _mode_name(text, self.kept(version))) is not None:
                return name if (now := same_mode(name, self.kept(version), project)) is None else now
        if project.unpacked or len(project.modes) < 2:
            return text if project.unpacked else project.modes[0].name
        cause = f"No mode is called '{text:.40}', so this game stands by itself."
        raise DesignError(cause, remedy=suggest(text, [mode.name for mode in project.modes]))


def _first(*choices: Sequence[str]) -> str:
    return next(chain(*choices), "")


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


def same_numbers(name: str, versions: Sequence[Version]) -> list[str]:
    """The other versions that a spreadsheet could not tell from this one, as 1.10 from 1.1."""
    shared = shared_names(versions)
    return [
        each
        for each in shared
        if _plain(each) == _plain(name)
        and shared[each] != shared.get(name)
        and _unprefixed(each) != _unprefixed(name)
    ]


def _unprefixed(name: str) -> str:
    """Without accents, and without `version` or `v` before it."""
    name = re.sub(r"[\u0300-\u036f]", "", normalize("NFD", fold_name(name))).replace(",", ".")
    return re.sub(r"^((version|revision|ver|v)\W*){1,2}(?=\w)", "", name)


def _plain(name: str) -> str:
    """A spreadsheet makes `1.1` of `1.10`."""
    name = _unprefixed(name)
    return str(float(name)) if re.fullmatch(r"\d{1,9}(\.\d+)?", name) else re.sub(r"[\s_-]+", "", name)


def _version_name(text: str, versions: Sequence[Version]) -> str:
    """`3`, `Version 3` and a footer that says `version v3` are `v3`."""
    typed = re.sub(r"(?i)^(.*· )?versi[oó]n |(?<=\w)\W+revisi[oó]n\W*[0-9a-f]{6}$", "", text)
    alike = [each for each in versions if _plain(typed) in map(_plain, (each.name, *each.revisions))]
    for found in (
        [each for each in versions if fold_name(each.name) == fold_name(text)],
        [each for each in versions if fold_name(each.name) == fold_name(typed)],
        [each for each in alike if _unprefixed(each.name) == _unprefixed(typed)],
        alike,
    ):
        if found and len({shared_names(versions)[each.name] for each in found}) == 1:
            return found[-1].name
    if len(printed := [each.name for each in alike if _plain(typed) in map(_plain, each.revisions)]) > 1:
        cause = f"{' and '.join(printed)} were each printed as '{text:.40}', so this game stands by itself."
        raise DesignError(cause, remedy="Write the version's name.")
    if not versions:
        return text
    remedy = suggest(text, [each.name for each in alike or versions])
    raise DesignError(f"No version is called '{text:.40}', so this game stands by itself.", remedy=remedy)
