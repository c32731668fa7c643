"""Games that release 2 stored, brought up to the questions that the kits now ask."""

import re
from contextlib import closing, suppress
from dataclasses import replace

from designkit.engine import ResumableGame
from designkit.simulation.pool import run_in_worker
from designkit.simulation.runner import FAULTS, enter
from designkit.simulation.setup import GameSetup
from designkit.simulation.table_records import Answer, TableRecord

# The first option of each is what the deck-builder of release 2 did without asking.
NEW_QUESTIONS = re.compile(r"Play a treasure|Reveal .* against")


def migrate(record: TableRecord, kit: str | None, setup: GameSetup) -> None:
    """Doing it twice changes nothing. Release 2's records do not name their kit."""
    if kit == "deck-builder" and "kit" not in record.cards:
        record.answers[:] = run_in_worker(
            _all_answers, setup, record.seed, record.answers, bool(record.ending)
        )


def _all_answers(setup: GameSetup, seed: int, stored: list[Answer], has_ended: bool) -> list[Answer]:
    """The stored ones as they are, if they do not fit."""
    left, answers = stored[::-1], list[Answer]()
    with enter(setup) as runner, suppress(*FAULTS), closing(ResumableGame(runner.spec, seed)) as game:
        game.start()
        while game.waiting and (left or has_ended):
            seat, question = next(iter(game.waiting.items()))
            if NEW_QUESTIONS.fullmatch(question.text) and not (left and left[-1].question == question.text):
                made = Answer(seat, 0, question.text, len(answers), "rules")
            else:
                added = len(answers) + len(left) - len(stored)
                made = replace(left[-1], asked_at=left.pop().asked_at + added)
            answers.append(made)
            game.answer(made.seat, made.index)
    return stored if left else answers
