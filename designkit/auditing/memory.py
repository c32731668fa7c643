"""What one audit leaves for the next: the texts that the rules were written for, and accepted problems."""

import ast
import hashlib
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from designkit.auditing.acceptances import Acceptance, read_acceptances, write_acceptances
from designkit.auditing.claims import claims
from designkit.auditing.printed import PrintedCard
from designkit.auditing.problems import RulesProblem
from designkit.errors import DesignError
from designkit.kits.phrases.words import stems, words
from designkit.project import Project
from designkit.project.files import cache_folder
from designkit.project.storage.records import read_record, write_record
from designkit.simulation.setup import GameSetup

VERSION = 1


class Memory:
    """The texts lie in the cache: without it, today's count as those that the rules were written for."""

    def __init__(self, project: Project, setup: GameSetup, printed: Sequence[PrintedCard]) -> None:
        self._project, self._printed = project, printed
        self._path: Path = cache_folder() / "audits" / f"{_digest(project.folder.resolve())}.json"
        # Unlike a dump of the tree, this seldom differs between releases of Python.
        trees = [ast.unparse(ast.parse(script.text)) for script in setup.rules.values()]
        self._rules = _digest([trees, setup.data.digest, [mode.options for mode in project.modes]])
        self._code = _digest([trees, setup.data.digest])
        self._keys = [
            f"{d.list_id}/{d.name}/{_cells(card)}" for d, card in zip(setup.designs, printed, strict=True)
        ]
        rows = Counter(key for key, card in zip(self._keys, printed, strict=True) if card.count)
        words_used = {word for script in setup.rules.values() for word in script.words}
        self._watched = [
            card.count and rows[key] == 1 and not card.is_read and not card.text_columns & words_used
            for key, card in zip(self._keys, printed, strict=True)
        ]
        self._texts = _recall(self._path, self._rules)
        self._accepted = read_acceptances(project)

    def stale(self, bears_out: Callable[[int], bool]) -> Iterator[RulesProblem]:
        """Not where only numbers have changed, and the card does just those."""
        for design, (key, card) in enumerate(zip(self._keys, self._printed, strict=True)):
            before = self._texts.get(key)
            if not self._watched[design] or not isinstance(before, str) or _said(before) == _said(card.text):
                continue
            if _only_amounts_differ(before, card.text) and bears_out(design):
                continue
            now, then = (f"“{text}”" if text else "nothing" for text in (card.text, before))
            text = f"{card.name} now says {now}. It said {then} when the rules were last changed."
            remedy = "Have the rules brought up to date. If it means the same, run the audit with --accept."
            yield RulesProblem("stale", card.name, text, remedy, (design,))

    def keep(self, stale: Sequence[RulesProblem]) -> None:
        """Today's texts, but for those that are stale."""
        behind = {design for problem in stale for design in problem.designs}
        texts = {
            key: self._texts[key] if design in behind else card.text
            for design, (key, card) in enumerate(zip(self._keys, self._printed, strict=True))
            if card.count
        }
        if texts != self._texts:
            with suppress(DesignError, OSError):  # a cache that cannot be written is no reason to stop
                write_record(self._path, VERSION, {"rules": self._rules, "texts": texts})

    def accept(self, problems: Sequence[RulesProblem]) -> None:
        for problem in problems:
            names = [self._printed[at].name for at in problem.designs]
            self._accepted.append(Acceptance(names, self._marks(problem)))
        write_acceptances(self._project, self._accepted)

    def is_accepted(self, problem: RulesProblem) -> bool:
        marks = {mark for each in self._accepted for mark in each.marks}
        return bool(problem.accept_as) and marks.issuperset(self._marks(problem))

    def _marks(self, problem: RulesProblem) -> list[str]:
        """One for each of its cards. Its own words vary with the games that were watched."""
        cards = ((self._keys[at], self._printed[at].text) for at in problem.designs)
        return [_digest([self._code, problem.kind, card]) for card in cards]


def _recall(path: Path, rules: str) -> dict[str, object]:
    """Nothing, if it was kept for other rules."""
    record = None
    with suppress(DesignError):
        record = read_record(path, VERSION)
    found = record.get("texts") if record and record.get("rules") == rules else None
    return found if isinstance(found, dict) else {}


def _digest(thing: object) -> str:
    return hashlib.sha256(repr(thing).encode(errors="replace")).hexdigest()[:24]


def _cells(card: PrintedCard) -> str:
    """Text that changes with the cells that the rules read is not stale."""
    marks = {column: cell for column, cell in card.marks.items() if column not in card.text_columns}
    return _digest([sorted(card.numbers.items()), sorted(marks.items())])


def _said(text: str) -> list[str]:
    return [word for word in stems(words(text)) if word not in ".,;:!"]


def _only_amounts_differ(before: str, after: str) -> bool:
    def amounts(text: str) -> list[float | None]:
        return [claim.amount for claim in claims(text)]

    pairs = list(zip(_said(before), _said(after), strict=False))
    changed = [pair for pair in pairs if pair[0] != pair[1]]
    is_numbers = all(re.fullmatch(r"\d+|a", word) for pair in changed for word in pair)
    return len(_said(before)) == len(_said(after)) and is_numbers and amounts(before) != amounts(after)
