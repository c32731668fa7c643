"""What unfinished games have in common, and whether it is the game or the bots that are stuck."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from designkit.analysis.evidence import STALLS, GameTurn, Sign, Stalls
from designkit.analysis.experiment import Experiment
from designkit.analysis.metrics.impact import first_rows
from designkit.analysis.metrics.records import GameRecord, GameRecords
from designkit.analysis.summary import Playtest
from designkit.engine import GameSpec, Match, Player, choose_at_random, observe
from designkit.engine.match import UNFINISHED, points
from designkit.simulation.runner import enter
from designkit.simulation.setup import GameSetup, Lineup

FEWEST_STALLED, MOST_STALLED = 6, 12  # games that are played again, with twice as many finished ones
WATCHED, RELIEVED = 3, 4  # in long games: how far a stalled one is followed, and then played on at random
LASTING = 0.25  # of a game, for which a sign must have held at its end
COMMON, APART = 0.6, 0.45  # of the stalled games that show a sign, and how many fewer of the finished ones
MOST_SIGNS = 2


class _Watched(NamedTuple):
    signs: dict[Sign, int]  # each with the turn from which it held
    ended: bool


def look_into_stalls(experiment: Experiment, playtest: Playtest, lineup: Lineup) -> None:
    records, evidence = playtest.tally[GameRecords].games, playtest.evidence
    most = min(MOST_STALLED, max(FEWEST_STALLED, experiment.most_games // 10))
    stalled = [n for n in sorted(records) if records[n].ending == UNFINISHED][:most]
    finished = [n for n in sorted(records) if records[n].ending != UNFINISHED][: 2 * most]
    if not stalled:
        return
    lengths = sorted(records[n].turns for n in finished)
    long = max(5, lengths[len(lengths) * 9 // 10] if lengths else playtest.setup.turn_limit // 10)
    halves = [[*stalled, *finished][start::2] for start in range(2)]
    tasks = [(experiment.setup, {n: records[n] for n in half}, long) for half in halves]
    games = {n: each for part in experiment.pool.map(_watch_games, tasks) for n, each in part.items()}
    if not (stalled := [n for n in stalled if n in games]):
        return
    freed = sum(games[n].ended for n in stalled)
    seen = Counter(sign for n in stalled for sign in games[n].signs)
    usual = Counter(sign for n in finished if n in games for sign in games[n].signs)
    shares = {sign: usual[sign] / max(1, len(finished)) for sign in seen}
    apart = {sign: seen[sign] / len(stalled) - shares[sign] for sign in seen}
    common = [sign for sign in seen if seen[sign] >= max(2, COMMON * len(stalled)) and apart[sign] >= APART]
    common = _most_telling(sorted(common, key=lambda sign: -apart[sign]))
    evidence.stalls = Stalls(len(stalled), freed, {sign: (seen[sign], shares[sign]) for sign in common})
    has_choices = playtest.decisions.made > playtest.decisions.forced
    evidence.bots_stall = lineup.learns and has_choices and 2 * freed > len(stalled)
    showing = [n for n in stalled if common and common[0] in games[n].signs]
    moments = [GameTurn(n, games[n].signs[common[0]]) for n in showing]
    evidence.moments[STALLS] = moments[:3] or [GameTurn(stalled[0], min(long, records[stalled[0]].turns))]


def _most_telling(signs: Sequence[Sign]) -> list[Sign]:
    """Who holds a card says more than a pile does, and that more than the score. One of each is enough."""
    kinds = [["one holds", "all held"], ["empty", "untouched"], ["no score"]]
    firsts = ([sign for kind in alike for sign in signs if sign.kind == kind][:1] for alike in kinds)
    return [sign for first in firsts for sign in first][:MOST_SIGNS]


def _watch_games(setup: GameSetup, records: dict[int, GameRecord], long: int) -> dict[int, _Watched]:
    found = {}
    with enter(setup) as runner:
        for number, record in records.items():
            last = min(record.turns, WATCHED * long) if record.ending == UNFINISHED else record.turns
            spec = runner.spec.copy()
            spec.turn_limit = last + RELIEVED * long
            try:
                found[number] = _watch(spec, first_rows(setup), record, last)
            except Exception:  # odd play may break the rules; the other games will do
                continue
    return found


def _watch(spec: GameSpec, firsts: list[int], record: GameRecord, last: int) -> _Watched:
    since: dict[tuple[Sign, object], int] = {}

    def choose(player: Player, question: str, options: list[Any], about: Any) -> int:
        if match.turns > last:
            return choose_at_random(player, question, options, about)
        return record.answers[len(match.answers)]

    def before_turn(_: Player) -> None:
        nonlocal since
        if match.turns <= last:
            since = {state: since.get(state, max(1, match.turns - 1)) for state in _signs(match, firsts)}

    match = Match(spec, record.seed, [choose] * spec.players)
    match.play(before_turn)
    lasting = {sign: turn for (sign, _), turn in since.items() if last - turn >= LASTING * last}
    return _Watched(lasting, match.reason != UNFINISHED)


def _signs(match: Match, firsts: list[int]) -> Iterator[tuple[Sign, object]]:
    """Each with what must stay the same for it to last."""
    holders: dict[int, list[int | None]] = {}
    for place, pile in observe(match, None).piles.items():
        seat = pile.owner or place.seat
        for card in pile.cards:
            holders.setdefault(firsts[card or 0], []).append(seat)
        if not seat:
            yield Sign("untouched" if pile.cards else "empty", place.name), tuple(pile.cards)
    for design, seats in holders.items():
        if None not in seats:
            yield Sign("all held", design), None
            if len(seats) > 1 == len(set(seats)) < len(match.players):
                yield Sign("one holds", design), seats[0]
    try:
        scores = tuple(points(match.game.score(player)) for player in match.players)
    except Exception:  # some rules have no score, or none before the end
        return
    if any(scores):
        yield Sign("no score"), scores
