"""Every moment at which one card acted in one game of a playtest, for `replay --card`."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from typing import Any

from designkit.auditing.accounts import distinct
from designkit.auditing.conduct import Conduct, conducts
from designkit.auditing.entries import Entries, Moment
from designkit.auditing.games import AuditEffort, Candidate, Games
from designkit.auditing.printed import PrintedCard, printed_cards
from designkit.auditing.seen import Seen
from designkit.auditing.wording import DeedWording
from designkit.auditing.worth import copies
from designkit.engine import Player, design_index
from designkit.project import Mode, Project
from designkit.simulation.logs.transcript import Transcript
from designkit.simulation.pool import Pool
from designkit.simulation.rules.card_text import read_card_text
from designkit.simulation.runner import Runner, enter
from designkit.simulation.setup import GameSetup, Lineup


def card_moments(
    project: Project, mode: Mode, setup: GameSetup, pool: Pool, game: tuple[Lineup, int, int], name: str
) -> list[Moment]:
    """`game` is the playtest's bots and seed, and the game's number."""
    printed = printed_cards(project, read_card_text(project, mode, setup.rules))
    designs = [at for at, card in enumerate(printed) if card.name == name]
    printed = [replace(card, is_trusted=card.name != name) for card in printed]  # the others are not watched
    seen = pool.run(_watch, setup, printed, designs, *game)
    cards, wording = conducts(printed, seen), DeedWording(printed, setup.players)
    entries = Entries(cards, seen, wording, Transcript(setup.designs, setup.players))
    told = sorted((each for at in designs for each in _told(cards[at], entries)), key=lambda each: each[0])
    ending = [
        f"Seat {worth.situation.seat} scores {worth.points:g} for {copies(worth.copies)} of {name}."
        for at in designs
        for worth in seen.cards[at].worths
        if worth.points
    ]
    return [moment for _, moment in told] + [Moment("At the end", ending)] * bool(ending)


def _told(card: Conduct, entries: Entries) -> Iterator[tuple[int, Moment]]:
    """With its turn. What the card changed by being there is told once, in the plainest way that was seen."""
    name = card.printed.name
    yield from ((play.turn, entries.played(play)) for play in card.seen.plays)
    sums = {
        (at.table.turn, at.seat, f"It adds {amount:g} to “{moment.replace('_', ' ')}”."): None
        for moment, added in card.seen.added.items()
        for at, amount in added
    }
    for turn, seat, line in sums:
        yield turn, Moment(f"Turn {turn}", [f"Seat {seat} has {name}. {line}"])
    told = {each[:2] for each in sums}
    for probe in [*card.telling, *card.seen.cell_probes]:
        deeds = [
            deed for deed in distinct(probe.deeds) if not probe.column or deed.kind in ("figure", "pile")
        ]
        if deeds and (probe.turn, probe.seat) not in told:
            told.add((probe.turn, probe.seat))
            yield probe.turn, entries.probed(replace(probe, deeds=deeds))


def _watch(
    setup: GameSetup,
    printed: Sequence[PrintedCard],
    designs: Collection[int],
    lineup: Lineup,
    seed: int,
    game: int,
) -> Seen:
    with enter(setup) as runner:
        choosers = runner.choosers(lineup)
        match = runner.play(seed, "playtest", game, [choosers[bot] for bot in lineup.seated(game)])
        games = _OneCard(runner, printed, designs, list(match.answers))
        with games.watcher.watching_numbers():
            games.play(match.seed, game, ())
        return games.finished()


class _OneCard(Games):
    """Follows given answers, and keeps all of a few designs."""

    def __init__(
        self, runner: Runner, printed: Sequence[PrintedCard], designs: Collection[int], answers: Sequence[int]
    ) -> None:
        super().__init__(runner, printed, AuditEffort())
        self._designs, self._given = designs, iter(answers)
        self.watcher.is_replay = True

    def pick(self, player: Player, question: str, options: list[Any]) -> int:
        return next(self._given)

    def _is_wanted(self, design: int, occasion: object, edge: str) -> bool:
        return design in self._designs

    def worth_probing(self, met: Sequence[Candidate]) -> Iterator[Candidate]:
        """Not where its own code was seen to act, since that is told already."""
        plays = [play for at in self._designs for play in self.seen.cards[at].plays if play.acted]
        acted, by_itself = {play.turn for play in plays}, {play.turn for play in plays if not play.occasion}
        played = {(each.turn, each.card) for each in met if each.where == "play" and each.turn in acted}
        for each in dict.fromkeys(
            Candidate(c.turn, c.card, column=c.column) for c in met if c.where != "type"
        ):
            design = design_index(each.card)
            is_told = each.turn in (acted if each.column else by_itself) or each[:2] in played
            is_price = each.column and each.column == self.printed[design].price
            if each.turn and design in self._designs and not (is_told or is_price):
                yield each
