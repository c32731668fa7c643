"""One audit: watch some games, and set what was seen beside what is printed."""

import hashlib
import pickle
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import cast

from designkit.auditing import problems as checks
from designkit.auditing.accounts import Accounts, Remark
from designkit.auditing.cells import cell_notes, unread_numbers
from designkit.auditing.conditions import only_gates, remarks
from designkit.auditing.conduct import Conduct, conducts
from designkit.auditing.deeds import Viewpoint
from designkit.auditing.entries import Entries, Moment, Section
from designkit.auditing.facts import FactFinder
from designkit.auditing.games import AuditEffort, watch_games
from designkit.auditing.memory import Memory
from designkit.auditing.mismatches import Mismatches
from designkit.auditing.names import mistyped_cells, named_designs, unknown_names
from designkit.auditing.outline import Outline, outline
from designkit.auditing.printed import PrintedCard, printed_cards
from designkit.auditing.problems import RulesProblem
from designkit.auditing.seen import CardSeen, Seen
from designkit.auditing.vocabulary import vocabularies
from designkit.auditing.wording import DeedWording
from designkit.engine.match import UNFINISHED
from designkit.errors import DesignError, UsageError, suggest
from designkit.kits.designs import PlayedList
from designkit.kits.read_back import read_back
from designkit.project import Design, Mode, Project
from designkit.project.cache import code_digest, read_cache, write_cache
from designkit.simulation.logs.transcript import Transcript
from designkit.simulation.pool import Pool
from designkit.simulation.rules.card_text import read_card_text, text_problems
from designkit.simulation.rules.declarations import own_scripts
from designkit.simulation.setup import GameSetup, make_setup

MOST_CACHED = 20  # games' worth of what was seen


@dataclass(frozen=True)
class CardEntry:
    index: int  # among the project's designs
    design: Design
    text: str
    plays: int
    sections: Sequence[Section] = ()
    doubts: Sequence[str] = ()  # what is worth a look, though not surely a problem
    notes: Sequence[str] = ()
    offers: Sequence[str] = ()
    moment: Moment | None = None
    read_back: Sequence[str] = ()
    is_unseen: bool = False  # it has text, and no game showed what that does
    accepted: Sequence[RulesProblem] = ()


@dataclass(frozen=True)
class Audit:
    project: Project
    mode: Mode
    players: int
    cards: Sequence[CardEntry]
    problems: Sequence[RulesProblem] = ()
    games: int = 0
    outline: Outline | None = None
    error: str = ""  # why some games, or all, could not be played to their end
    other_problems: int = 0  # that `only` left out

    @property
    def accepted(self) -> list[RulesProblem]:
        return [problem for card in self.cards for problem in card.accepted]

    def problems_of(self, card: CardEntry) -> list[RulesProblem]:
        return [problem for problem in self.problems if card.index in problem.designs]

    def only(self, name: str) -> "Audit":
        cards = [card for card in self.cards if card.design.label == name]
        problems = [each for each in self.problems if any(card.index in each.designs for card in cards)]
        return replace(
            self, cards=cards, problems=problems, other_problems=len(self.problems) - len(problems)
        )


def card_named(project: Project, typed: str) -> str:
    """The name as the list spells it."""
    names = [design.label for design in project.designs if design.count]
    wanted = " ".join(typed.split()).casefold().replace("’", "'")
    alike = [name for name in names if name.casefold().replace("’", "'") == wanted]
    if not alike:
        raise UsageError(f"The game has no card '{typed}'.", "--card", suggest(typed, names))
    return typed if typed in alike else alike[0]


def run_audit(
    project: Project,
    mode: Mode,
    players: int,
    pool: Pool,
    seed: int = 0,
    *,
    accept_texts: bool = False,
    accept_card: str | None = None,
) -> Audit:
    """Rules that cannot even be loaded give an audit too.

    `accept_texts` takes all changed texts to mean the same. `accept_card` accepts its text and problem.
    """
    try:
        setup = make_setup(project, mode, players)
    except DesignError as error:
        if not project.has_rules:
            raise
        printed = printed_cards(project, None)
        bare = [
            CardEntry(at, project.designs[at], each.text, 0) for at, each in enumerate(printed) if each.count
        ]
        return Audit(project, mode, players, bare, error=str(error))
    watched = _Watched(project, mode, setup, pool, AuditEffort(seed))
    problems, accepted = watched.problems(True, accept_texts, accept_card)
    seen, transcript = watched.seen, watched.transcript
    entries = Entries(watched.cards, seen, watched.wording, transcript)
    cards = [
        _entry(project.designs[at], watched.accounts[at], watched.remarks[at], entries, watched.played)
        for at, card in enumerate(watched.cards)
        if card.printed.count
    ]
    cards = [replace(card, accepted=[p for p in accepted if p.designs[0] == card.index]) for card in cards]
    whole = outline(seen, watched.wording, transcript) if seen.set_ups else None
    return Audit(project, mode, players, cards, problems, seen.games, whole, _error(seen, setup))


def find_problems(
    project: Project, mode: Mode, setup: GameSetup, pool: Pool, games: int, remember: bool
) -> list[RulesProblem]:
    """For a playtest: it watches only what a problem could be found in. Each names all its cards' rows."""
    watched = _Watched(project, mode, setup, pool, AuditEffort(games=games, is_for_page=False))
    firsts = list(enumerate(card.first for card in watched.printed))
    return [
        replace(each, designs=tuple(at for at, first in firsts if first in each.designs))
        for each in watched.problems(remember)[0]
    ]


def _watch(setup: GameSetup, printed: Sequence[PrintedCard], effort: AuditEffort, pool: Pool) -> Seen:
    """Work is counted and not timed, so a playtest of the same files need not watch them again."""
    if effort.is_for_page:
        return pool.run(watch_games, setup, printed, effort)
    cards = [{**vars(card), "text_columns": sorted(card.text_columns)} for card in printed]
    source = setup.key, cards, effort, code_digest("auditing", "engine", "kits", "simulation")
    name = hashlib.sha256(ascii(source).encode()).hexdigest()[:32]
    with suppress(Exception):  # a missing or damaged file
        return cast(Seen, pickle.loads(read_cache("watched", name)))
    packed = pool.run(_watch_and_pack, setup, printed, effort)
    write_cache("watched", name, packed, MOST_CACHED)
    return cast(Seen, pickle.loads(packed))


def _watch_and_pack(setup: GameSetup, printed: Sequence[PrintedCard], effort: AuditEffort) -> bytes:
    return pickle.dumps(watch_games(setup, printed, effort))


class _Watched:
    def __init__(
        self, project: Project, mode: Mode, setup: GameSetup, pool: Pool, effort: AuditEffort
    ) -> None:
        self.project, self.setup = project, setup
        self.played = read_card_text(project, mode, setup.rules)
        self.printed = printed_cards(project, self.played)
        try:
            self.seen = _watch(setup, self.printed, effort, pool)
        except DesignError as error:
            if not effort.is_for_page:
                raise
            self.seen = Seen([CardSeen() for _ in self.printed], error=str(error))
        self.cards, self.wording = conducts(self.printed, self.seen), DeedWording(self.printed, setup.players)
        self.figures = frozenset(place.name for table in self.seen.set_ups[:1] for place in table.values)
        self.transcript = Transcript(setup.designs, setup.players)
        has_turns = not any(play.is_together for card in self.seen.cards for play in card.plays)
        self.accounts = [
            Accounts(at, self.cards[at], FactFinder(at, self.wording, self.transcript, words), has_turns)
            for at, words in enumerate(vocabularies(setup.rules.values(), self.printed))
        ]
        self.words = {word for script in setup.rules.values() for word in script.words}
        view = Viewpoint(self.transcript, setup.players, 1)
        piles = {view.spot(place)[1] for table in self.seen.set_ups[:1] for place in table.piles}
        self.mismatches = Mismatches(self.cards, self.wording, self.figures, piles, self.seen.mostly_fails)
        self.remarks = [
            list(self._remarks(each)) if each.card.printed.count else [] for each in self.accounts
        ]

    def _remarks(self, accounts: Accounts) -> Iterator[Remark]:
        yield from remarks(accounts)
        yield from self.mismatches.doubts(accounts.design)
        if not self.project.kit and not self.seen.failures:  # a turn that fails leaves no record
            yield from cell_notes(accounts.card, self.cards, self.words)

    def problems(
        self, remember: bool, accept_texts: bool = False, accept_card: str | None = None
    ) -> tuple[list[RulesProblem], list[RulesProblem]]:
        """Those that stand, and those that were accepted. No variant of the saved game may be remembered."""
        memory = Memory(self.project, self.setup, self.printed)
        changed = () if accept_texts else memory.stale(self.mismatches.bears_out)
        stale = [each for each in changed if each.subject != accept_card]
        if remember:
            memory.keep(stale)
        found = [*stale, *map(self._with_way_out, self._found())]
        named = {at for at, card in enumerate(self.printed) if card.name == accept_card}
        shown = _one_each([each for each in found if not memory.is_accepted(each)])
        if checked := [each for each in shown if each.accept_as and named.intersection(each.designs)]:
            memory.accept(checked)
        standing = [each for each in found if not memory.is_accepted(each)]
        return _one_each(standing), _one_each(list(filter(memory.is_accepted, found)))

    def _with_way_out(self, problem: RulesProblem) -> RulesProblem:
        """Text that an effect or a kit does not play is surely a problem."""
        if not problem.designs or any(at in self.setup.unplayed for at in problem.designs):
            return problem
        return replace(problem, accept_as=self.printed[problem.designs[0]].name)

    def _found(self) -> list[RulesProblem]:
        found = _problems(self.project, self.setup, self.played, self.cards, self.seen, self.mismatches)
        remarked = [
            checks.card_problem(card, "number", each.text)
            for at, card in enumerate(self.printed)
            for each in self.remarks[at]
            if each.weight == "problem" and not self.seen.mostly_fails
        ]
        if not self.project.kit and not self.seen.failures:
            remarked += unread_numbers(self.cards, self.figures)
        return [*found, *remarked]


def _problems(
    project: Project,
    setup: GameSetup,
    played: PlayedList | None,
    cards: Sequence[Conduct],
    seen: Seen,
    mismatches: Mismatches,
) -> Iterator[RulesProblem]:
    """The surest first."""
    printed, scripts = [card.printed for card in cards], own_scripts(project, setup.rules)
    spelt = named_designs(scripts, printed)
    named = [
        is_spelt or c.seen.is_recognised or bool(c.seen.runs)
        for is_spelt, c in zip(spelt, cards, strict=True)
    ]
    unknown = list(unknown_names(scripts, setup.designs, printed, named))
    yield from unknown
    if played:
        yield from _text_problems(project, played, printed, unknown)
    yield from mistyped_cells(scripts, printed)
    yield from checks.lost_cards(cards, seen)
    if not seen.mostly_fails:
        yield from checks.idle_cards(cards, named, seen)
    yield from filter(None, map(mismatches.of, range(len(cards))))
    yield from checks.unpaid_costs(cards)
    yield from checks.leaks(seen)


def _text_problems(
    project: Project, played: PlayedList, printed: Sequence[PrintedCard], unknown: Sequence[RulesProblem]
) -> Iterator[RulesProblem]:
    """Those that kits and `@effect` know of without playing."""
    for effect in played.missing:
        if not any(f"“{effect.card}”" in problem.text for problem in unknown):
            text = f"The rules have an effect for a card called “{effect.card}”, and the list has none."
            yield RulesProblem("unknown-name", effect.card, text, f"Make the two agree ({effect.place}).")
    faulty = {
        each.design: at for at, each in enumerate(played.designs) if each.unplayed and printed[at].count
    }
    for each in text_problems(project, run=True) if faulty else ():
        if each.design in faulty and each.design and each.kind in ("stale", "unplayed-text"):
            kind, design = "stale" if each.kind == "stale" else "no-effect", each.design
            text = design.label + each.text.partition(f": {design.label}")[2]
            remedy = f"See {project.list_of(design).place(design)}."
            yield RulesProblem(kind, design.label, text, remedy, (faulty[design],))


def _one_each(problems: Sequence[RulesProblem]) -> list[RulesProblem]:
    """A card's further problems mostly follow from its first. A changed number is told both ways."""
    kept: list[RulesProblem] = []
    for problem in problems:
        earlier = {each.kind for each in kept if each.designs == problem.designs}
        if not problem.designs or not earlier or (earlier, problem.kind) in _BOTH:
            kept.append(problem)
    return kept


_BOTH = (({"stale"}, "number"), ({"unknown-name"}, "no-effect"), ({"unknown-name"}, "unknown-name"))


def _entry(
    design: Design,
    accounts: Accounts,
    remarked: Sequence[Remark],
    entries: Entries,
    played: PlayedList | None,
) -> CardEntry:
    index, card = accounts.design, accounts.card
    remarked = list(dict.fromkeys([*entries.remarks(accounts), *remarked]))
    has_shown = card.acts or card.telling or card.printed.is_trusted or only_gates(accounts) or card.adds
    return CardEntry(
        index,
        design,
        card.printed.text,
        card.times_played,
        list(entries.sections(accounts)),
        [f"{design.label} {each.text}" for each in remarked if each.weight == "doubt"],
        [each.text for each in remarked if each.weight == "note"],
        list(entries.offers(accounts)),
        entries.moment(card),
        read_back(played, played.designs[index]) if played else (),
        is_unseen=bool(card.printed.text and not has_shown),
    )


def _error(seen: Seen, setup: GameSetup) -> str:
    if not seen.error and {each.reason for each in seen.endings} == {UNFINISHED}:
        return (
            f"No game came to an end: all {seen.games} were stopped after {setup.turn_limit:,} turns. "
            "The audit's players choose at random, so check that an ending can be reached at all."
        )
    return seen.error
