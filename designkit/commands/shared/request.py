"""What every command that plays starts from: the game, its changes, and the flags that repeat a run."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any

from designkit.analysis.experiment import Experiment, Plan, prepare, silent
from designkit.analysis.summary import Playtest
from designkit.errors import DesignError
from designkit.options import DEFAULT_GAMES, Progress, as_list, flag_name, reading_options
from designkit.project import (
    Change,
    Project,
    Reading,
    apply_changes,
    load,
    parse_count,
    parse_set,
    patch_changes,
    pick_mode,
)
from designkit.shell import command_line
from designkit.simulation.kept_runs import KeptRun, kept_run
from designkit.simulation.pool import Pool
from designkit.simulation.restating import with_text_changes
from designkit.simulation.rules.errors import RulesError
from designkit.simulation.setup import Lineup, parse_bots

# These make no difference to one game, or are flags with no value.
_NOT_REPLAYED = ("games", "exact", "skill", "refresh", "fresh")


@dataclass(frozen=True)
class Request:
    game: str | Path
    reading: Reading
    plan: Plan
    changes: Sequence[Change]
    patches: Sequence[str] = ()
    given: Sequence[Change] = ()  # part of the unchanged game, in a comparison

    @classmethod
    def of(cls, game: str | Path, options: Mapping[str, Any], **own_flags: object) -> "Request":
        flags = {**options, **own_flags}
        exact = flags.get("games") is not None
        flags |= {"exact": exact, "games": flags["games"] if exact else DEFAULT_GAMES}
        plan = Plan(**{field.name: flags[field.name] for field in fields(Plan) if field.name in flags})
        changes = [*map(parse_count, as_list(flags.get("count"))), *map(parse_set, as_list(flags.get("set")))]
        given = list(map(_parse_given, as_list(flags.get("given"))))
        return cls(game, Reading(**reading_options(flags)), plan, changes, as_list(flags.get("patch")), given)

    def about(self, other_game: str | None) -> "Request":
        """Another game of a comparison is played by the same plan, but with none of this one's changes."""
        return Request(other_game, self.reading, self.plan, ()) if other_game else self

    def unchanged(self) -> Project:
        return self._changed(load(self.game, self.reading), self.given)

    def all_changes(self, project: Project) -> list[Change]:
        """Those of the patches, and then those of the flags."""
        patched = [change for name in self.patches for change in patch_changes(project, name, self.plan.mode)]
        return [*patched, *self.changes]

    def project(self) -> Project:
        project = self.unchanged()
        return self._changed(project, self.all_changes(project))

    def _changed(self, project: Project, changes: Sequence[Change]) -> Project:
        return apply_changes(project, with_text_changes(project, changes, self.plan.mode), self.plan.mode)

    def experiment(self, pool: Pool, progress: Progress | None, run: str | None = None) -> Experiment:
        """With `run`, the game and the learner are those of a report, whatever has been edited since."""
        plan = self.plan
        if run and (kept := kept_run(run)):
            mode, bots = pick_mode(kept.project, plan.mode), parse_bots(plan.bots, kept.setup)
            experiment = Experiment(kept.project, mode, kept.setup, bots, plan, pool, progress or silent)
            if kept.policy:
                experiment.adopt(kept.policy)
            return experiment
        unchanged = None if plan.train_seed is None else self.unchanged()
        experiment = prepare(self.project(), plan, pool, progress, unchanged)
        policy = experiment.policy() if run and Lineup(experiment.bots).learns else None
        if run and KeptRun(experiment.project, experiment.setup, policy).name != run:
            cause = f"This computer does not have the cards and bots of the report {run}."
            raise DesignError(cause, "--run", "Leave it out, to play the game as it is now.")
        return experiment

    def replay_command(self, number: int | str, flags: Sequence[str] = ()) -> str:
        """`flags` holds pairs of a flag and its value, which override the request's own."""
        changes = [("--given", change.label) for change in self.given]
        changes += [*(("--patch", name) for name in self.patches), *map(flag_of, self.changes)]
        return self._command("replay", [str(number)], changes, flags)

    def with_commands(self, playtest: Playtest, flags: Sequence[str] = ()) -> Playtest:
        """Give each finding the commands that replay its game and test its changes."""
        findings, run = [], ("--run", KeptRun(playtest.project, playtest.setup, playtest.policy).keep())
        made = [*self.given, *(self.all_changes(self.unchanged()) if self.patches else self.changes)]
        given = [("--given", change.label) for change in made]
        for finding in playtest.findings:
            bots = ("--bots", finding.bots) if finding.bots else ()
            turn = ("--turn", str(finding.turn)) if finding.turn else ()
            replay = (
                self.replay_command(finding.games[0], (*turn, *flags, *bots, *run)) if finding.games else ""
            )
            # Cards are tested among the bots that measured them, and strategies among the usual ones.
            same = () if finding.kind == "strategy" else bots
            tried = [*given, *map(flag_of, finding.changes)]
            testable = finding.changes and finding.advice and not flags
            compare = self._command("compare", [], tried, same) if testable else ""
            tool = finding.tool and command_line(finding.tool, *[str(self.game)] * (finding.tool != "kits"))
            if finding.tool == "tune":  # on the game that was played
                mode = ("--mode", finding.mode) if finding.mode else ()
                tool = self._command("tune", [], [*map(flag_of, made)], mode)
            findings.append(replace(finding, replay=replay, compare=compare, next_command=tool))
        return replace(playtest, findings=findings, replay=self.replay_command("K", (*flags, *run)))

    def _command(
        self, name: str, arguments: list[str], changes: list[tuple[str, str]], flags: Sequence[str]
    ) -> str:
        pairs = list(zip(flags[::2], flags[1::2], strict=True))
        kept = [pair for pair in (*_flags(self.plan), *_flags(self.reading)) if pair[0] not in dict(pairs)]
        words = (word for pair in (*kept, *changes, *pairs) for word in pair)
        return command_line(name, str(self.game), *arguments, *["--fresh"] * self.plan.fresh, *words)

    @contextmanager
    def offering_replay(self) -> Iterator[None]:
        """Add the command that shows the failing game to an error in the rules."""
        try:
            yield
        except RulesError as error:
            if error.purpose == "trial":
                offer = "It came up when chance took some of the cards. Look for it with --bots random."
            else:
                replay = self.about(error.other_game).replay_command(error.game, error.flags)
                offer = f"To see the whole game: {replay}"
            if error.game:
                error.remedy = f"{error.remedy}\n{offer}".strip()
            raise


def _parse_given(text: str) -> Change:
    """As `--count` reads it if it ends like a count, and else as `--set` does."""
    return parse_count(text) if re.search(r": *[+-]?\d+ *$", text) else parse_set(text)


def flag_of(change: Change) -> tuple[str, str]:
    return "--count" if change.kind == "count" else "--set", change.label


def _flags(settings: Plan | Reading) -> Iterator[tuple[str, str]]:
    """The fields that differ from their defaults, each as a flag and its value."""
    for field in fields(settings):
        value = getattr(settings, field.name)
        if value != field.default and field.name not in _NOT_REPLAYED:
            for each in value if isinstance(value, list | tuple) else [value]:
                yield flag_name(field.name), str(each)
