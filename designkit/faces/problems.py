"""Telling the problems of many cards in few words."""

import re
from collections import Counter
from collections.abc import Iterable

from designkit.graphics.display_list import Problem

_MOST_ALIKE = 3  # problems of one cause that are told one by one
_MOST_NAMED = 6
_PARTICULARS = re.compile(r"“.*”|\{.*\}|'.*'|\S*[\d./\\]\S*")


def problems_of(found: Iterable[tuple[str, str]], who: str) -> tuple[Problem, ...]:
    """From kinds and texts. A crowded card has the same risk in every line, so few of a kind are kept."""
    problems, told = [], Counter[str]()
    for kind, text in dict.fromkeys(found):
        told[kind] += 1
        if (problem := Problem(kind, f"{who}: {text}")).serious or told[kind] <= _MOST_ALIKE:
            problems.append(problem)
    return tuple(problems)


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
