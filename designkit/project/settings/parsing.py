"""Reading game.toml, and checking it against the keys that it may hold."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from designkit.errors import DesignError, place, suggest
from designkit.project import limits
from designkit.project.files import read_bytes
from designkit.project.model import Project
from designkit.project.reader.formats import decoding
from designkit.project.storage.records import later_release

Keys = tuple[str | int, ...]


def settings_text(data: bytes, path: Path) -> str:
    return re.sub(r"\r{0,2}\n|\r", "\n", decoding.read_text(data, path))


def parse_settings(data: bytes, path: Path) -> dict[str, Any]:
    """The checked settings."""
    from designkit.project.settings.schema import VERSION

    text = settings_text(data, path)
    try:
        settings = tomllib.loads(text)
        # First, since a later release may have keys that this one would call unknown.
        if type(version := settings.get("version")) is int and version > VERSION:
            other_use = "If you meant the version of your game, put that in its title or under [options]."
            raise later_release(version, VERSION, key_place(path, ("version",)), other_use)
        if isinstance(settings.get("goals"), dict):
            settings["goals"] = dict(_dotted(settings["goals"]))
        for mode in settings["modes"].values() if isinstance(settings.get("modes"), dict) else ():
            if isinstance(mode, dict) and isinstance(mode.get("goals"), dict):
                mode["goals"] = dict(_dotted(mode["goals"]))
        _check(settings, path)
    except RecursionError:
        raise DesignError("Its brackets are nested too deeply.", place(path), "Flatten them.") from None
    except ValueError as error:
        raise _syntax_error(str(error), text, path) from None
    return settings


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
    elif re.match(r"players\b", line):
        remedy = "Give the fewest and the most in brackets: players = [2, 4]."
    else:
        remedy = (
            'Each line is key = value. Text and ranges go in quotes: title = "My Game", turns = "40..60".'
        )
    cause = message[: found.start()] if found else message
    return DesignError(f"{cause[:200]}: {line}", place(path, number), remedy)


def _check(settings: Mapping[str, Any], path: Path) -> None:
    from designkit.project.settings import schema

    for index, entry in enumerate(card_entries(settings) or [[]]):
        if not (fault := schema.first_fault({"cards": entry} if index else {**settings, "cards": entry})):
            continue
        at, value = fault["loc"], fault["input"]
        name, table = ".".join(map(str, at)), ".".join(map(str, at[:-1]))
        if fault["type"] == "value":
            cause = (
                f"'{name}' cannot be {str(value).lower() if isinstance(value, bool) else f'{value!r:.60}'}."
            )
            remedy = f"It takes {fault['msg']}."
        elif fault["type"] == "extra_forbidden":
            cause = f"There is no key '{at[-1]}'" + (f" under [{table}]." if table else ".")
            remedy = suggest(str(at[-1]), schema.keys_of(at[:-1]))
            if (home := home_of_key(str(at[-1]))) is not None:
                where = f"under [{home}]" if home else "at the top of the file, before any [table]"
                remedy = f"It belongs {where}."
                if at == ("name",):
                    remedy = f"For the game's name, write 'title'. As a column's name, it belongs {where}."
            elif not table and remedy.startswith("Choose"):
                remedy = f"Numbers for your rules go under [options]. {remedy}"
        else:
            cause, remedy = (
                f"'{name}' must be a table.",
                f"Write [{name}] on a line of its own, with its keys under it.",
            )
        raise DesignError(
            cause, key_place(path, ("cards", index, *at[1:]) if at[0] == "cards" else at), remedy
        )


def home_of_key(key: str) -> str | None:
    """The table that has such a key; "" for the top of the file."""
    from designkit.project.settings.schema import GAME, TABLES

    return next((name for name, keys in {"": GAME, **TABLES}.items() if key in keys), None)


def key_place(path: Path, at: Keys) -> str:
    """The file and the line of a key."""
    return place(path, _key_line(path, at)[0])


def key_comment(project: Project, at: Keys) -> str:
    """The comment at the end of a key's line."""
    line = _key_line(project.settings_path, at)[1] if project.settings_path else ""
    found = re.match(r"""(?:[^#"']|"(?:[^"\\]|\\.)*"|'[^']*')*#(.*)""", line)
    return found[1].strip() if found else ""


def _key_line(path: Path, at: Keys) -> tuple[int | None, str]:
    """Its number and its text. Parsers keep no lines, so find the shortest start that holds the key."""
    with suppress(DesignError):
        lines = settings_text(read_bytes(path, limits.SETTINGS_BYTES), path).split("\n")[:1000]
        word = next(key for key in reversed(at) if isinstance(key, str)).rpartition(".")[2]
        for number in (number for number, line in enumerate(lines, 1) if word in line.partition("#")[0]):
            for end in range(number, number + 30):  # a value may run on over lines
                with suppress(ValueError):
                    if _holds(tomllib.loads("\n".join(lines[:end])), at):
                        return number, lines[number - 1]
                    break
    return None, ""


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


def card_entries(settings: Mapping[str, Any]) -> list[Any]:
    """The tables `[[cards]]`, or the one `[cards]`."""
    entries = settings.get("cards", {})
    return list(entries) if isinstance(entries, list) else [entries]
