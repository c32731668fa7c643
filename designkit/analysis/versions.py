"""How each version of a game has played: on paper, at the table, and among bots."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from statistics import fmean, median

from designkit.analysis.experiment import Plan, prepare
from designkit.analysis.metrics import measure
from designkit.analysis.metrics.wins import Wins
from designkit.errors import DesignError
from designkit.options import Progress
from designkit.project import Project, pick_mode, pick_players
from designkit.project.loading import load_version
from designkit.project.storage.version_store import Version
from designkit.project.versions.answers import winning_seats
from designkit.project.versions.history import NOW, current_version, shared_names, versions_of
from designkit.project.versions.paper_games import PaperGame, read_paper_games
from designkit.results import MetricFigures, PlayedGames, PlayedVersion
from designkit.simulation.pool import Pool
from designkit.simulation.setup import make_setup
from designkit.simulation.table_records import TableRecord, load_records

UNKNOWN = "not known"
MOST_CHARTED = 16
_CHARTED = ("turns", "seat_gap", "win_rate")


def played_versions(project: Project, mode: str | None = None) -> tuple[list[PlayedVersion], list[str]]:
    """Oldest first, in one mode."""
    versions, chosen = versions_of(project), pick_mode(project, mode).name
    names = shared_names(versions)
    order = [*names.values(), *([] if current_version(project) else [NOW])]
    (paper, unclear), (records, unreadable) = read_paper_games(project), load_records(project)
    games: dict[str, dict[str, list[PaperGame]]] = defaultdict(lambda: {"paper": [], "table": []})
    for where, each in (("paper", paper), ("table", _at_the_table(project, versions, records))):
        for game in each:
            # A mode that has been renamed since counts as the first.
            if game.mode == chosen or (chosen == project.modes[0].name and not _has_mode(project, game.mode)):
                games[names.get(game.version, game.version) or UNKNOWN][where].append(game)
    played: list[PlayedVersion] = [
        {
            "version": name,
            "mode": chosen,
            "kept": name in order,
            "paper": _figures(games[name]["paper"]),
            "table": _figures(games[name]["table"]),
            "bots": None,
        }
        for name in dict.fromkeys([*(name for name in games if name not in order), *order])
    ]
    return played, [*unclear, *unreadable]


def played_in_every_mode(project: Project) -> tuple[list[PlayedVersion], list[str]]:
    """Each version in the first mode, and then those that people have played in another."""
    played, warnings = played_versions(project)
    for mode in project.modes[1:]:
        played += [each for each in played_versions(project, mode.name)[0] if each["paper"] or each["table"]]
    return played, warnings


def with_bots(
    project: Project, played: Sequence[PlayedVersion], plan: Plan, pool: Pool, progress: Progress | None
) -> tuple[list[PlayedVersion], list[str]]:
    """The latest versions, each played with as many players as this one is."""
    plan = replace(plan, players=pick_players(pick_mode(project, plan.mode), plan.players))
    prepare(project, plan, pool)  # a wrong flag is an error, and an old version that fails only a warning
    by_key: dict[str, dict[str, MetricFigures]] = {}
    results, warnings = list(played), []
    for at, each in [(at, each) for at, each in enumerate(played) if each["kept"]][-MOST_CHARTED:]:
        name = each["version"]
        try:
            experiment = prepare(
                project if name == NOW else load_version(project, name), plan, pool, progress
            )
            if (key := experiment.setup.key) not in by_key:
                tally = experiment.play(experiment.lineup(), range(1, plan.games + 1), f"Playing {name}")
                by_key[key] = {
                    metric: {"value": figure.value, "interval": figure.interval}
                    for metric, figure in measure(experiment.setup, tally).items()
                    if metric in _CHARTED and not (metric == "seat_gap" and tally[Wins].cooperative())
                }
            results[at] = {**each, "bots": by_key[key]}
        except DesignError as error:
            is_named = error.cause.startswith(f"Version {name} ")
            warnings.append(error.cause if is_named else f"Bots cannot play version {name}: {error.cause}")
    return results, warnings


def _has_mode(project: Project, name: str) -> bool:
    return any(mode.name == name for mode in project.modes)


def _at_the_table(
    project: Project, versions: Sequence[Version], records: Sequence[TableRecord]
) -> Iterator[PaperGame]:
    """Each is of the version that it names, one kept next to it, or today's: whichever has its rules."""

    @cache
    def key(name: str, mode: str, players: int) -> str:
        with suppress(DesignError):
            own = project if name == NOW else load_version(project, name)
            return make_setup(own, pick_mode(own, mode or None), players).key
        return ""

    current = current_version(project)
    for record in records:
        if record.ending and any(answer.by == "person" for answer in record.answers):
            kept = sum(each.kept.timestamp() <= record.dealt for each in versions)
            names = [each.name for each in versions if each.name == record.flags.get("version")]
            names += [each.name for each in versions[max(kept - 1, 0) : kept + 1]]
            names.append(current.name if current else NOW)
            yield PaperGame(
                version=next(
                    (n for n in names if key(n, record.mode, record.players) == record.setup_key), ""
                ),
                mode=record.mode,
                date="",
                players=record.players,
                minutes=record.seconds / 60,
                winner=", ".join(map(str, record.ending.winners)) or "nobody",
                scores="",
                fun=tuple(each.fun for each in record.feedback if each.fun),
                comments=tuple(each.change for each in record.feedback if each.change),
            )


def _figures(games: Sequence[PaperGame]) -> PlayedGames | None:
    minutes = [game.minutes for game in games if game.minutes]
    fun = [rating for game in games for rating in game.fun]
    told = ((winning_seats(game.winner, game.players), game.players) for game in games)
    winners = [(seats, players) for seats, players in told if seats is not None]
    # Rivals divide a shared win, as bots do. Those who always win or lose together do not.
    together = all(len(seats) in (0, players or 1) for seats, players in winners)
    figures: PlayedGames = {
        "games": len(games),
        "players": sorted({game.players for game in games if game.players}),
        "minutes": median(minutes) if minutes else None,
        "timed_players": sorted({game.players for game in games if game.players and game.minutes}),
        "fun": fmean(fun) if fun else None,
        "ratings": len(fun),
        "first_seat_wins": sum(1 if together else 1 / len(seats) for seats, _ in winners if 1 in seats),
        "known_winners": len(winners),
        "comments": [comment for game in games for comment in game.comments],
    }
    return figures if games else None
