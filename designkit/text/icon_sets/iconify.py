"""Iconify's JSON, as npm's packages and Iconify's own site give it out."""

import json
import re
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

from designkit.text.icon_sets.model import Credit, IconSet, Members, SetIcon
from designkit.text.icons import icon_key

_BOX = {"left": 0, "top": 0, "width": 16, "height": 16}  # the format's defaults
_MOST_PARENTS = 30
_COLOUR = re.compile(r"""(?:fill|stroke|stop-color)\s*(?:=\s*["']|:\s*)([^"';]+)""")


def read_iconify(path: Path, members: Members, name: str) -> IconSet | None:
    """The set in the member of this name; None if that is something else."""
    given = json.loads(members[name]())
    if not (isinstance(given, dict) and "prefix" in given and isinstance(given.get("icons"), dict)):
        return None
    info, beside = given.get("info"), members.get(name.removesuffix("icons.json") + "info.json")
    if not info and beside:
        info = json.loads(beside())
        info = info if info.get("prefix", given["prefix"]) == given["prefix"] else None
    credit = _credit(str(given["prefix"]), info or {})
    names = [*given.get("aliases", {}), *given["icons"]]
    icons = {icon_key(each): partial(_icon, path, given, each, credit) for each in names}
    return IconSet(path, str(given["prefix"]), icons)


def _credit(prefix: str, info: Mapping[str, Any]) -> Credit:
    author, licence = info.get("author") or {}, info.get("license") or {}
    artist = author if isinstance(author, str) else author.get("name", "")
    title, url = (
        (licence, "") if isinstance(licence, str) else (licence.get("title", ""), licence.get("url", ""))
    )
    return Credit(*map(str, (info.get("name") or prefix, artist, title, url)))


def _icon(path: Path, given: Mapping[str, Any], name: str, credit: Credit) -> SetIcon:
    chain = [given["icons"].get(name) or given["aliases"][name]]
    while "body" not in chain[-1]:
        if len(chain) > _MOST_PARENTS:
            raise ValueError(f"'{name}' is an alias of itself")
        parent = chain[-1]["parent"]
        chain.append(given["icons"].get(parent) or given["aliases"][parent])
    left, top, width, height = (
        float(next(each[side] for each in (*chain, given, _BOX) if side in each)) for side in _BOX
    )
    # An alias's turns and flips add to its parent's.
    turns, across, down = (
        sum(int(each.get(key, 0)) for each in chain) for key in ("rotate", "hFlip", "vFlip")
    )
    body = chain[-1]["body"]
    if turns % 4 or across % 2 or down % 2:
        moves = f"rotate({90 * turns}) scale({(-1) ** across} {(-1) ** down})"
        body = f'<g transform="{moves} translate({-left - width / 2} {-top - height / 2})">{body}</g>'
        width, height = (height, width) if turns % 2 else (width, height)
        left, top = -width / 2, -height / 2
    names = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
    svg = f'<svg {names} viewBox="{left} {top} {width} {height}">{body}</svg>'
    colours = set(_COLOUR.findall(re.sub(r"(?s)<(mask|clipPath)\b.*?</\1>", "", body))) - {"none"}
    one_colour = colours <= {"currentColor"} or ("<mask" in body and "currentColor" in colours)
    return SetIcon(path / f"{icon_key(name).replace('/', '-')}.svg", svg.encode(), one_colour, credit)
