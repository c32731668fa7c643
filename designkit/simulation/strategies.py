"""Simple strategies: the learner, with one rule laid over it. Each is a bot, such as `always:Pray`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from designkit.engine import Card, Chooser, GameSpec, Match, Pile, Player, design_of, match_of
from designkit.engine.observation import knows
from designkit.simulation.option_names import option_names

OF_OPTIONS = ("always", "never")
OF_COLUMNS = ("highest", "lowest")
GUESS = "guess"  # answers at random
CARELESS_SHARE = 0.2  # of the answers that `guess:sometimes` gives at random
LONGEST_TURN = 200  # decisions, after which a rule gives way, since it may be why the turn goes on
_NAME = re.compile(r"(always|never|highest|lowest|guess):(.+?)(?:@(.+))?", re.DOTALL)


@lru_cache(maxsize=4096)
def question_name(question: str) -> str:
    """Questions that differ only in a number are one. Commas would divide a list of bots."""
    return " ".join(re.sub(r"\d+", "N", question).replace(",", " ").split())


@dataclass(frozen=True)
class Strategy:
    rule: str
    subject: str  # an option or a card; a column; or for a guess, "always" or "sometimes"
    question: str | None = None  # as `question_name` gives it; None for all

    @staticmethod
    def parse(bot: str) -> "Strategy | None":
        found = _NAME.fullmatch(bot)
        return Strategy(found[1], found[2].strip(), found[3] and question_name(found[3])) if found else None

    @property
    def bot(self) -> str:
        return f"{self.rule}:{self.subject}" + (f"@{self.question}" if self.question else "")

    def applies(self, question: str) -> bool:
        return self.question is None or self.question == question_name(question)

    def allowed(self, player: Player, options: list[Any], names: Sequence[str] | None = None) -> list[int]:
        """The options that the rule leaves. None are listed where it has nothing to say."""
        if self.rule == GUESS:
            draw = match_of(player).bot_random
            guesses = self.subject == "always" or draw() < CARELESS_SHARE
            return [int(draw() * len(options))] if guesses else []
        if self.rule in OF_COLUMNS:
            totals = {
                at: total for at, option in enumerate(options) if (total := self._total(player, option))
            }
            best = (max if self.rule == "highest" else min)(map(sum, totals.values()), default=0)
            kept = [at for at, total in totals.items() if sum(total) == best]
        else:
            pairs = enumerate(zip(options, names or option_names(player, options), strict=True))
            wanted = self.rule == "always"
            kept = [at for at, (option, name) in pairs if self._matches(player, option, name) == wanted]
        return kept if len(kept) < len(options) else []

    def __call__(self, bot: Chooser) -> Chooser:
        """The bot, choosing among the options that the rule leaves."""
        turns: dict[GameSpec, tuple[Match, int, int]] = {}  # each game's turn, and the decisions before it

        def choose(player: Player, question: str, options: list[Any], about: Any) -> int:
            if len(options) > 1 and self.applies(question) and (kept := self.allowed(player, options)):
                match = match_of(player)
                if turns.get(match.spec, ())[:2] != (match, match.turns):
                    turns[match.spec] = match, match.turns, len(match.answers)
                if len(match.answers) - turns[match.spec][2] < LONGEST_TURN:
                    return kept[bot(player, question, [options[at] for at in kept], about)]
            return bot(player, question, options, about)

        return choose

    def _matches(self, player: Player, option: Any, name: str) -> bool:
        if isinstance(option, Card):  # as below, but quicker
            return plain_name(option.name) == self.subject and knows(player, option)
        return name == self.subject or self.subject in [plain_name(c.name) for c in _cards(player, option)]

    def _total(self, player: Player, option: Any) -> list[float]:
        cells = (design_of(card).values.get(self.subject) for card in _cards(player, option))
        return [cell for cell in cells if isinstance(cell, int | float)]


@lru_cache(maxsize=4096)
def plain_name(name: str) -> str:
    """A card's name as a strategy has it."""
    return " ".join(name.replace(",", " ").split())


def _cards(player: Player, option: Any) -> list[Card]:
    """The cards in an option that the player knows."""
    if isinstance(option, Card):
        return [option] if knows(player, option) else []
    if isinstance(option, Pile):
        return _cards(player, option[-1]) if option else []
    if isinstance(option, tuple | list):
        return [card for part in option if not isinstance(part, Pile) for card in _cards(player, part)]
    return []
