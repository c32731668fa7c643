"""The tasks that run the rules. They run in one worker process, which keeps the game between them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from inspect import cleandoc
from typing import TYPE_CHECKING

from designkit.engine import Chooser, Match
from designkit.engine.match import points
from designkit.errors import DesignError
from designkit.simulation.runner import FAULTS, Runner, enter
from designkit.simulation.setup import Lineup
from designkit.simulation.table_records import Answer, Ending
from designkit.web.table.view.live_game import ONLOOKER, LiveGame, MismatchError, Viewer, option_names
from designkit.web.table.view.secrecy import kept_attributes
from designkit.web.table.view.shapes import LogEntry, View
from designkit.web.table.view.wording import Wording

if TYPE_CHECKING:
    from designkit.bots.policy import Policy

LOGGED_AGAIN = 100  # decisions whose log is made again when a game is rebuilt


@dataclass(frozen=True)
class Waiting:
    """A question that a seat has yet to answer."""

    text: str
    asked_at: int
    secret: bool
    only_pass: bool
    is_feint: bool  # a reaction that the seat has no card for
    indices: list[int]  # for each option of the prompt, its index in the rules
    names: list[list[str]]  # for each option of the prompt, what it names


@dataclass
class Update:
    answers: list[tuple[int, int, str]] = field(default_factory=list)  # new ones: seat, index and question
    waiting: dict[int, Waiting] = field(default_factory=dict)
    views: dict[Viewer, View] = field(default_factory=dict)
    entries: dict[Viewer, list[LogEntry]] = field(default_factory=dict)
    ending: Ending | None = None
    summary: str = ""  # only after a rebuild, like the next
    undecided: dict[str, str] = field(default_factory=dict)  # attributes that the host may show
    error: DesignError | None = None
    fitting: int | None = None  # how many of the stored answers fit the rules, if not all


@dataclass
class _Kept:
    runner: Runner
    live: LiveGame
    choosers: dict[str, Chooser | None] = field(default_factory=dict)


_kept: list[_Kept] = []  # at most one


def rebuild(
    wording: Wording, seed: int, answers: Sequence[Answer], held: Sequence[Answer], people: Sequence[int]
) -> Update:
    """Play a game from its seed to where it stands."""
    while _kept:
        _kept.pop().live.game.close()
    with enter(wording.setup) as runner:
        logged_from = max(0, len(answers) - LOGGED_AGAIN)
        try:
            kept = {} if wording.presentation.is_decided else kept_attributes(runner.spec)
            live = LiveGame(runner.spec, wording, seed, answers, [ONLOOKER, *people], logged_from)
        except FAULTS as error:
            raise runner.failure(error, None) from None
    _kept.append(_Kept(runner, live))

    def replay() -> None:
        live.start()
        for each in held:
            live.answer(each.seat, each.index)

    undecided = {name: owner for name, owner in kept.items() if name not in wording.presentation.show}
    return replace(_advance(replay), summary=summary_of(runner), undecided=undecided)


def advice(seat: int, policy: "Policy") -> int:
    """The index of the option that the learner likes best, from no more than the seat sees."""
    runner, live = _kept[0].runner, _kept[0].live
    learner = runner.learner(policy)
    with runner.running(), live.without_secrets(seat):
        chances = learner.assess(*live.game.waiting[seat]).chances
    return max(live.prompt(seat)[1], key=chances.__getitem__)


def face_up_view() -> View:
    with _kept[0].runner.running():
        return _kept[0].live.face_up_view()


def answer(seat: int, index: int) -> Update:
    return _advance(lambda: _kept[0].live.answer(seat, index))


def let_bots_answer(bots: Mapping[int, str], lineup: Lineup | None) -> Update:
    """`lineup` is sent only when it is new to this game, since a learner is large."""
    kept = _kept[0]
    if lineup:
        kept.choosers = kept.runner.choosers(lineup)

    def delegate() -> None:
        for seat, bot in bots.items():
            kept.live.game.delegate(seat, kept.choosers.get(bot))

    return _advance(delegate)


def _advance(move: Callable[[], None]) -> Update:
    runner, live = _kept[0].runner, _kept[0].live
    update, match = Update(), live.match
    with runner.running():
        try:
            move()
            live.check_finished_replaying()
        except FAULTS as error:
            update.error = explained(error, runner, live)
            update.fitting = update.error.fitting if isinstance(update.error, MismatchError) else None
            live.game.waiting = {}
        live.come_to_rest()
        prompts = {seat: live.prompt(seat) for seat in live.game.waiting if seat in live.viewers}
    for seat, question in live.game.waiting.items():
        indices = prompts[seat][1] if seat in prompts else []
        update.waiting[seat] = Waiting(
            question.text,
            len(match.answers),
            len(match.answers) in match.together,
            len(question.options) == 1 and question.options[0] is None,
            match.feigning,
            indices,
            [option_names(question.options[index]) for index in indices],
        )
    for viewer in live.viewers:
        update.views[viewer] = live.view(viewer, prompts[viewer][0] if viewer in prompts else None)
        update.entries[viewer], live.entries[viewer] = live.entries[viewer], []
    update.answers = [(question.player.seat, index, question.text) for question, index in live.new_answers]
    live.new_answers = []
    update.ending = None if update.error else ending_of(match)
    return update


def ending_of(match: Match) -> Ending | None:
    winners = [player.seat for player in match.winners]
    return Ending(match.reason, winners, [*map(points, match.scores)], match.turns) if match.over else None


def summary_of(runner: Runner) -> str:
    return cleandoc(runner.spec.rules.__doc__ or "")


def explained(error: BaseException, runner: Runner, live: LiveGame) -> DesignError:
    if isinstance(error, MismatchError):
        return error
    if live.is_replaying and isinstance(error, ValueError) and "none at index" in str(error):
        return live.mismatch()
    failure = runner.failure(error, live.match)
    # The last moves would show the host, who may be playing, what the others hold.
    return DesignError(failure.cause.partition("\nThe last moves:")[0], failure.place, failure.remedy)
