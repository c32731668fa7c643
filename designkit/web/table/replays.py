"""Finished games, step by step, with every card showing. Only the host can open them."""

import re
import secrets
import threading
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from designkit.errors import DesignError, UsageError, place
from designkit.simulation.pool import run_in_worker
from designkit.simulation.setup import game_seed
from designkit.simulation.table_records import (
    Answer,
    Ending,
    Sitter,
    TableRecord,
    load_record,
    load_records,
    record_path,
)
from designkit.web.error_state import error_state
from designkit.web.table import replay_worker
from designkit.web.table.deal import Deal, TableSettings
from designkit.web.table.news import card_infos, game_state, seat_states
from designkit.web.table.view.live_game import MismatchError

MOST_KEPT = 4
TURNING_POINTS = 3
LEAST_TURN = 0.025  # a smaller change of chance is no turning point
NUMBER = re.compile(r"[1-9][0-9]{0,8}")


@dataclass(frozen=True)
class Replay:
    deal: Deal
    seats: list[Sitter]
    seed: int
    answers: list[int]
    film: replay_worker.Film


class Replays:
    """A name is a number, for that game of the playtest with the table's flags, or else a record's."""

    def __init__(self, settings: TableSettings, folder: Path) -> None:
        self._settings, self._folder = settings, folder
        self._kept: dict[str, Replay] = {}
        self._making = threading.Lock()

    def finished(self) -> list[dict[str, Any]]:
        records, _ = load_records(self._settings.request.project())
        return [
            {
                "name": each.name,
                "dealt": each.dealt,
                "seats": seat_states(each.seats),
                "winners": each.ending.winners,
            }
            for each in reversed(records)
            if each.ending
        ]

    def overview(self, name: str) -> dict[str, Any]:
        """All but the frames. The game is played again each time, since the files may have changed."""
        replay = self._replay(name, anew=True)
        film, cards = replay.film, replay.deal.pictures.cards
        return {
            "game": game_state(replay.deal, name, film.summary),
            "has_table": not self._settings.replays_only,
            "seats": seat_states(replay.seats),
            "cards": card_infos(cards, cards),
            "entries": [frame.entry for frame in film.frames],
            "moments": [{"turn": frame.view["turn"], "move": frame.answers} for frame in film.frames],
            "ending": film.ending and vars(film.ending),
            "error": film.error and error_state(film.error),
        }

    def chances(self, name: str) -> list[list[float]]:
        """Of winning, for each frame and seat. The learner may first have to train."""
        replay = self._replay(name)
        found = [each.chances for each in _moments(replay.deal, replay.seed, replay.answers)]
        if not found:
            return []
        frames = replay.film.frames
        rows = [
            found[max(0, min(frame.answers, len(replay.answers) - 1, len(found) - 1))] for frame in frames
        ]
        return [[round(chance, 3) for chance in row] for row in [*rows[:-1], found[-1]]]

    def frame(self, name: str, number: int) -> dict[str, Any] | None:
        frames = self._replay(name).film.frames
        return dict(frames[number].view) if number < len(frames) else None

    def image(self, key: str, size: str) -> bytes | None:
        images = (replay.deal.pictures.image(key, size) for replay in list(self._kept.values()))
        return next(filter(None, images), None)

    def _replay(self, name: str, anew: bool = False) -> Replay:
        with self._making:
            if anew or name not in self._kept:
                made = self._of_bots(int(name)) if NUMBER.fullmatch(name) else self._of_people(name)
                self._kept = dict([*self._kept.items(), (name, made)][-MOST_KEPT:])
            return self._kept[name]

    def _of_bots(self, number: int) -> Replay:
        deal = Deal(replace(self._settings, people=0), secrets.token_hex(16), run=self._settings.run)
        lineup, seed = deal.lineup(), deal.plan.seed
        answers = run_in_worker(replay_worker.playtest_answers, deal.setup, lineup, seed, number)
        seats = [Sitter(f"Seat {seat} ({bot})", bot) for seat, bot in enumerate(lineup.seated(number), 1)]
        return _filmed(deal, seats, game_seed(seed, "playtest", number), answers)

    def _of_people(self, name: str) -> Replay:
        record = self._record(name)
        try:
            deal = Deal(self._settings, secrets.token_hex(16), record)
            replay = _filmed(deal, record.seats, record.seed, record.answers)
        except DesignError as error:
            raise _not_replayable(record, self._folder, error) from None
        film = replay.film
        if len(film.frames) < replay_worker.MOST_FRAMES and _result(film.ending) != _result(record.ending):
            fault = None if isinstance(film.error, MismatchError) else film.error
            raise _not_replayable(record, self._folder, fault, bool(deal.setup.unplayed))
        return replay

    def checked_name(self, given: str) -> str:
        """A number, or a record's name or path."""
        if self._settings.run:
            if not NUMBER.fullmatch(given):
                raise UsageError(
                    f"'{given}' is not the number of a report's game.", "--replay", "Leave out --run."
                )
            Deal(replace(self._settings, people=0), "", run=self._settings.run)  # an unknown code raises
        return given if NUMBER.fullmatch(given) else self._record(Path(given).name.removesuffix(".json")).name

    def _record(self, name: str) -> TableRecord:
        paths = {path.stem for path in self._folder.glob("[!.]*.json")}
        if name not in paths:
            remedy = "Give the number of a playtest's game, or the name of a file in the playtests folder."
            raise DesignError(f"There is no game '{name[:60]}'.", "--replay", remedy)
        record = load_record(record_path(self._folder, name))
        if not record.ending:
            raise DesignError("That game is not finished, so its cards stay hidden.", "--replay")
        return record


def _moments(deal: Deal, seed: int, answers: list[int]) -> list[replay_worker.Outlook]:
    return run_in_worker(replay_worker.win_chances, deal.wording, deal.best_known_policy(), seed, answers)


def turning_points(deal: Deal, record: TableRecord, seat: int) -> list[dict[str, Any]] | None:
    """The seat's moves after which its chance had changed most by its next one, in their order."""
    moments = _moments(deal, record.seed, [answer.index for answer in record.answers])
    if len(moments) != len(record.answers) + 1:  # the rules have changed
        return None
    own = [
        at for at, each in enumerate(record.answers) if each.seat == seat and each.by in ("person", "advised")
    ]
    moves: list[dict[str, Any]] = [
        {
            "move": at,
            "turn": moments[at].turn,
            "question": deal.wording.word(record.answers[at].question),
            "picked": moments[at].picked,
            "before": round(moments[at].chances[seat - 1], 2),
            "after": round(moments[following].chances[seat - 1], 2),
        }
        for at, following in zip(own, [*own[1:], -1], strict=False)
    ]
    moves = [move for move in moves if abs(move["after"] - move["before"]) > LEAST_TURN]
    moves.sort(key=lambda move: -abs(move["after"] - move["before"]))
    return sorted(moves[:TURNING_POINTS], key=lambda move: move["move"])


def _filmed(deal: Deal, seats: list[Sitter], seed: int, answers: list[Answer]) -> Replay:
    film = run_in_worker(replay_worker.make_film, deal.wording, seed, answers)
    return Replay(deal, seats, seed, [answer.index for answer in answers], film)


def _result(ending: Ending | None) -> object:
    return ending and (ending.winners, ending.scores, ending.turns)


def _not_replayable(
    record: TableRecord, folder: Path, fault: DesignError | None, has_unplayed: bool = False
) -> DesignError:
    """No step is shown, since the game may have gone another way long before that came to light."""
    names = [seat["name"] for seat in seat_states(record.seats)]
    why = f"It now stops with an error. {fault}" if fault else "The same moves now make a different game."
    lines = ["This game cannot be replayed: its rules or its kit have changed since it was played.", why, ""]
    if ending := record.ending:
        winners = " and ".join(names[seat - 1] for seat in ending.winners) or "nobody"
        lines.append(f"It was won by {winners} on turn {ending.turns} ({ending.reason}).")
    for each in record.feedback:
        name = names[each.seat - 1]
        lines += [f"{name}: {each.change}"] if each.change else []
        lines += [f"{name}, on {card}: {text}" for card, text in each.cards.items()]
    remedy = "Its result, figures and comments still count in the playtest report."
    if has_unplayed:
        remedy += (
            "\nThe kit does not play some of its text, which `designkit check` lists."
            " Say what that text means under [phrases] in game.toml."
        )
    return DesignError("\n".join(lines), place(record_path(folder, record.name)), remedy)
