"""The kits in words."""

from collections.abc import Sequence

from designkit.reports.playtests import aligned
from designkit.results import KitFacts


def kits_summary(kits: Sequence[KitFacts]) -> str:
    commands = [
        ["designkit kits KIT", "its options and columns, and the text that it plays"],
        ["designkit new NAME --kit KIT", "start from its own game"],
        ["designkit new NAME --kit KIT --from LIST", "or from your cards"],
    ]
    return "\n".join([*aligned([[kit["name"], kit["summary"]] for kit in kits]), "", *aligned(commands)])


def kit_summary(kit: KitFacts) -> str:
    columns = [[each["name"] + " (needed)" * each["needed"], each["help"]] for each in kit["columns"]]
    options = [[f"{each['name']} = {_typed(each['default'])}", each["help"]] for each in kit["options"]]
    sections = {
        "Columns of the list": aligned(columns),
        "[options] in game.toml": aligned(options),
        "Phrases, each of which has other wordings too": [f"  {text}" for text in kit["phrases"]],
        "Keywords": [f"  {text}" for text in kit["keywords"]],
        "Triggers": [f"  {text}: …" for text in kit["triggers"]],
        "Phrases combine": [f"  {text}" for text in kit["examples"]],
    }
    lines = [f"{kit['name']}: {kit['summary']}"]
    for heading, rows in sections.items():
        lines += ["", heading, *rows]
    return "\n".join(lines)


def _typed(value: int | bool | str) -> str:
    return f'"{value}"' if isinstance(value, str) else str(value).lower()
