"""How each version of a game has played: on paper, at the table, and among bots."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from statistics import fmean, median

from designkit.analysis.experiment import Plan, prepare
from designkit.analysis.metrics import measure
from designkit.analysis.metrics.wins import Wins
from designkit.errors import DesignError
from designkit.options import Progress
from designkit.project import Project, pick_mode, pick_players
from designkit.project.loading import load_version
from designkit.project.modes import shared_players
from designkit.project.storage.version_store import Version
from designkit.project.versions.answers import joint_result, winning_seats
from designkit.project.versions.changes import same_mode
from designkit.project.versions.history import NOW, current_version, shared_names, versions_of
from designkit.project.versions.paper_games import PaperGame, read_paper_games
from designkit.results import MetricFigures, PlayedGames, PlayedVersion
from designkit.simulation.pool import Pool
from designkit.simulation.samples import is_cooperative
from designkit.simulation.setup import make_setup
from designkit.simulation.table_records import TableRecord, load_records

UNKNOWN = "not known"
MOST_CHARTED = 16
_CHARTED = ("turns", "seat_gap", "win_rate")


def played_versions(
    project: Project, mode: str | None = None, run_rules: bool = False
) -> tuple[list[PlayedVersion], list[str]]:
    """Oldest first, in one mode. With `run_rules`, the rules tell whether the players win together."""
    games, warnings = _peoples_games(project, run_rules)
    return _by_version(project, games, pick_mode(project, mode).name), warnings


def played_in_every_mode(project: Project) -> tuple[list[PlayedVersion], list[str]]:
    """Each version in the first mode, and then those that people have played in any other."""
    games, warnings = _peoples_games(project)
    first, *others = dict.fromkeys(
        [*(mode.name for mode in project.modes), *(game.mode for _, game in games)]
    )
    played = _by_version(project, games, first)
    for mode in others:
        played += [each for each in _by_version(project, games, mode) if each["paper"] or each["table"]]
    return played, warnings


def _win_together(project: Project, version: str, mode: str) -> bool | None:
    """By that version's rules, or else by today's."""
    with suppress(DesignError):
        old = load_version(project, version)
        own = same_mode(mode, project, old)
        if own is not None and (told := is_cooperative(old, pick_mode(old, own or None))) is not None:
            return told
    return next((is_cooperative(project, each) for each in project.modes if each.name == mode), None)


def _peoples_games(
    project: Project, run_rules: bool = False
) -> tuple[list[tuple[str, PaperGame]], list[str]]:
    """Each with where it was played."""
    ask = cache(partial(_win_together, project)) if run_rules and project.has_rules else None
    (paper, unclear), (records, unreadable) = read_paper_games(project, ask), load_records(project)
    table = _at_the_table(project, versions_of(project), records, ask)
    return [*(("paper", game) for game in paper), *(("table", game) for game in table)], unclear + unreadable


def _by_version(project: Project, played: Sequence[tuple[str, PaperGame]], mode: str) -> list[PlayedVersion]:
    names = shared_names(versions_of(project))
    order = [*names.values(), *([] if current_version(project) else [NOW])]
    games: dict[str, dict[str, list[PaperGame]]] = defaultdict(lambda: {"paper": [], "table": []})
    for where, game in played:
        if game.mode == mode:
            games[names.get(game.version, game.version) or UNKNOWN][where].append(game)
    return [
        {
            "version": name,
            "mode": mode,
            "kept": name in order,
            "paper": _figures(games[name]["paper"]),
            "table": _figures(games[name]["table"]),
            "bots": None,
        }
        for name in dict.fromkeys([*(name for name in games if name not in order), *order])
    ]


def with_bots(
    project: Project, played: Sequence[PlayedVersion], plan: Plan, pool: Pool, progress: Progress | None
) -> tuple[list[PlayedVersion], list[str]]:
    """The latest versions, each played in the same mode and with as many players as this one is."""
    mode = pick_mode(project, plan.mode)
    players = pick_players(mode, plan.players)
    plan = replace(plan, players=players)
    prepare(project, plan, pool)  # a wrong flag is an error, and an old version that fails only a warning
    by_key: dict[str, dict[str, MetricFigures]] = {}
    results, warnings, modes = list(played), [], [mode]
    for at, each in [(at, each) for at, each in enumerate(played) if each["kept"]][-MOST_CHARTED:]:
        name = each["version"]
        try:
            own = project if name == NOW else load_version(project, name)
            if (own_mode := same_mode(mode.name, project, own)) is None:
                continue
            modes.append(pick_mode(own, own_mode or None))
            experiment = prepare(own, replace(plan, mode=own_mode or None), pool, progress)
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
    shared = shared_players(modes)
    if shared and any(not each.players[0] <= players <= each.players[1] for each in modes):
        warnings.append(
            f"Every version allows {shared} playing: choose that number, with --players {shared}."
        )
    return results, warnings


def _at_the_table(
    project: Project,
    versions: Sequence[Version],
    records: Sequence[TableRecord],
    win_together: Callable[[str, str], bool | None] | None,
) -> Iterator[PaperGame]:
    """Each is of the version that it names, one kept next to it, or today's: whichever has its rules."""

    @cache
    def loaded(name: str) -> Project:
        return project if name == NOW else load_version(project, name)

    @cache
    def key(name: str, mode: str, players: int) -> str:
        with suppress(DesignError):
            own = loaded(name)
            return make_setup(own, pick_mode(own, mode or None), players).key
        return ""

    current = current_version(project)
    for record in records:
        if record.ending and any(answer.by == "person" for answer in record.answers):
            kept = sum(each.kept.timestamp() <= record.dealt for each in versions)
            names = [each.name for each in versions if each.name == record.flags.get("version")]
            names += [each.name for each in versions[max(kept - 1, 0) : kept + 1]]
            names.append(current.name if current else NOW)
            version = next((n for n in names if key(n, record.mode, record.players) == record.setup_key), "")
            mode = same_mode(record.mode, loaded(version or NOW), project)
            mode = (record.mode if mode is None else mode) or project.modes[0].name
            seats = ", ".join(map(str, record.ending.winners)) or "nobody"
            all_won = len(record.ending.winners) == record.players  # a team's win, or a tie among rivals
            yield PaperGame(
                version=version,
                mode=mode,
                date="",
                players=record.players,
                minutes=record.seconds / 60,
                winner="won" if all_won and win_together and win_together(version, mode) else seats,
                scores="",
                fun=tuple(each.fun for each in record.feedback if each.fun),
                comments=tuple(each.change for each in record.feedback if each.change),
            )


def _figures(games: Sequence[PaperGame]) -> PlayedGames | None:
    minutes = [game.minutes for game in games if game.minutes]
    fun = [rating for game in games for rating in game.fun]
    told = [(winning_seats(game.winner, game.players), game) for game in games]
    winners = [(seats, game) for seats, game in told if seats is not None]
    seated = [(seats, game) for seats, game in winners if joint_result(game.winner) is None]
    # Rivals divide a shared win, as bots do, if it is known among how many. A team does not.
    together = len(seated) < len(winners) and all(len(seats) == game.players for seats, game in seated)
    if not together:
        winners = [(seats, game) for seats, game in winners if game.players or not joint_result(game.winner)]
    named = [game.winner for seats, game in told if game.winner and seats is None]
    are_rivals = len(winners) < len(named)
    figures: PlayedGames = {
        "games": len(games),
        "players": sorted({game.players for game in games if game.players}),
        "minutes": median(minutes) if minutes else None,
        "timed_players": sorted({game.players for game in games if game.players and game.minutes}),
        "fun": fmean(fun) if fun else None,
        "ratings": len(fun),
        "first_seat_wins": sum(1 if together else 1 / len(seats) for seats, _ in winners if 1 in seats),
        "known_winners": len(winners),
        "named_winners": list(dict.fromkeys(named)),
        "known_winner_players": sorted({game.players for _, game in winners if game.players}),
        "together": together and not are_rivals,
        "comments": [comment for game in games for comment in game.comments],
    }
    return figures if games else None
