"""What a kit offers, for `designkit kits`."""

from designkit.kits.grammar import kit_phrases, offered
from designkit.kits.phrases.patterns import pattern
from designkit.project.kits import kit_spec
from designkit.results import KitFacts


def describe_kit(name: str) -> KitFacts:
    kit = kit_spec(name)
    stated = [column.phrases[0] for column in kit.columns.values() if column.phrases]
    return {
        "name": name,
        "summary": kit.summary,
        "players": list(kit.players),
        "options": [
            {"name": key, "default": option.default, "help": option.explained}
            for key, option in kit.options.items()
        ],
        "columns": [
            {"name": key, "needed": column.needed, "help": column.help}
            for key, column in kit.columns.items()
            if column.help
        ],
        "phrases": list(dict.fromkeys(each.pattern.example for each in offered(kit, kit_phrases(name)))),
        "keywords": [pattern(text).example for text in stated],
        "triggers": [pattern(trigger.wordings[0]).example for trigger in kit.triggers.values()],
        "examples": list(kit.examples),
    }
