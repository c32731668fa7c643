"""The tasks that play a finished game again in a worker: for its frames, and for each seat's chances."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from designkit.bots.winning import win_share
from designkit.engine import Player, Question, ResumableGame
from designkit.engine.observation import observe
from designkit.engine.sight import notice
from designkit.errors import DesignError
from designkit.simulation.rules.errors import RulesError
from designkit.simulation.runner import FAULTS, enter
from designkit.simulation.setup import GameSetup, Lineup
from designkit.simulation.table_records import Answer, Ending
from designkit.web.table.view.live_game import LiveGame
from designkit.web.table.view.shapes import LogEntry, Part, View
from designkit.web.table.view.wording import Wording
from designkit.web.table.worker import ending_of, explained, summary_of

if TYPE_CHECKING:
    from designkit.bots.policy import Policy

MOST_FRAMES = 3000


class _Enough(BaseException):
    """No more frames are wanted."""


@dataclass
class FilmFrame:
    view: View
    entry: LogEntry | None  # what led to it
    answers: int  # how many had been made


@dataclass
class Film:
    summary: str
    frames: list[FilmFrame] = field(default_factory=list)
    ending: Ending | None = None
    error: DesignError | None = None


def playtest_answers(setup: GameSetup, lineup: Lineup, seed: int, number: int) -> list[Answer]:
    with enter(setup) as runner:
        choosers = runner.choosers(lineup)
        with suppress(RulesError):  # the film meets it again
            runner.play(seed, "playtest", number, [choosers[bot] for bot in lineup.seated(number)])
        return [Answer(0, index, "", 0, "bot") for index in runner.spec.match.answers]


def make_film(wording: Wording, seed: int, answers: Sequence[Answer]) -> Film:
    def keep_frame() -> None:
        entry = live.entries[None].pop() if live.entries[None] else None
        if len(film.frames) >= MOST_FRAMES:
            raise _Enough
        if entry or not film.frames:
            film.frames.append(FilmFrame(live.view(None), entry, len(live.match.answers)))

    with enter(wording.setup) as runner:
        film = Film(summary_of(runner))
        live = LiveGame(runner.spec, wording, seed, answers, [None], on_step=keep_frame)
        try:
            live.start()
            live.check_finished_replaying()
            film.ending = ending_of(live.match)
        except _Enough:
            film.error = DesignError(f"Only the first {MOST_FRAMES:,} steps are shown.")
        except FAULTS as error:
            film.error = explained(error, runner, live)
        with suppress(_Enough):
            live.catch_up()
        live.game.close()
    return film


@dataclass
class Outlook:
    """Just before an answer, or at the end."""

    turn: int
    chances: list[float]  # of winning, by seat
    picked: list[Part] = field(default_factory=list)  # the answer, as its seat saw it


def win_chances(wording: Wording, policy: "Policy", seed: int, answers: Sequence[int]) -> list[Outlook]:
    """Before each answer, and last at the end.

    The learner judges a position only for the seat that is asked, and from what that seat sees.
    The other sides share what is left, in the proportions that they had before.
    """
    cooperative = policy.traits.cooperative
    moments: list[Outlook] = []

    def side(player: Player) -> object:
        return None if cooperative else player.seat if player.side is None else repr(player.side)

    def judge(question: Question, index: int) -> None:
        notice(question.player, question.options, question.about)
        sides, own = [*map(side, game.match.players)], side(question.player)
        by_side = dict(
            zip(
                sides,
                moments[-1].chances if moments else [1 / max(2, len(set(sides)))] * len(sides),
                strict=True,
            )
        )
        if len(question.options) > 1:
            win = min(
                0.99, max(0.01, learner.assess(*question).win * (1 if cooperative else sides.count(own)))
            )
            others = sum(chance for name, chance in by_side.items() if name != own)
            by_side = {
                name: win if name == own else (1 - win) * each / others for name, each in by_side.items()
            }
        (answer,) = observe(game.match, question.player.seat, [question.options[index]]).options
        picked = wording.parts(answer) or [Part(text=wording.word("pass"))]
        moments.append(Outlook(game.match.turns, [by_side[name] for name in sides], picked))

    with enter(wording.setup) as runner:
        learner, game = runner.learner(policy), ResumableGame(runner.spec, seed, answers=answers)
        with suppress(*FAULTS):  # the film reports it
            game.start(on_answer=judge)
        match = game.match
        if match.over:
            winning = {side(player) for player in match.winners}
            moments.append(Outlook(match.turns, [win_share(side(each), winning) for each in match.players]))
        game.close()
    return moments
