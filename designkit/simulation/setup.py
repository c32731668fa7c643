"""All that is needed to play a game somewhere else, and the bots that play it."""

import hashlib
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from designkit.bots.registry import BOTS
from designkit.engine import CardDesign
from designkit.errors import DesignError, UsageError, place, suggest
from designkit.project import Design, Mode, Project
from designkit.project.columns import unplayed_names
from designkit.simulation.rules.cells import SourceRow, rules_value, source_rows
from designkit.simulation.rules.data_files import DataFiles, find_data
from designkit.simulation.rules.loading import Rules, read_rules
from designkit.simulation.strategies import OF_COLUMNS, Strategy

if TYPE_CHECKING:
    from designkit.bots.policy import Policy

# Games are played for different purposes, and each has seeds of its own.
PURPOSES = ("playtest", "training", "trial")


@dataclass(frozen=True)
class GameSetup:
    rules: Rules
    rules_class: str | None
    designs: tuple[CardDesign, ...]
    options: Mapping[str, Any]
    players: int
    turn_limit: int
    data: DataFiles
    key: str  # a digest of all the above: the identity of this game, for caches
    rows: tuple[SourceRow, ...]  # by design
    unplayed: Mapping[int, Sequence[str]] = field(default_factory=dict)  # sentences, by design
    unread: Sequence[str] = ()  # columns of numbers that the game's kit makes nothing of
    unplayed_columns: Sequence[str] = ()  # counts, art and the like, which bots do not read


@dataclass(frozen=True)
class Lineup:
    bots: tuple[str, ...]  # by seat, in game 1
    policy: "Policy | None" = None  # there if any of them learns

    @property
    def learns(self) -> bool:
        kinds = ["learner" if Strategy.parse(bot) else bot.partition(":")[0] for bot in self.bots]
        return any(kind in BOTS and BOTS[kind].learns for kind in kinds)

    def games_within(self, decisions: int, fewest: int, most: int) -> int:
        """How many games have about so many decisions of the usual cost, as far as the learner has seen."""
        if self.policy is None:
            return most
        per_game = self.policy.record.game_cost or self.policy.traits.decisions
        return max(fewest, min(most, int(decisions / max(per_game, 1) / self.policy.traits.weight)))

    def seated(self, game: int) -> tuple[str, ...]:
        """Each game moves every bot one seat on."""
        moved = (game - 1) % len(self.bots)
        return self.bots[-moved:] + self.bots[:-moved] if moved else self.bots


def make_setup(project: Project, mode: Mode, players: int, is_stored: bool = False) -> GameSetup:
    # Reading card text loads fonts and pictures, which workers can do without.
    from designkit.kits.options import check_kit
    from designkit.simulation.rules.card_text import read_card_text

    rules = read_rules(project)
    played = read_card_text(project, mode, rules)
    if played and project.kit:
        check_kit(project, mode, players, played, is_stored)
    texts_read = played.designs if played else ()
    values = [*map(_values, project.designs)]
    for own, each in zip(values, texts_read, strict=False):
        own.update(each.values)
    playable = {index: each.text for index, each in enumerate(texts_read)}
    designs = tuple(
        CardDesign(
            index,
            design.name or design.label,
            design.list_id,
            design.count,
            values[index],
            design.kind,
            playable.get(index),
        )
        for index, design in enumerate(project.designs)
    )
    if not any(design.count for design in designs):
        raise DesignError("Every count is 0: there are no cards.", place(project.lists[0].path), "Raise one.")
    options = mode.options_for(players)
    texts = {name: script.text for name, script in rules.items()}
    data = find_data(project, rules)
    ignored = unplayed_names(project.lists)
    content = repr((texts, mode.rules, designs, options, players, project.turn_limit, data.digest, ignored))
    key = hashlib.sha256(content.encode(errors="replace")).hexdigest()
    rows, unread = source_rows(project), played.unread if played else ()
    unplayed = {i: each.unplayed for i, each in enumerate(texts_read) if each.unplayed and each.design.count}
    return GameSetup(
        rules,
        mode.rules,
        designs,
        options,
        players,
        project.turn_limit,
        data,
        key,
        rows,
        unplayed,
        unread,
        ignored,
    )


def _values(design: Design) -> dict[str, Any]:
    return {column: rules_value(value) for column, value in design.values.items()}


def parse_bots(text: str, setup: GameSetup) -> tuple[str, ...]:
    """`learner,random` as one bot for each seat: the last fills the seats that are left.

    In a solo game the first plays, and a playtest sets the others beside it.
    """
    bots = [bot.strip() for bot in text.split(",")]
    known = [*BOTS, *(name for script in setup.rules.values() for name in script.bots)]
    examples = {name: f"{name}:{bot.example_amount}" for name, bot in BOTS.items() if bot.example_amount}
    for bot in bots:
        if strategy := Strategy.parse(bot):
            _check_strategy(strategy, setup)
        elif bot not in known and re.sub(r":[1-9]\d{0,5}$", "", bot) not in examples:
            raise UsageError(
                f"There is no bot '{bot}'.", "--bots", suggest(bot, [*known, *examples.values()])
            )
    if setup.players == 1:
        return (bots[0],)
    if len(bots) > setup.players:
        cause = f"{len(bots)} bots cannot sit at a table of {setup.players}."
        raise UsageError(cause, "--bots", "Name fewer, or raise --players.")
    return (*bots, *bots[-1:] * (setup.players - len(bots)))


def _check_strategy(strategy: Strategy, setup: GameSetup) -> None:
    """Which options there are shows only in play, but a column can be checked at once."""
    columns = list(dict.fromkeys(column for design in setup.designs for column in design.values))
    if strategy.rule in OF_COLUMNS and strategy.subject not in columns:
        cause = f"There is no column '{strategy.subject}', for the bot '{strategy.bot}'."
        raise UsageError(cause, "--bots", suggest(strategy.subject, columns))


def game_seed(seed: int, purpose: str, game: int) -> int:
    run = 2 * abs(seed) + (seed < 0)
    return (run * len(PURPOSES) + PURPOSES.index(purpose)) << 36 | game
