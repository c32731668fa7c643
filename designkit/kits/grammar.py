"""Gathering the phrases and wordings that one game knows."""

import ast
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from designkit.errors import DesignError
from designkit.kits.phrases.clauses import Grammar, Rewording
from designkit.kits.phrases.patterns import pattern
from designkit.kits.phrases.vocabulary import Source, checked_pattern, read_phrases
from designkit.project import Project, setting_place
from designkit.project.kits import KITS, KitSpec, Trigger


def grammar_of(
    kit: KitSpec, sources: Sequence[Source], rules_class: str | None, own: Sequence[Rewording] = ()
) -> Grammar:
    return Grammar(
        read_phrases(sources, rules_class, _built_in()),
        own,
        [Rewording(pattern(text), meaning) for text, meaning in kit.phrases.items()],
        [Rewording(pattern(text), meaning) for text, meaning in kit.sentences.items()],
        tuple(kit.scored_places),
    )


def own_rewordings(project: Project) -> list[Rewording]:
    """[phrases] in game.toml. A `{word}` that the meaning does not use is an icon, and not a gap to fill."""
    rewordings = []
    for text, meaning in project.phrases.items():
        icons = set(re.findall(r"\{[\w-]+\}", text)) - set(re.findall(r"\{[\w-]+\}", meaning)) - {"{n}"}
        plain = text
        for icon in icons:
            plain = plain.replace(icon, icon[1:-1])
        try:
            rewordings.append(Rewording(checked_pattern(plain, ""), meaning))
        except DesignError as error:
            raise DesignError(error.cause, setting_place(project, "phrases", text), error.remedy) from None
    return rewordings


def with_own_triggers(kit: KitSpec, names: set[str]) -> KitSpec:
    """`self.resolve(card, player, "full_moon")` lets a card say `Full moon: …`."""
    new = sorted(names - {*kit.triggers, "lasting"})
    own = {
        name: Trigger((name.replace("_", " "),), gives=("it", "that")) for name in new if name.isidentifier()
    }
    return replace(kit, triggers={**kit.triggers, **own})


def kit_rules(name: str) -> Path:
    return Path(__file__).resolve().with_name(name.replace("-", "_")) / "rules.py"


def source_of(path: Path) -> Source:
    return Source(str(path), ast.parse(path.read_text(encoding="utf-8")))


@cache
def _built_in() -> list[Source]:
    paths = [Path(__file__).with_name("base.py"), *map(kit_rules, KITS)]
    return list(map(source_of, paths))
