"""Phrases in another language: ours from `wordings/`, and the game's from `[words.<lang>]`."""

import re
import tomllib
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from designkit.project.model import Project


def base_language(lang: str) -> str:
    """What a regional language falls back on: `es` for `es-MX`."""
    return re.split("[-_]", lang)[0].lower()


@cache
def our_words(lang: str) -> Mapping[str, str]:
    for file in Path(__file__).with_name("wordings").iterdir():
        if file.name == f"{base_language(lang)}.toml":
            return tomllib.loads(file.read_text(encoding="utf-8"))
    return {}


def game_words(project: Project, lang: str) -> dict[str, str]:
    return {**project.words.get(base_language(lang), {}), **project.words.get(lang, {})}
