"""Advice is tried before it is given: each change is played on fresh games, by the playtest's own bots."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from math import hypot

from designkit.analysis.cards.curve import Curves, Group
from designkit.analysis.cards.pricing import nearest
from designkit.analysis.checks.branches import measure_gains
from designkit.analysis.checks.outliers import games_to_measure, pair_tables
from designkit.analysis.cooperative.losses import beyond_others, swings
from designkit.analysis.cooperative.study import fresh_games
from designkit.analysis.evidence import (
    STALLS,
    Combo,
    Crowding,
    DeadCard,
    Exploit,
    Fault,
    Favoured,
    Remedy,
    Trial,
)
from designkit.analysis.experiment import Experiment
from designkit.analysis.metrics.endings import Endings
from designkit.analysis.metrics.picks import TakingQuestions
from designkit.analysis.metrics.records import GAMES_KEPT
from designkit.analysis.metrics.wins import SHARES, Wins
from designkit.analysis.stats import SHRUNK, Effect, Estimate, normal_limit, rate
from designkit.analysis.suggestions import Dial, dials_for
from designkit.analysis.summary import Playtest
from designkit.errors import DesignError
from designkit.simulation.measuring.tally import Tally
from designkit.simulation.setup import Lineup
from designkit.simulation.strategies import Strategy, plain_name, question_name

STAGE = "Trying the advice"
ROUNDS = 3
FEWEST_GAMES, MOST_GAMES = 128, 640  # in a round
SHARP, BLUNT = 5, 2.5  # standard errors of a trial that a fault should measure, and must
MOST_LEFT = 0.7  # of the fault, after a change that helps
NEAR = 0.2  # of the fault: so little is left that the search ends
VAGUE = 0.25  # of the fault, as the error of a trial. A mended game has more luck in it than a lopsided one.
MOST_STALLS = 0.05  # of the games, that a change may add
WINS: Fault = ("wins", None)  # under which a measure may also give the share of games that were won

Measure = Callable[[Experiment, int], Mapping[Fault, Effect | None]]  # of a variant, in so many games


@dataclass
class _Search:
    """The secant method on one dial, and then on the next while none helps."""

    size: Effect
    dials: list[Dial]
    trials: dict[tuple[int, float], Trial] = field(default_factory=dict)  # by dial and value

    def record(self, step: tuple[int, float], trial: Trial) -> None:
        """Trials of one change are pooled."""
        if (earlier := self.trials.get(step)) and earlier.after and trial.after:
            games = earlier.games + trial.games
            old, new = earlier.games / games, trial.games / games
            size = old * earlier.after.size + new * trial.after.size
            error = hypot(old * earlier.after.error, new * trial.after.error)
            trial = replace(trial, games=games, after=Effect(size, error), others=earlier.others)
        self.trials[step] = trial

    def _left(self, after: Effect) -> float:
        """The size of the fault after a change. Going too far counts too, beyond what may be noise."""
        along = after.size if self.size.size > 0 else -after.size
        return max(0, along, -along - after.error)

    def helps(self, after: Effect) -> bool:
        gain = abs(self.size.size) - self._left(after)
        return gain > max(SHRUNK * hypot(self.size.error, after.error), (1 - MOST_LEFT) * abs(self.size.size))

    def next_step(self) -> tuple[int, float] | None:
        """A dial, and its value. One that seems to end the fault is played again until that is sure."""
        afters = {step: trial.after for step, trial in self.trials.items() if trial.after}
        for step, after in afters.items():
            if self._left(after) < max(after.error, NEAR * abs(self.size.size)):
                return None if self.helps(after) else step
        left = {step: after.size / self.size.size for step, after in afters.items()}
        if left and left[best := min(left, key=left.__getitem__)] < MOST_LEFT:
            step = (
                best[0],
                self._secant(best[0], {v: share for (at, v), share in left.items() if at == best[0]}),
            )
            if step not in self.trials:
                return step
            return None if self.helps(afters[best]) else best
        steps = [(at, dial.guess) for at, dial in enumerate(self.dials)]
        steps.insert(2, (0, self.dials[0].steps[-1]))
        return next((step for step in steps if step not in self.trials), None)

    def last_step(self) -> tuple[int, float] | None:
        """More games for the best change if it is vaguely measured, or else for the one that came nearest."""
        afters = {step: trial.after for step, trial in self.trials.items() if trial.after}
        if best := self.remedy().best:
            step = next(step for step in afters if self.trials[step] is best)
            return step if afters[step].error > VAGUE * abs(self.size.size) else None
        left = {step: self._left(after) for step, after in afters.items()}
        hopeful = [step for step in left if left[step] < MOST_LEFT * abs(self.size.size)]
        return min(hopeful, key=left.__getitem__, default=None)

    def _secant(self, at: int, left: dict[float, float]) -> float:
        dial = self.dials[at]
        left = {dial.now: 1.0} | left
        short = max((value for value in left if left[value] > 0), key=lambda value: abs(value - dial.now))
        beyond = [value for value in left if abs(value - dial.now) > abs(short - dial.now)]
        other = min(beyond, key=lambda value: abs(value - dial.now), default=dial.now)
        slope = (left[other] - left[short]) / (other - short)
        closing = slope * (dial.steps[0] - dial.now) < 0
        return nearest(dial.steps, short - left[short] / slope) if closing else dial.steps[-1]

    def remedy(self) -> Remedy:
        helping = (trial for trial in self.trials.values() if trial.after and self.helps(trial.after))
        best = min(helping, key=lambda trial: abs(trial.after.size if trial.after else 1), default=None)
        return Remedy(self.size.size, list(self.trials.values()), best)


def try_remedies(experiment: Experiment, playtest: Playtest, lineup: Lineup, card_lineup: Lineup) -> None:
    """The cards off the curve are all tried in the same games. Of other kinds, only the worst is tried."""
    evidence, search = playtest.evidence, partial(_search, experiment, playtest)
    cards: dict[Fault, Effect] = {("card", each.designs): each.distance for each in evidence.off_curve}
    if crowd := evidence.crowding:  # the cards' faults may follow from it
        measure = partial(_loss_beside, playtest, card_lineup, crowd)
        search({("crowding", crowd.option): crowd.loss}, measure, crowd.games)
    else:
        fewest = games_to_measure(playtest, [each.designs[0] for each in evidence.off_curve])
        search(cards, partial(_card_distances, playtest, card_lineup), fewest=fewest)
    for dead in () if crowd else evidence.dead_cards[:2]:
        size = dead.always or Effect(-1, 0)
        search({("dead", (dead.design,)): size}, partial(_loss_by_playing, playtest, card_lineup, dead), 600)
    for combo in [each for each in evidence.combos if evidence.too_strong_in(each) is None][:1]:
        search({("combo", combo.designs): combo.extra}, partial(_extra, playtest, card_lineup, combo))
    for design, gap in evidence.cooperation.deciders.items() if evidence.cooperation else ():
        measure = partial(_swing_beyond, lineup, design, gap.size)
        search({("decider", (design,)): gap}, measure, min(playtest.games, GAMES_KEPT))
    exploits = [each for each in evidence.exploits if not each.answered]
    for exploit in exploits[:1]:
        if wins := exploit.wins if exploit.beats else exploit.against_never:
            search(
                {("strategy", exploit.strategy): _above(wins, exploit.fair)},
                partial(_edge, experiment.lineup(("learner",)), exploit),
                200,
            )
    for seat in sorted(unwelcome_advantages(playtest), key=lambda each: -abs(each.advantage.size))[
        : not exploits
    ]:
        search({(seat.kind, seat.who): seat.advantage}, partial(_advantage, playtest, lineup, seat))
    if evidence.stalls and not evidence.bots_stall:
        search({STALLS: stalled(playtest.tally)}, partial(_stalls, lineup))


def unwelcome_advantages(playtest: Playtest) -> list[Favoured]:
    """A gap between seats or sides is no fault where it lies within the designer's own goal for it."""
    allowed = {goal.metric for goal in playtest.goals if goal.value is not None and goal.value in goal.range}
    return [each for each in playtest.evidence.favoured if f"{each.kind}_gap" not in allowed]


def _search(
    experiment: Experiment,
    playtest: Playtest,
    faults: Mapping[Fault, Effect],
    measure: Measure,
    measured_in: int | None = None,
    fewest: int = 0,
) -> None:
    """The larger a fault, the fewer games show a change in it. One that needs too many is left untried."""

    def games_for(size: Effect, errors: float) -> float:
        return (measured_in or playtest.games) * (errors / size.score) ** 2

    most = min(MOST_GAMES, experiment.most_games)
    searches = {
        fault: _Search(size, dials)
        for fault, size in faults.items()
        if games_for(size, BLUNT) <= most and (dials := dials_for(playtest, fault))
    }
    for choose in [*[_Search.next_step] * ROUNDS, _Search.last_step]:
        if not (steps := {fault: step for fault, search in searches.items() if (step := choose(search))}):
            continue
        games = int(min(most, max(FEWEST_GAMES, *(games_for(faults[fault], SHARP) for fault in steps))))
        games = max(fewest, min(most, 2 * games) if choose is _Search.last_step else games)
        changes = {fault: searches[fault].dials[at].change(value) for fault, (at, value) in steps.items()}
        try:
            variant = experiment.variant(changes.values())
            is_played = variant.setup.unplayed.keys() <= experiment.setup.unplayed.keys()
            sizes = measure(variant, games) if is_played else {}
        except DesignError:  # the game cannot take it
            sizes = {}
        for fault, (at, value) in steps.items():
            words = searches[fault].dials[at].words(value)
            wins = won.size if (won := sizes.get(WINS)) else None
            trial = Trial(changes[fault], words, games, sizes.get(fault), len(steps) - 1, wins)
            searches[fault].record((at, value), trial)
            playtest.evidence.remedies[fault] = searches[fault].remedy()


def _card_games(
    playtest: Playtest, lineup: Lineup, variant: Experiment, count: int, cards: list[int]
) -> Tally:
    """Only the kind of games that measure these cards."""
    ways, games = {playtest.impacts[index].by for index in cards}, variant.unused_games(count)
    questions = playtest.card_tally[TakingQuestions].questions() if "choice" in ways else frozenset()
    if "draw" in ways:
        return _if_sound(playtest, variant.play_cards(lineup, games, questions, STAGE))
    return variant.try_choices(lineup, games, questions)


def _if_sound(playtest: Playtest, tally: Tally) -> Tally:
    """A game that never ends has no winner, so a change that stalls games would seem to mend any edge."""
    more = stalled(tally).less(max(map(stalled, (playtest.tally, playtest.card_tally))))
    if more.size > max(MOST_STALLS, SHRUNK * more.error):
        raise DesignError("Its games stall.")
    return tally


def _card_distances(
    playtest: Playtest, lineup: Lineup, variant: Experiment, count: int
) -> dict[Fault, Effect]:
    groups = [each.designs for each in playtest.evidence.off_curve]
    impacts = playtest.impacts_in(_card_games(playtest, lineup, variant, count, [each[0] for each in groups]))
    alike = {index: each for index, each in impacts.items() if playtest.cards[index].by == each.by}
    changed, unchanged = Curves(variant.project, alike), Curves(playtest.project, alike)

    def curves_for(group: Group) -> Curves:
        """A new cost moves what is expected of a card. Any other number must change what the card does."""
        curve = playtest.curves.of(group)
        is_priced = playtest.cards[group[0]].cost is not None
        return changed if is_priced or (curve and group[0] in curve.run.outsized) else unchanged

    found = (curves_for(group).outlier(group, playtest.curves.suspects) for group in groups)
    return {("card", each.group): each.distance for each in found if each}


def _loss_by_playing(
    playtest: Playtest, lineup: Lineup, dead: DeadCard, variant: Experiment, count: int
) -> dict[Fault, Effect]:
    always = Strategy("always", plain_name(playtest.cards[dead.design].name), question_name(dead.question))
    gain = measure_gains(variant, lineup, [always], count, STAGE)[always]
    size, error = gain.where_applied
    after = Effect(min(0, size), error) if dead.always else Effect(0, 0)
    return {("dead", (dead.design,)): after} if gain.applied >= 3 else {}


def _loss_beside(
    playtest: Playtest, lineup: Lineup, crowd: Crowding, variant: Experiment, count: int
) -> dict[Fault, Effect]:
    dead = DeadCard(crowd.designs[0], crowd.question, crowd.loss)
    loss = _loss_by_playing(playtest, lineup, dead, variant, count).get(("dead", (dead.design,)))
    return {("crowding", crowd.option): loss} if loss else {}


def _extra(
    playtest: Playtest, lineup: Lineup, combo: Combo, variant: Experiment, count: int
) -> dict[Fault, Effect]:
    tables = pair_tables(playtest, _card_games(playtest, lineup, variant, count, list(combo.designs)))
    found = next(filter(None, (table.effect(combo.designs) for table in tables)), None)
    return {("combo", combo.designs): found.extra} if found else {}


def _swing_beyond(
    lineup: Lineup, design: int, way: float, variant: Experiment, count: int
) -> dict[Fault, Effect]:
    """A card that falls back among the others has not gone too far. Nor does an enemy decide won games."""
    games = fresh_games(variant, lineup, count, STAGE)
    won = _above(rate(sum(each.won for each in games), len(games)), 0)
    if all(each.won == (way < 0) for each in games):
        gap = Effect(0, won.error)
    elif design in (found := swings(games, None)):
        gap = beyond_others(found, design, way)
    else:
        return {}
    return {("decider", (design,)): gap if gap.size * way > 0 else Effect(0, gap.error), WINS: won}


def _edge(learners: Lineup, exploit: Exploit, variant: Experiment, count: int) -> dict[Fault, Effect]:
    """Among the same rivals as in the finding."""
    bot = exploit.strategy.bot
    others = "learner" if exploit.beats else bot.replace("always", "never", 1)
    lineup = Lineup((bot, *[others] * (variant.setup.players - 1)), learners.policy)
    wins = variant.play(lineup, variant.unused_games(count), STAGE)[Wins].bot_rates()[bot]
    return {("strategy", exploit.strategy): _above(wins, exploit.fair)}


def _advantage(
    playtest: Playtest, lineup: Lineup, seat: Favoured, variant: Experiment, count: int
) -> dict[Fault, Effect | None]:
    wins = _if_sound(playtest, variant.play(lineup, variant.unused_games(count), STAGE))[Wins]
    return {(seat.kind, seat.who): wins.advantage(SHARES[seat.kind], seat.who)}


def _stalls(lineup: Lineup, variant: Experiment, count: int) -> dict[Fault, Effect]:
    return {STALLS: stalled(variant.play(lineup, variant.unused_games(count), STAGE))}


def stalled(tally: Tally) -> Effect:
    return _above(rate(tally[Endings].unfinished, tally.games), 0)


def _above(share: Estimate, fair: float) -> Effect:
    return Effect(share.value - fair, (share.high - share.low) / 2 / normal_limit())
