"""Cards and pairs that stood out in the playtest, put to the test on fresh games."""

from collections.abc import Iterator, Sequence
from statistics import median

from designkit.analysis.cards.curve import CARD_RISK, Curves, Group
from designkit.analysis.cards.pairs import PairEffect, PairTable, is_a_pattern
from designkit.analysis.evidence import Combo, OffCurve
from designkit.analysis.metrics.impact import EXPERIMENTS
from designkit.analysis.metrics.picks import Picks, TakingQuestions
from designkit.analysis.stats import AGAIN, normal_limit
from designkit.analysis.summary import Playtest
from designkit.simulation.measuring.tally import Tally

PAIR_SUSPECT_RISK, PAIR_RISK = 0.25, 0.02
SMALLEST_EXTRA = 0.06
MOST_PAIRS = 3
OFTEN_ENOUGH = 45  # times that a card is expected to be got, where 30 are needed


def suspect_cards(playtest: Playtest) -> list[Group]:
    return [group for group in playtest.curves.suspects if not _is_meant(playtest, group)]


def _is_meant(playtest: Playtest, group: Group) -> bool:
    """A free card may be junk on purpose. One that bots buy by choice is weak only if bought at random."""
    card = playtest.cards[group[0]]
    if playtest.curves.distances[group[0]].size > 0 or card.cost is None:
        return False
    if card.cost <= 0:
        return True
    if card.by != "choice" or set(playtest.bots) == {"random"}:
        return False
    questions = playtest.card_tally[TakingQuestions].questions()
    return not any(is_shunned(playtest, group[0], question) for question in questions)


def is_shunned(playtest: Playtest, index: int, question: str) -> bool:
    """Whether a card is picked much less than those that cost no more."""
    card, offered = playtest.cards[index], playtest.card_tally[Picks].offered
    if card.cost is None or offered[index, question] < 20:
        return False
    cheaper = [
        other.picks[question]
        for other in playtest.cards
        if other is not card
        and question in other.picks
        and other.cost is not None
        and other.cost <= card.cost
    ]
    return card.picks[question] <= max(0.01, 0.6 * median(cheaper or [0]))


def confirm_cards(playtest: Playtest, suspects: list[Group], fresh: Tally, both: Tally) -> Iterator[OffCurve]:
    again, whole = (Curves(playtest.project, playtest.impacts_in(tally)) for tally in (fresh, both))
    for group in suspects:
        way = 1 if playtest.curves.distances[group[0]].size > 0 else -1
        second, total = (curves.outlier(group, playtest.curves.suspects) for curves in (again, whole))
        repeats = second is not None and way * second.distance.score > AGAIN
        if repeats and total and total.chance < CARD_RISK and way * total.distance.size > 0 and total.matters:
            yield OffCurve(group, total.distance, total.beyond_run)


def suspect_pairs(playtest: Playtest) -> list[PairEffect]:
    suspects = []
    for table in pair_tables(playtest, playtest.card_tally):
        found = [each for each in table.effects[:12] if _stands_out(each, table, PAIR_SUSPECT_RISK)]
        suspects += [each for each in found if not is_a_pattern(each, table.effects, playtest.project)]
    return suspects[:MOST_PAIRS]


def confirm_pairs(
    playtest: Playtest, suspects: list[PairEffect], fresh: Tally, both: Tally
) -> Iterator[Combo]:
    again, whole = pair_tables(playtest, fresh), pair_tables(playtest, both)
    for suspect in suspects:
        way = 1 if suspect.extra.size > 0 else -1
        repeats = any(
            (each := table.effect(suspect.pair)) and way * each.extra.score > AGAIN for table in again
        )
        for table in whole if repeats else ():
            if (total := table.effect(suspect.pair)) and _stands_out(total, table, PAIR_RISK):
                yield Combo(suspect.pair, total.extra)


def pair_tables(playtest: Playtest, tally: Tally) -> list[PairTable]:
    tables = []
    for by, kind in EXPERIMENTS.items():
        judged = [index for index, impact in playtest.impacts.items() if impact.by == by]
        if len(judged) > 2 and (rows := tally[kind].seat_rows()):
            scale = playtest.players if playtest.cooperative else 1
            tables.append(PairTable(rows._replace(won=rows.won * scale), judged))
    return tables


def _stands_out(found: PairEffect, table: PairTable, risk: float) -> bool:
    """Two good cards are often less than twice as good, and two bad ones less than twice as bad."""
    extra, way = found.extra.size, 1 if found.extra.size > 0 else -1
    beyond = way * extra - max(0, min(-way * alone for alone in found.alone))
    sure = abs(found.extra.score) / table.scatter > normal_limit(risk, len(table.effects))
    return sure and beyond > SMALLEST_EXTRA


def games_to_measure(playtest: Playtest, indexes: Sequence[int]) -> int:
    """So many that chance gives each of these cards often enough. However strong, a rare one needs many."""
    tally, needed = playtest.card_tally, [0]
    for index in indexes:
        by = playtest.impacts[index].by
        played = tally.games / 2 if by == "choice" else tally.games
        needed.append(int(OFTEN_ENOUGH * played / tally[EXPERIMENTS[by]].times[index]))
    return max(needed)
