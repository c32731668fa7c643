"""Gathering the phrases and wordings that one game knows."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

from designkit import kits
from designkit.errors import DesignError
from designkit.kits.phrases.clauses import Grammar, Rewording
from designkit.kits.phrases.patterns import pattern
from designkit.kits.phrases.vocabulary import Phrase, checked_pattern, phrases_of
from designkit.project import Project, setting_place
from designkit.project.kits import KitSpec, Trigger


def grammar_of(kit: KitSpec, phrases: Sequence[Phrase], own: Sequence[Rewording] = ()) -> Grammar:
    return Grammar(
        offered(kit, phrases),
        kit.verbs,
        own,
        [Rewording(pattern(text), meaning) for text, meaning in kit.phrases.items()],
        [Rewording(pattern(text), meaning) for text, meaning in kit.sentences.items()],
        tuple(kit.scored_places),
    )


def offered(kit: KitSpec, phrases: Sequence[Phrase]) -> list[Phrase]:
    return [each for each in phrases if not (each.rank and each.method in kit.without)]


def own_rewordings(project: Project) -> list[Rewording]:
    """[phrases] in game.toml. A `{word}` that the meaning does not use is an icon, and not a gap to fill."""
    rewordings = []
    for text, meaning in project.phrases.items():
        icons = set(re.findall(r"\{[\w-]+\}", text)) - set(re.findall(r"\{[\w-]+\}", meaning)) - {"{n}"}
        plain = text
        for icon in icons:
            plain = plain.replace(icon, icon[1:-1])
        try:
            rewordings.append(Rewording(checked_pattern(plain, ""), meaning, text))
        except DesignError as error:
            raise DesignError(error.cause, setting_place(project, "phrases", text), error.remedy) from None
    return rewordings


def with_own_triggers(kit: KitSpec, names: Collection[str]) -> KitSpec:
    """`self.resolve(card, player, "full_moon")` lets a card say `Full moon: …`."""
    new = sorted(name for name in {*names} - {*kit.triggers, "lasting"} if re.fullmatch(r"\w[\w -]*", name))
    own = {name: Trigger((name.replace("_", " "),), it="", number=True) for name in new}
    return replace(kit, triggers={**kit.triggers, **own})


def kit_rules(name: str) -> Path:
    return Path(__file__).resolve().with_name(name.replace("-", "_")) / "rules.py"


def kit_phrases(name: str) -> tuple[Phrase, ...]:
    return phrases_of(getattr(kits, name.title().replace("-", "")))
