"""The playing time that games on paper have shown, which goes before the bots' estimate."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace
from statistics import median

from designkit.project import Project
from designkit.project.versions.history import current_version, shared_names, versions_of
from designkit.project.versions.paper_games import outside_range, read_paper_games


class PaperTime:
    """From the latest version whose games were timed. A later one than the rulebook's does not count."""

    def __init__(self, project: Project) -> None:
        games, self.warnings = read_paper_games(project)
        self._stated = {mode.name: mode.players for mode in project.modes if mode.players_stated}
        versions = versions_of(project) if games else []
        self._names = shared_names(versions)
        if not all(each.by_print for each in versions):  # a name that is none of the designer's is misspelt
            games = [game for game in games if not game.version or game.version in self._names]
        self._games = [
            replace(game, version=self._names.get(game.version, game.version))
            for game in games
            if game.minutes and not outside_range(project, game.mode, game.players)
        ]
        self._own = current_version(project) if self._games else None
        self.notes: dict[str, None] = {}

    def minutes(self, mode: str, tables: Collection[int] | None = None) -> list[int]:
        """The median for each number of players that has been timed, rounded as on a box."""
        known = list(self._names)
        allowed = [*self._names.values()][: known.index(self._own.name) + 1 if self._own else None]
        games = [game for game in self._games if game.mode == mode]
        timed = {game.version for game in games}
        # Without a kept version to go by, the file's last row is the latest.
        others = [game.version for game in games if game.version not in known]
        latest = next((name for name in reversed([*others, *allowed]) if name in timed), None)
        by_players = defaultdict(list)
        for game in games:
            if game.version == latest and (tables is None or game.players in tables):
                by_players[game.players].append(game.minutes or 0)
        if by_players:
            of = f" of version {latest}" if latest else ""
            of += f" ({mode})" if mode else ""
            note = f"The playing time comes from the games{of} that were played on paper."
            ends = dict.fromkeys(self._stated.get(mode, ()) if tables is None else ())
            if None not in by_players and (untimed := [str(end) for end in ends if end not in by_players]):
                note += f" None was timed with {' or '.join(untimed)} playing."
            self.notes[note] = None
        return [box_minutes(median(each)) for each in by_players.values()]


def box_minutes(minutes: float) -> int:
    return int(max(1, round(minutes)) if minutes < 7.5 else 5 * round(minutes / 5))
