"""How often the options that are not cards are picked."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from designkit.engine import Card, Match
from designkit.simulation.measuring.listener import Choice, MoveListener
from designkit.simulation.option_names import NOTHING, designs_by_name, option_names
from designkit.simulation.strategies import question_name

MOST_OPTIONS = 200  # in a decision that is counted
MOST_QUESTIONS = 30  # that are reported; the rules may put a name into each
MOST_NAMES = 24  # for each question


class OptionRate(NamedTuple):
    question: str
    option: str
    rate: float
    offers: int


@dataclass
class Choices(MoveListener):
    """Only decisions with a real choice count."""

    asked: Counter[str] = field(default_factory=Counter)
    offered: Counter[tuple[str, str]] = field(default_factory=Counter)  # by question and option
    picked: Counter[tuple[str, str]] = field(default_factory=Counter)
    contested: Counter[str] = field(default_factory=Counter)  # with two options besides doing nothing

    def __post_init__(self) -> None:
        self._card_names: dict[str, int] = {}

    def choice_made(self, match: Match, choice: Choice) -> None:
        player, text, options, answer = choice
        if len(options) < 2:
            return
        self.asked[question := question_name(text)] += 1
        if len(options) > MOST_OPTIONS or all(option.__class__ is Card for option in options):
            return
        cards = self._card_names = self._card_names or designs_by_name(match.spec)
        names = option_names(player, options)
        self.contested[question] += len(names) - names.count(NOTHING) > 1
        for name in dict.fromkeys(names):
            if name and name not in cards:
                self.offered[question, name] += 1
                self.picked[question, name] += name == names[answer]

    def questions(self) -> list[str]:
        """The commonest first."""
        return sorted(self.asked, key=lambda question: (-self.asked[question], question))[:MOST_QUESTIONS]

    def rates(self) -> list[OptionRate]:
        """The share of its offers in which each option was picked, by question."""
        rates: dict[str, list[OptionRate]] = {question: [] for question in self.questions()}
        for key in sorted(self.offered, key=lambda key: (-self.picked[key], key)):
            if key[0] in rates:
                rates[key[0]].append(
                    OptionRate(*key, self.picked[key] / self.offered[key], self.offered[key])
                )
        return [rate for own in rates.values() for rate in own[:MOST_NAMES]]
