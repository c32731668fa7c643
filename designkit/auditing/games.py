"""The audit's games, in a worker: played so that every card gets its chance, and watched."""

import gc
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from random import Random
from typing import Any, NamedTuple

from designkit.auditing.chances import Chances
from designkit.auditing.claims import is_conditional, is_optional
from designkit.auditing.endings import note_ending
from designkit.auditing.failures import Failures, describe
from designkit.auditing.keeping import Leaks, misplaced
from designkit.auditing.plays import Plays, offer_of
from designkit.auditing.printed import PrintedCard
from designkit.auditing.probing import GivenAnswer, Prober, option_key
from designkit.auditing.seen import CardSeen, Occasion, Seen
from designkit.auditing.watching import MOST_ADDED, Watcher, Where
from designkit.auditing.wording import ANSWERS
from designkit.auditing.worth import note_worths
from designkit.engine import Card, Match, Player, design_index, match_of
from designkit.engine.observation import observe
from designkit.simulation.logs.transcript import Transcript
from designkit.simulation.rules.watchdog import Stuck
from designkit.simulation.runner import FAULTS, Runner, enter
from designkit.simulation.setup import GameSetup, game_seed

MOST_GAMES, FEWEST_GAMES = 300, 20
MOST_DECISIONS = 30_000  # and turns, in all. Work is counted and not timed, so that an audit repeats.
STALLED_WORK, STALLED_GAIN = 5000, 0.25  # it stops once so many decisions add less of one card's sample
PLAYS, PLAIN_PLAYS, OTHER_USES = 40, 10, 2  # that are kept, for a card with text, without, and just moved
EDGE_PLAYS, MOST_KEPT = 6, 3000
PROBES, TELLING_PROBES, PROBES_A_GAME, MOST_PROBES = 40, 12, 4, 800
CELL_PROBES, TELLING_CELL_PROBES, MOST_CELL_PROBES = 8, 3, 300
CELL_PROBE_WORK = 30  # decisions that one takes as long as, with the replay up to its turn
PLAIN_GAMES = 3  # before any card is favoured
STEPS, LEAK_LOOKS, SET_UPS = 120, 700, 8
SAMPLED_TURNS = 1 / 3  # picked by chance, since every third turn may be the same part of a round
LONGEST_TURN = 3000  # decisions. The rest of such a turn, which is surely an endless loop, is not watched.


class Candidate(NamedTuple):
    """A turn in which the rules looked at a card."""

    turn: int
    card: Card
    where: Where = "table"
    is_marked: bool = False  # it had things on it
    column: str = ""  # they read this number of it


class _Stop(BaseException):
    """The last turn that was wanted is over."""


@dataclass(frozen=True)
class AuditEffort:
    seed: int = 0
    games: int = MOST_GAMES
    is_for_page: bool = True  # else only what could be a problem is looked at


def watch_games(setup: GameSetup, printed: Sequence[PrintedCard], effort: AuditEffort) -> Seen:
    thresholds = gc.get_threshold()
    gc.set_threshold(20_000)  # much is kept, and each full collection goes through it all
    try:
        with enter(setup) as runner:
            games = Games(runner, printed, effort)
            with games.watcher.watching_numbers():
                return games.play_many()
    finally:
        gc.set_threshold(*thresholds)


class Games:
    def __init__(self, runner: Runner, printed: Sequence[PrintedCard], effort: AuditEffort) -> None:
        self.runner, self.printed, self.effort = runner, printed, effort
        self._has_text = [bool(each.text) and (effort.is_for_page or not each.is_trusted) for each in printed]
        self.seen = Seen([CardSeen() for _ in printed])
        self.watcher = Watcher(runner, printed, self.seen)
        self.narrator = Transcript(runner.setup.designs, runner.setup.players)
        self.luck = Random(effort.seed)
        self._turn_luck = Random(f"turns {effort.seed}")
        self._failures = Failures(runner)
        self._leaks_in_turns, self._leaks_between = Leaks(with_totals=False), Leaks(with_totals=True)
        asked = (not c.is_trusted and (effort.is_for_page or is_conditional(c.text)) for c in printed)
        self._chances = Chances(self.seen, {at for at, is_asked in enumerate(asked) if is_asked})
        self._idle: Counter[object] = Counter()
        self._kept: Counter[tuple[int, object]] = Counter()
        self._probed: Counter[object] = Counter()
        self._telling: Counter[object] = Counter()
        self._cells_probed: Counter[object] = Counter()
        self._work = self._kept_in_all = 0
        self._lacking: set[int] = {at for at, each in enumerate(printed) if each.count}
        self._answers: list[list[GivenAnswer]] = []  # of the game in play, by turn

    def play_many(self) -> Seen:
        seed = self.effort.seed
        learnt: list[tuple[int, float]] = []  # after each game: the work so far, and the samples that it gave
        for game in range(1, min(self.effort.games, MOST_GAMES) + 1):
            lacking = sorted(self._lacking, key=lambda at: (self._samples(at), self.luck.random()))
            favoured = lacking[: max(2, len(self.printed) // 5)] if game > PLAIN_GAMES else []
            is_stuck = not self.play(game_seed(seed, "playtest", game), game, favoured)
            self._lacking = {at for at in self._lacking if self._samples(at) < 1}
            wanting = [1 - self._samples(at) for at in self._lacking if self._has_text[at]]
            learnt.append((self._work, -sum(wanting)))
            earlier = [samples for work, samples in learnt if work <= self._work - STALLED_WORK]
            is_stalled = bool(earlier) and learnt[-1][1] - earlier[-1] < STALLED_GAIN
            is_done = game >= FEWEST_GAMES and (is_stalled or not wanting)
            if is_stuck or is_done or self._work > MOST_DECISIONS:
                break
        if self.seen.failures and self.effort.is_for_page and not is_stuck:
            seeds = (game_seed(seed, "playtest", game) for game in range(1, FEWEST_GAMES + 1))
            self._failures.look_behind(self._match(each, (), None) for each in seeds)
        self.seen.error = describe(self._failures.found(), self.seen.games)
        return self.finished()

    def finished(self) -> Seen:
        for card, untried in zip(self.seen.cards, self.watcher.untried, strict=True):
            card.untried = bool(untried)
            card.plays = [play for play in card.plays if self._idle[play.site, play.design] <= 0]
        for design, cut, names in self.watcher.cuts.found():
            self.seen.cards[design].cuts[cut] = names
        leaks = self._leaks_in_turns, self._leaks_between
        self.seen.leaks = [*{leak.figure: leak for each in leaks for leak in each.found()}.values()]
        return self.seen

    def _samples(self, design: int) -> float:
        """1 or more once a design has been seen enough."""
        card = self.seen.cards[design]
        played = sum(count for occasion, count in card.chosen.items() if occasion in self.seen.playing)
        played = max(played, card.acted)
        told = sum(bool(probe.deeds) for probe in card.probes)
        if not self.printed[design].text:
            return card.chosen.total() / PLAIN_PLAYS
        added = sum(map(len, card.added.values())) / MOST_ADDED
        return max(added, played / PLAYS + told / TELLING_PROBES) / (1 + bool(self.watcher.untried[design]))

    def _is_wanted(self, design: int, occasion: object, edge: str) -> bool:
        printed = self.printed[design]
        if not self.effort.is_for_page and (printed.is_trusted or not (printed.text or printed.cost)):
            return False
        is_moved = isinstance(occasion, Occasion) and occasion not in self.seen.playing
        most = OTHER_USES if is_moved else PLAYS if printed.text and not printed.is_trusted else PLAIN_PLAYS
        card = self.seen.cards[design]
        if printed.text and card.runs and not is_moved and self._kept[design, occasion] < 3 * most:
            is_varied = printed.is_trusted or is_optional(printed.text) or is_conditional(printed.text)
            most *= 3 if is_varied or card.acted < most / 3 else 1
        if self._kept[design, occasion] >= (most if self._kept_in_all < MOST_KEPT else OTHER_USES):
            if is_moved or not edge or self._kept[design, edge] >= EDGE_PLAYS:
                return False
            occasion = edge
        self._kept[design, occasion] += 1
        self._kept_in_all += 1
        return True

    # One game

    def _match(self, seed: int, favoured: Collection[int], chooser: Any) -> Match:
        match = Match(self.watcher.spec, seed, [chooser] * self.runner.setup.players)
        if favoured:
            _deal_sooner(match, set(favoured))
        return match

    def play(self, seed: int, game: int, favoured: Collection[int]) -> bool:
        """False if it would have gone on for ever."""
        seen, watcher = self.seen, self.watcher
        match = self._match(seed, favoured, self._choose)
        plays = Plays(
            match,
            game,
            seen,
            self.printed,
            self.narrator,
            self._is_wanted,
            self._idle,
            self._chances,
            watcher.has_private,
        )
        watcher.follow(plays)
        self._answers = [[]]
        met: list[Candidate] = []
        checks: list[tuple[set[Card], set[Card]]] = []

        def end_turn() -> None:
            turn = len(self._answers) - 1
            for (card, where), is_marked in watcher.met.items():
                is_marked = is_marked and is_conditional(self.printed[design_index(card)].text)
                met.append(Candidate(turn, card, where, is_marked))
            for (design, column), card in watcher.consulted.items():
                seen.cards[design].read.add(column)
                if self.effort.is_for_page and self._is_untested(design, column):
                    met.append(Candidate(turn, card, column=column))
            watcher.met, watcher.consulted = {}, {}

        def before_turn(player: Player) -> None:
            end_turn()
            self._answers.append([])
            self._work += 1
            is_sampled = len(seen.steps) < STEPS and self._turn_luck.random() < SAMPLED_TURNS
            plays.begin_turn(player.seat, self.effort.is_for_page and is_sampled)
            for design in set(map(design_index, player.hand)):
                seen.cards[design].held_turns += 1
            if sum(seen.turns) + match.turns < LEAK_LOOKS / 3:
                self._leaks_between.look(match)
            if match.turns == 1 and len(seen.set_ups) < SET_UPS:
                seen.set_ups.append(observe(match, None))
            if match.turns in (1, 2, 4) or not match.turns % 8:
                checks.append(misplaced(match))

        try:
            match.play(before_turn)
            end_turn()
            plays.end_turn()
        except FAULTS as error:
            self._failed(error, match, plays, bool(favoured))
            return not isinstance(error, Stuck)
        finally:
            watcher.follow(None)
            seen.games += 1
        self._ended(match, checks, plays)
        self._probe(seed, game, favoured, met)
        return True

    def _choose(self, player: Player, question: str, options: list[Any], about: Any) -> int:
        if len(self._answers[-1]) > LONGEST_TURN:
            if self.watcher.plays:
                self.watcher.plays.log.doze()
                self.watcher.follow(None)
            return self.pick(player, question, options)
        self._work += 1
        if self._work < LEAK_LOOKS:
            self._leaks_in_turns.look(match_of(player))
        index = self.pick(player, question, options)
        self._answers[-1].append(GivenAnswer(player.seat, question, option_key(options[index]), index))
        if (offered := self.seen.options[question]).total() < 200:
            offered.update({_kind_of(option) for option in options[:20]})
        return index

    def pick(self, player: Player, question: str, options: list[Any]) -> int:
        """At random, but keen to play cards, and loath to throw away those that have seldom been seen."""
        weights = []
        for option in options:
            weight = 1.0
            if offer := offer_of(question, option):
                is_lacking = design_index(offer[1]) in self._lacking
                if offer[0] in self.seen.playing:
                    weight = 4 if is_lacking else 2
                elif offer[1] in player.hand:
                    weight = 0.15 if is_lacking else 0.5
            weights.append(weight)
        return self.luck.choices(range(len(options)), weights)[0]

    def _failed(self, error: BaseException, match: Match, plays: Plays, is_rigged: bool) -> None:
        self.seen.failures += 1
        self.watcher.follow(None)
        card = "" if plays.failed_in is None else self.printed[plays.failed_in].name
        self._failures.note(error, None if is_rigged else match, card).games += 1

    def _ended(self, match: Match, checks: Sequence[tuple[set[Card], set[Card]]], plays: Plays) -> None:
        seen = self.seen
        seen.turns.append(match.turns)
        note_ending(match, seen)
        seen.last_table = seen.last_table or observe(match, None)
        note_worths(match, self.printed, seen)
        if checks:  # cards that the set-up leaves out are meant to be out
            for card in checks[-1][0] - checks[0][0]:
                seen.cards[design_index(card)].lost[plays.dropped.get(hash(card))] += 1
            for design in {design_index(card) for _, doubled in checks for card in doubled}:
                seen.cards[design].doubled += 1

    # Cards that are only read

    def _is_untested(self, design: int, column: str) -> bool:
        key = design, column
        return (
            self._cells_probed[key] < CELL_PROBES
            and self._telling[key] < TELLING_CELL_PROBES
            and not self.printed[design].is_trusted
            and column != self.printed[design].price
        )

    def worth_probing(self, met: Sequence[Candidate]) -> Iterator[Candidate]:
        in_this_game: Counter[object] = Counter()
        for candidate in self.luck.sample(met, len(met)):
            turn, card, where, _, column = candidate
            design = design_index(card)
            printed, seen, key = self.printed[design], self.seen.cards[design], _kind_of_probe(candidate)
            if column:
                if turn and not in_this_game[key] and self._cells_probed.total() < MOST_CELL_PROBES:
                    in_this_game[key] += 1
                    self._cells_probed[key] += 1
                    self._work += CELL_PROBE_WORK
                    yield candidate
                continue
            if not printed.text or printed.is_trusted or not turn or self._probed.total() >= MOST_PROBES:
                continue
            if where == "hand" and seen.is_reaction:
                continue
            if (where != "table" and seen.acted) or (where == "type" and seen.is_recognised):
                continue
            most = {"hand": PROBES // 3, "type": 2 * PROBES}.get(where, PROBES)
            enough = TELLING_PROBES * (1 + is_conditional(printed.text))
            if self._probed[key] < most and (where == "type" or self._telling[key] < enough):
                in_this_game[key] += 1
                if in_this_game[key] <= PROBES_A_GAME * most / PROBES + 1:
                    self._probed[key] += 1
                    yield candidate

    def _probe(self, seed: int, game: int, favoured: Collection[int], met: Sequence[Candidate]) -> None:
        wanted: dict[int, list[Candidate]] = {}
        for candidate in self.worth_probing(met):
            wanted.setdefault(candidate.turn, []).append(candidate)
        answers = (answer.position for turn in self._answers for answer in turn)
        prober: Prober | None = None

        def choose(*question: Any) -> int:
            return prober.choose(*question) if prober else next(answers)

        def before_turn(player: Player) -> None:
            nonlocal prober
            if cards := wanted.pop(turn := match.turns, None):
                prober = Prober(self.watcher, self.narrator, player, self._answers[turn])
                for each in cards if prober.snapshot.complete else ():
                    if probe := prober.probe(each.card, game, each.where == "type", each.column):
                        self._telling[_kind_of_probe(each)] += bool(probe.deeds)
                        seen = self.seen.cards[probe.design]
                        (seen.cell_probes if each.column else seen.probes).append(probe)
                prober = None
            if not wanted:
                raise _Stop

        if wanted:
            match = self._match(seed, favoured, choose)
            with suppress(_Stop, Stuck, Exception):
                match.play(before_turn)


def _kind_of_probe(candidate: Candidate) -> object:
    """Each kind has its own allowance."""
    design = design_index(candidate.card)
    return (design, candidate.column) if candidate.column else (design, candidate.where, candidate.is_marked)


def _deal_sooner(match: Match, favoured: set[int]) -> None:
    """After each shuffle, two copies of each of these designs lie in the top third."""
    generator = match.game.random
    shuffle = generator.shuffle

    def rigged(cards: Any) -> None:
        shuffle(cards)
        if not (isinstance(cards, list) and cards and isinstance(cards[0], Card)):
            return
        copies: Counter[int] = Counter()
        for at, card in enumerate(list(cards)):
            if (design := design_index(card)) in favoured and copies[design] < 2 and cards[at] is card:
                copies[design] += 1
                to = len(cards) - 1 - int(Random.random(generator) * len(cards) / 3)
                list.__setitem__(cards, at, cards[to])
                list.__setitem__(cards, to, card)

    generator.shuffle = rigged  # type: ignore[method-assign,assignment]


def _kind_of(option: Any) -> str:
    if offer := offer_of("", option):
        return f"{offer[0].label.lower()} a card".strip()
    if option is None or isinstance(option, bool):
        return ANSWERS[option]
    if isinstance(option, str):
        return f"“{option}”"
    return "a player" if isinstance(option, Player) else "a number" if isinstance(option, int) else ""
