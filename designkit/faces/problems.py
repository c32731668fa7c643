"""Telling the problems of many cards in few words."""

import re
from collections.abc import Iterable

from designkit.graphics.display_list import Problem

_MOST_ALIKE = 3  # problems of one cause that are told one by one
_MOST_NAMED = 6
_PARTICULARS = re.compile(r"“.*”|\{.*\}|'.*'|\S*[\d./\\]\S*")


def told_once(problems: Iterable[Problem]) -> list[str]:
    """The texts, with one for all of a cause where many cards have it."""
    by_cause: dict[tuple[str, ...], dict[str, str]] = {}
    for problem in problems:
        who, _, cause = problem.text.partition(": ")
        words = [] if problem.kind == "overflow" else _PARTICULARS.sub("", cause).split()[:4]
        by_cause.setdefault((problem.kind, *words), {})[problem.text] = who
    told: list[str] = []
    for alike in by_cause.values():
        first, *others = dict.fromkeys(alike.values())
        if len(alike) <= _MOST_ALIKE:
            told += alike
        elif others:
            named = ", ".join(who[:40] for who in others[:_MOST_NAMED])
            more = f" and {len(others) - _MOST_NAMED:,} more" if len(others) > _MOST_NAMED else ""
            told.append(f"{next(iter(alike))} Likewise {named}{more}; `designkit check` lists each.")
        else:
            told.append(f"{next(iter(alike))} {first} has more of these; `designkit check` lists each.")
    return told
