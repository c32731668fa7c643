"""The turn that shows a finding, in a game of ordinary length."""

from collections.abc import Iterable, Sequence
from itertools import islice

from designkit.analysis.evidence import Fault, GameTurn
from designkit.analysis.experiment import Experiment
from designkit.analysis.metrics.impact import first_rows
from designkit.analysis.metrics.records import GameRecord, GameRecords
from designkit.analysis.summary import Playtest
from designkit.engine.events import Event, Moved, Resolved
from designkit.simulation.logs.game_log import GameLog, record
from designkit.simulation.runner import enter
from designkit.simulation.setup import GameSetup

MOST_GAMES = 16  # that are looked through, for all the cards together
PLAYED, USED, GOT = 3, 2, 1  # how plainly an event shows a card at work

Sought = dict[Fault, tuple[Sequence[int], bool]]  # the designs, and whether their player should win


def find_moments(experiment: Experiment, playtest: Playtest) -> None:
    evidence, records = playtest.evidence, playtest.card_tally[GameRecords]
    sought: Sought = {("card", c.designs): (c.designs[:1], c.distance.size > 0) for c in evidence.off_curve}
    sought |= {("dead", (each.design,)): ([each.design], False) for each in evidence.dead_cards}
    sought |= {("combo", each.designs): (each.designs, each.extra.size > 0) for each in evidence.combos}
    if sought:
        won = (number for number in records.ordinary() if records.games[number].winners)
        games = {number: records.games[number] for number in islice(won, MOST_GAMES)}
        evidence.moments |= experiment.pool.run(_look_through, experiment.setup, games, sought)


def _look_through(
    setup: GameSetup, games: dict[int, GameRecord], sought: Sought
) -> dict[Fault, list[GameTurn]]:
    found: dict[Fault, list[tuple[int, GameTurn]]] = {fault: [] for fault in sought}
    firsts = first_rows(setup)
    with enter(setup) as runner:
        for number, game in games.items():
            uses = _uses(record(runner.spec, game.seed, game.answers), firsts)
            for fault, (designs, wins) in sought.items():
                for seat in (seat for seat in range(1, setup.players + 1) if (seat in game.winners) == wins):
                    if min(own := [uses.get((seat, design), (0, 0)) for design in designs])[0]:
                        found[fault].append((min(own)[0], GameTurn(number, max(turn for _, turn in own))))
                        break
            if all(any(plain >= USED for plain, _ in each) for each in found.values()):
                break
    return {
        fault: [moment for _, moment in sorted(each, key=lambda pair: -pair[0])][:3]
        for fault, each in found.items()
        if each
    }


def _uses(log: GameLog, firsts: list[int]) -> dict[tuple[int, int], tuple[int, int]]:
    """By seat and design: how plainly the seat ever used it, and the first turn in which it did so."""
    uses: dict[tuple[int, int], tuple[int, int]] = {}
    for turn in log.turns:
        for plain, seat, card in (each for event in turn.events for each in _shown_by(event)):
            if plain > uses.get((seat, firsts[card]), (0, 0))[0]:
                uses[seat, firsts[card]] = plain, turn.number
    return uses


def _shown_by(event: Event) -> Iterable[tuple[int, int, int]]:
    if isinstance(event, Resolved):
        yield PLAYED, event.seat, event.card
    elif isinstance(event, Moved) and event.card is not None:
        giver, taker = (place and place.seat for place in (event.source, event.target))
        if seat := taker or giver:
            yield (USED if event.face_up and (taker or event.verb) else GOT), seat, event.card
