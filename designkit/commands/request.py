"""What every command that plays starts from: the game with its what-ifs, and the flags that repeat a run."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, fields
from pathlib import Path

from designkit.analysis.playtesting import Plan
from designkit.errors import UsageError
from designkit.project import Change, Project, apply_changes, load, parse_count, parse_range, parse_set
from designkit.simulation.rules.errors import RulesError

Several = str | Sequence[str] | None


@dataclass(frozen=True)
class Request:
    game: str | Path
    plan: Plan = field(default_factory=Plan)
    changes: Sequence[Change] = ()

    def project(self) -> Project:
        return apply_changes(load(self.game), self.changes, self.plan.mode)

    def replay_command(self, number: int | str, flags: Sequence[str] = ()) -> str:
        named = {
            f"--{flag.name.replace('_', '-')}": str(value)
            for flag in fields(self.plan)
            if (value := getattr(self.plan, flag.name)) != flag.default
            and flag.name not in ("games", "skill")
        }
        pairs = list(zip(flags[::2], flags[1::2], strict=True))
        game = dict(pairs).get("GAME", str(self.game))
        kept = [pair for pair in named.items() if pair[0] not in dict(pairs)]
        kept += [*map(flag_of, self.changes), *(pair for pair in pairs if pair[0] != "GAME")]
        return " ".join(
            map(_quoted, ["designkit", "replay", game, str(number), *(w for p in kept for w in p)])
        )

    @contextmanager
    def offering_replay(self) -> Iterator[None]:
        """Add the command that shows the failing game to an error in the rules."""
        try:
            yield
        except RulesError as error:
            if error.purpose == "trial":
                offer = "It came up when chance took some of the cards. Look for it with --bots random."
            else:
                offer = f"To see the whole game: {self.replay_command(error.game, error.flags)}"
            if error.game:
                error.remedy = f"{error.remedy}\n{offer}".strip()
            raise


def listed(texts: Several) -> list[str]:
    return [texts] if isinstance(texts, str) else list(texts or ())


def parse_changes(counts: Several, settings: Several) -> list[Change]:
    return [*map(parse_count, listed(counts)), *map(parse_set, listed(settings))]


def flag_of(change: Change) -> tuple[str, str]:
    return "--count" if change.kind == "count" else "--set", change.label


def player_counts(players: int | str | None) -> list[int | None]:
    """`4`, or `2..6`."""
    if not isinstance(players, str):
        return [players]
    if not re.fullmatch(r"\s*\d{1,4}\s*(\.\.\s*\d{1,4}\s*)?", players):
        raise UsageError(f"'{players}' is not a number of players.", "--players", "Write it like 4 or 2..6")
    span = parse_range(players)
    return list(range(int(span.low or 0), int(span.high or 0) + 1))


def _quoted(word: str) -> str:
    """Double quotes work in the shells of Windows too."""
    return word if re.fullmatch(r"[\w./,:=@+-]+", word) else '"' + word.replace('"', '\\"') + '"'
