"""The looks, and the roles of a list's columns, in words."""

from itertools import groupby

from designkit.errors import place
from designkit.reports.terminal import aligned
from designkit.results import LooksResult

_ROLES = {"show": "printed with its label", "hide": "not printed"}


def looks_summary(result: LooksResult) -> str:
    rows = [
        [look["name"] + " (chosen)" * (look["name"] == result["look"]), look["about"]]
        for look in result["looks"]
    ]
    lines = aligned(rows)
    for list_id, columns in groupby(result["columns"], lambda column: column["list"]):
        rows = [
            [each["column"], _ROLES.get(each["role"], each["role"]) + f" ({each['why']})" * bool(each["why"])]
            for each in columns
        ]
        lines += ["", f"In a look, the columns of '{list_id}' are:", *aligned(rows)]
    commands = [
        ["designkit print GAME --look NAME", 'try one; look = "NAME" under [cards] keeps it'],
        ["designkit preview GAME", "see your own cards in each, under Looks"],
        ["designkit looks GAME --copy NAME", "copy one out, to change it"],
    ]
    return "\n".join([*lines, "", *aligned(commands)])


def copy_summary(result: LooksResult) -> str:
    front, back = map(place, result["files"][:2])
    return f"The cards now use your copy of {result['look']}. Its face is {front}, and its back {back}."
