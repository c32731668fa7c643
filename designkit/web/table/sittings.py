"""Finding the game that was left unfinished, and starting the record of a new one."""

import secrets
import time
from contextlib import ExitStack, suppress
from copy import deepcopy
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from designkit.errors import DesignError, UsageError, place
from designkit.project import cache_folder, pick_mode, safe_name
from designkit.simulation.setup import game_seed
from designkit.simulation.table_records import (
    BY_PEOPLE,
    Sitter,
    TableRecord,
    load_records,
    record_path,
    records_folder,
)
from designkit.web.table.deal import Deal, TableSettings, player_count

SAME_EVENING = 3600  # seconds after a game's end for which its table is opened again


@dataclass(frozen=True)
class Sitting:
    folder: Path
    flags: dict[str, Any]
    table: str
    notes: list[str]
    resumed: TableRecord | None = None  # in play, or just finished
    unused: TableRecord | None = None  # one that nobody came to, whose file can serve again


def sit_down(settings: TableSettings, stack: ExitStack) -> Sitting:
    """The latest table with these flags, unless another process serves it. The stack holds its lock."""
    request = settings.request
    project = request.project()
    if not project.has_rules:
        raise DesignError(
            f"{project.title} has no rules.py and no kit, so this table cannot play it.",
            place(project.lists[0].path if project.bare else project.folder),
            "To move its cards by hand in a browser, use `designkit export GAME --to vtt`. "
            "For ready-made rules, see `designkit kits`.",
        )
    folder, (records, notes) = records_folder(project), load_records(project)
    asked = {"mode": request.plan.mode, "players": request.plan.players}
    flags: dict[str, Any] = {
        **asked,
        "defaults": [key for key, value in asked.items() if value is None],
        "people": settings.people,
        "seed": settings.seed,
        "version": project.version or None,
        "changes": [change.label for change in request.changes],
    }
    with suppress(DesignError):  # a game in play may have a mode or a size that the files no longer allow
        flags["mode"] = pick_mode(project, request.plan.mode).name
        flags["players"] = player_count(project, request.plan.mode, request.plan.players, settings.people)
    if settings.people > (flags["players"] or settings.people):
        cause = f"{settings.people} people cannot sit at a table of {flags['players']}."
        raise UsageError(cause, "--people", "Give fewer, or raise --players.")
    last = None if settings.replays_only else _latest([each for each in records if _is_meant(each, flags)])
    is_recent = last and (not last.ending or time.time() - _written(folder, last) < SAME_EVENING)
    if last and is_recent and _hold(last.table, stack):
        resumed, unused = (last, None) if _is_attended(last) else (None, last)
        return Sitting(folder, flags, last.table, notes, resumed, unused)
    _hold(table := secrets.token_hex(8), stack)
    return Sitting(folder, flags, table, notes)


def _is_meant(record: TableRecord, flags: dict[str, Any]) -> bool:
    """Whether the same command started it. What a flag was left at may have been edited since."""
    left = set(flags["defaults"]) & set(record.flags.get("defaults", [] if record.ending else ["players"]))
    return all(record.flags.get(key) == flags[key] for key in flags.keys() - left - {"defaults"})


def _latest(records: list[TableRecord]) -> TableRecord | None:
    """A second table at which nobody has moved does not take the place of a game in play."""
    played = next((record for record in reversed(records) if _is_used(record)), None)
    if played and not played.ending:
        records = [record for record in records if record.table == played.table]
    return records[-1] if records else None


def _is_attended(record: TableRecord) -> bool:
    return _is_used(record) or any(sitter.joined for sitter in record.seats)


def _written(folder: Path, record: TableRecord) -> float:
    with suppress(OSError):
        return record_path(folder, record.name).stat().st_mtime
    return 0


def _hold(table: str, stack: ExitStack) -> bool:
    try:
        lock = FileLock(
            cache_folder() / "locks" / f"table-{safe_name(table)}.lock", timeout=0, thread_local=False
        )
        stack.enter_context(lock)
    except Timeout:
        return False
    except (OSError, NotImplementedError):  # the folder is read-only, or its disk has no locks
        pass
    return True


def _is_used(record: TableRecord) -> bool:
    return bool(record.ending) or any(each.by in BY_PEOPLE for each in (*record.answers, *record.held))


def _new_name() -> str:
    return f"{time.strftime('%Y-%m-%d-%H%M%S')}-{secrets.token_hex(2)}"


def branch(finished: TableRecord) -> TableRecord:
    """A copy in which to take moves back, so that the result and the comments stay."""
    copy = deepcopy(finished)
    return replace(copy, name=_new_name(), dealt=round(time.time(), 3), feedback=[], branch_of=finished.name)


def new_record(
    settings: TableSettings,
    deal: Deal,
    table: str,
    flags: dict[str, Any],
    unused: TableRecord | None,
    number: int = 1,
) -> TableRecord:
    seed = secrets.randbits(62) if settings.seed is None else game_seed(settings.seed, "playtest", number)
    return TableRecord(
        name=unused.name if unused else _new_name(),
        table=table,
        dealt=round(time.time(), 3),
        flags=flags | {"mode": deal.mode.name, "players": deal.players},
        mode=deal.mode.name,
        players=deal.players,
        setup_key=deal.setup.key,
        seed=seed,
        number=number,
        seats=[Sitter(has_link=seat < settings.people) for seat in range(deal.players)],
        cards=deal.snapshot,
        taken_back=unused.taken_back + 1 if unused else 0,
    )


def next_record(settings: TableSettings, deal: Deal, last: TableRecord, flags: dict[str, Any]) -> TableRecord:
    """A rematch: the same people, in the same seats."""
    record = new_record(settings, deal, last.table, flags, None if _is_used(last) else last, last.number + 1)
    record.seats[: settings.people] = [replace(sitter) for sitter in last.seats[: settings.people]]
    return record


def seat_bots(record: TableRecord, deal: Deal) -> None:
    """The bots that --bots names take the free seats in order."""
    free = [sitter for sitter in record.seats if not sitter.has_link]
    for sitter, bot in zip(free, deal.bots, strict=False):
        sitter.bot = bot
    for sitter in record.seats:
        if sitter.has_link and sitter.bot:
            sitter.bot = deal.bots[-1]
