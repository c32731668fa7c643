"""The lists, options and rules as they were at the deal, so that a game outlasts an edit and a restart."""

import hashlib
import json
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from designkit.errors import DesignError
from designkit.project import (
    CardList,
    Design,
    Mode,
    Project,
    by_players,
    cache_folder,
    pick_mode,
    write_cache,
)
from designkit.project.model import column_names
from designkit.simulation.rules.loading import read_rules

RULES_KEPT = "table/rules"


def _lists(project: Project) -> list[dict[str, Any]]:
    """Each row is one line of JSON, which keeps the record short and quick to write."""
    return [
        {
            "id": cards.id,
            "kind": cards.kind,
            "headers": list(cards.headers),
            "name_column": cards.name_column,
            "count_column": cards.count_column,
            "rows": [_row(design, cards) for design in cards.designs],
        }
        for cards in project.lists
    ]


def _as_json(value: Any) -> Any:
    return json.loads(json.dumps(value, default=str))


def take_snapshot(project: Project, mode: Mode, players: int) -> dict[str, Any]:
    return {
        "lists": _lists(project),
        "options": _as_json(mode.options_for(players)),
        "turn_limit": project.turn_limit,
        "kit": project.kit,
        "phrases": dict(project.phrases),
        "rules_class": mode.rules,
        "rules": _keep_rules(project),
    }


def _keep_rules(project: Project) -> str:
    """Returns their digest. They go into the cache, since a record that people pass on must hold no code."""
    if not project.rules_path:
        return ""
    files = {"rules.py": project.rules_path.read_bytes()}
    for module, script in read_rules(replace(project, kit=None)).items():
        name = module.replace(".", "/") + ("/__init__.py" if script.is_package else ".py")
        if module != "rules":
            files[name] = (project.rules_path.parent / name).read_bytes()
    digest = hashlib.sha256(repr(files).encode()).hexdigest()[:32]
    for name, data in () if _kept_rules(digest) else reversed(files.items()):
        write_cache(f"{RULES_KEPT}/{digest}", name, data)
    return digest


def _kept_rules(digest: str) -> Path | None:
    path = cache_folder() / RULES_KEPT / digest / "rules.py"
    return path if digest and path.is_file() else None


def _row(design: Design, cards: CardList) -> str:
    cells = [design.cells.get(header, "") for header in cards.headers]
    values = [design.values.get(header) for header in cards.headers]
    names = column_names(cards.headers)
    more = {key: [text, design.values.get(key)] for key, text in design.texts.items() if key not in names}
    return json.dumps([design.name, design.count, design.row, cells, values, more])


def restore_snapshot(project: Project, mode_name: str, players: int, snapshot: dict[str, Any]) -> Project:
    """The project as it was dealt, with that mode alone. Templates, art and data files are today's."""
    is_gone = "rules_class" in snapshot and mode_name not in [mode.name for mode in project.modes]
    mode = project.modes[0] if is_gone else pick_mode(project, mode_name)
    options = {key: each.get(players) if by_players(each) else each for key, each in mode.options.items()}
    for key, value in snapshot["options"].items():
        if key not in options or _as_json(options[key]) != value:
            options[key] = value
    span = min(players, mode.players[0]), max(players, mode.players[1])
    mode = replace(
        mode, name=mode_name, rules=snapshot.get("rules_class", mode.rules), players=span, options=options
    )
    modes = tuple(mode if each.name == mode_name else each for each in project.modes)
    if _lists(project) != snapshot["lists"]:
        current = {cards.id: cards for cards in project.lists}
        lists = (_card_list(each, current.get(each["id"], project.lists[0])) for each in snapshot["lists"])
        project = replace(project, lists=tuple(lists))
    if "rules" in snapshot and not _has_rules(project, snapshot["rules"]):
        kept = _kept_rules(snapshot["rules"]) or project.rules_path
        project = replace(project, rules_path=kept if snapshot["rules"] else None)
    return replace(
        project,
        modes=(mode,) if is_gone else modes,
        turn_limit=snapshot["turn_limit"],
        kit=snapshot.get("kit", project.kit),
        phrases=snapshot.get("phrases", project.phrases),
    )


def _has_rules(project: Project, digest: str) -> bool:
    with suppress(DesignError):
        return _keep_rules(project) == digest
    return False


def _card_list(stored: dict[str, Any], like: CardList) -> CardList:
    headers, designs = tuple(stored["headers"]), []
    for name, count, row, typed, parsed, more in map(json.loads, stored["rows"]):
        cells, read = dict(zip(headers, typed, strict=True)), dict(zip(headers, parsed, strict=True))
        texts = {key: cells[header] for key, header in column_names(headers).items()}
        values = {key: read[header] for key, header in column_names(headers).items()}
        for key, (text, value) in more.items():
            texts[key], values[key] = text, value
        designs.append(Design(name, count, row, stored["id"], cells, texts, values, stored["kind"]))
    own = {key: stored[key] for key in ("id", "kind", "name_column", "count_column")}
    return replace(like, headers=headers, designs=tuple(designs), layouts=(), **own)
