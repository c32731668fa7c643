"""Reading game.toml, and checking it against the keys that it may hold."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from designkit.errors import DesignError, place, suggest
from designkit.project import limits
from designkit.project.files import digest, read_bytes
from designkit.project.model import Project
from designkit.project.reader.formats import decoding
from designkit.project.settings import schema as keys
from designkit.project.storage.records import later_release

Keys = tuple[str | int, ...]


def _text(data: bytes, path: Path) -> str:
    text = decoding.repair_stray_bytes(decoding.decode(data, path)[0])
    return re.sub(r"\r{0,2}\n|\r", "\n", text.lstrip(decoding.BOM))


def read_settings(path: Path) -> tuple[dict[str, Any], str]:
    """The checked settings, and the digest of the file."""
    data = read_bytes(path, limits.SETTINGS_BYTES)
    text = _text(data, path)
    try:
        settings = tomllib.loads(text)
        # First, since a later release may have keys that this one would call unknown.
        if keys.POSITIVE.fits(version := settings.get("version", 1)) and version != keys.VERSION:
            other_use = "If you meant the version of your game, put that in its title or under [options]."
            raise later_release(version, keys.VERSION, key_place(path, ("version",)), other_use)
        if isinstance(settings.get("goals"), dict):
            settings["goals"] = dict(_dotted(settings["goals"]))
        for mode in settings["modes"].values() if isinstance(settings.get("modes"), dict) else ():
            if isinstance(mode, dict) and isinstance(mode.get("goals"), dict):
                mode["goals"] = dict(_dotted(mode["goals"]))
        _check(settings, keys.GAME, (), path)
    except RecursionError:
        raise DesignError("Its brackets are nested too deeply.", place(path), "Flatten them.") from None
    except ValueError as error:
        raise _syntax_error(str(error), text, path) from None
    return settings, digest(data)


def _dotted(table: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    """TOML makes a table of `tracked.bids = …`, where the designer meant one metric's name."""
    for key, value in table.items():
        if isinstance(value, dict):
            yield from ((f"{key}.{inner}", goal) for inner, goal in _dotted(value))
        else:
            yield key, value


def _syntax_error(message: str, text: str, path: Path) -> DesignError:
    lines = text.rstrip().split("\n")
    found = re.search(r" \(at (?:line (\d+), column \d+|end of document)\)", message)
    number = min(int(found[1]), len(lines)) if found and found[1] else len(lines)
    line = lines[number - 1].strip()[:100]
    if re.search("[“”„‘’]", line):
        remedy = 'Use straight quotes (") in place of curly ones.'
    elif "\xa0" in lines[number - 1]:
        remedy = "The line holds a no-break space, as text copied from the web may. Type its spaces again."
    elif "\\" in line:
        remedy = "Write paths with / in place of \\."
    elif "overwrite" in message or "twice" in message:
        remedy = "Give each key and each [table] once. Several lists each take [[cards]], with two brackets."
    else:
        remedy = (
            'Each line is key = value. Text and ranges go in quotes: title = "My Game", turns = "40..60".'
        )
    cause = message[: found.start()] if found else message
    return DesignError(f"{cause[:200]}: {line}", place(path, number), remedy)


def _check(value: Any, schema: keys.Schema, at: Keys, path: Path) -> None:
    name = ".".join(key for key in at if isinstance(key, str))
    if at == ("cards",) and isinstance(value, list) and value:
        for index, table in enumerate(value):
            _check(table, schema, (*at, index), path)
    elif isinstance(schema, keys.ValueType):
        if not schema.fits(value):
            cause = (
                f"'{name}' cannot be {str(value).lower() if isinstance(value, bool) else f'{value!r:.60}'}."
            )
            raise DesignError(cause, key_place(path, at), f"It takes {schema.wanted}.")
    elif not isinstance(value, dict):
        remedy = f"Write [{name}] on a line of its own, with its keys under it."
        raise DesignError(f"'{name}' must be a table.", key_place(path, at), remedy)
    else:
        for key, inner in value.items():
            if not isinstance(schema, keys.Each) and key not in schema:
                cause = f"There is no key '{key}'" + (f" under [{name}]." if at else ".")
                raise DesignError(cause, key_place(path, (*at, key)), _where_it_belongs(key, schema))
            _check(inner, schema.value if isinstance(schema, keys.Each) else schema[key], (*at, key), path)


def _where_it_belongs(key: str, schema: Mapping[str, keys.Schema]) -> str:
    if key in keys.GAME:
        return "It belongs at the top of the file, before any [table]."
    for table, known in keys.GAME.items():
        if isinstance(known, dict) and key in known:
            return f"It belongs under [{table}]."
    remedy = suggest(key, schema)
    if schema is keys.GAME and remedy.startswith("Choose"):
        return f"Numbers for your rules go under [options]. {remedy}"
    return remedy


def key_place(path: Path, at: Keys) -> str:
    """The file and the line of a key. Parsers keep no lines, so find the shortest start that holds it."""
    with suppress(DesignError):
        lines = _text(read_bytes(path, limits.SETTINGS_BYTES), path).split("\n")[:1000]
        word = next(key for key in reversed(at) if isinstance(key, str)).rpartition(".")[2]
        for number in (number for number, line in enumerate(lines, 1) if word in line.partition("#")[0]):
            for end in range(number, number + 30):  # a value may run on over lines
                with suppress(ValueError):
                    if _holds(tomllib.loads("\n".join(lines[:end])), at):
                        return place(path, number)
                    break
    return place(path)


def _holds(value: Any, at: Keys) -> bool:
    if not at:
        return True
    if isinstance(at[0], int):
        entries = value if isinstance(value, list) else [value]
        return at[0] < len(entries) and _holds(entries[at[0]], at[1:])
    return isinstance(value, dict) and (
        _holds(value[at[0]], at[1:]) if at[0] in value else at[0] in dict(_dotted(value))
    )


def setting_place(project: Project, *at: str | int) -> str:
    """Where a key such as ("print", "layout") stands: "game.toml, line 7"."""
    return key_place(project.settings_path, at) if project.settings_path else ""
