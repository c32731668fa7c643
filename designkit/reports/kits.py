"""The kits in words."""

from collections.abc import Sequence
from pathlib import Path

from jinja2 import Environment, StrictUndefined

from designkit.project import Project
from designkit.project.changes.in_memory import inline_toml
from designkit.reports.lists import next_steps
from designkit.reports.terminal import aligned, several, wrapped
from designkit.results import KitFacts
from designkit.simulation.rules.kit_fit import KitFit

_MOST_LACKS = 3


def kits_summary(kits: Sequence[KitFacts]) -> str:
    commands = [
        ["designkit kits KIT", "its options and columns, and the text that it plays"],
        ["designkit new NAME --kit KIT", "start from its own game"],
        ["designkit new NAME --kit KIT --from LIST", "or from your cards"],
    ]
    return "\n".join([*aligned([[kit["name"], kit["summary"]] for kit in kits]), "", *aligned(commands)])


def kit_summary(kit: KitFacts) -> str:
    columns = [[each["name"] + " (needed)" * each["needed"], each["help"]] for each in kit["columns"]]
    options = [[f"{each['name']} = {inline_toml(each['default'])}", each["help"]] for each in kit["options"]]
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


def fit_warnings(project: Project, fit: KitFit) -> list[str]:
    lacks = list(fit.lacks[:_MOST_LACKS])
    if fit.fits:
        cards = several(fit.designs - fit.whole, "card")
        return [f"Some text on {cards} is not played yet. `designkit check` says why."] * (
            fit.whole < fit.designs
        )
    cause = "as it stands" if lacks else "since under half of its cards play whole"
    return [
        *lacks,
        f"The {project.kit} kit does not fit this list {cause}. If your game is of another kind, "
        "it needs rules of its own: see `designkit brief`.",
    ]


def kit_outline(project: Project, fit: KitFit) -> list[str]:
    """The game that the kit plays, in a few sentences."""
    mode = project.modes[0]
    outline = Path(__file__).with_name("templates").joinpath("kit-outline.txt.j2").read_text("utf-8")
    template = Environment(undefined=StrictUndefined, trim_blocks=True).from_string(outline)
    players = " to ".join(map(str, dict.fromkeys(mode.players)))
    told = template.render(kit=project.kit, o=mode.options, players=players, factions=fit.factions)
    return list(filter(None, told.splitlines()))


def fit_summary(project: Project, fit: KitFit) -> str:
    """The game that a new kit's game plays, and what to do next."""
    lines = [f"The {project.kit} kit plays this game. Its numbers are under [options] in game.toml."]
    lines += wrapped("  - ", *kit_outline(project, fit))
    unread = f" It makes nothing of {', '.join(map(repr, fit.unread))}." * bool(fit.unread)
    lines += ["", *wrapped("", _whole(fit) + unread)]
    if fit.fits:
        state = "is ready" if fit.whole == fit.designs else "needs only the other cards mended"
        lines.append(f"If that is your game, {project.title} {state}. If not, use `designkit brief`.")
        steps = ["build"]
    else:
        lines.append(f"{project.title} can be printed, but this kit cannot playtest it.")
        steps = ["check", "brief"]
    return "\n".join(lines + next_steps(project.name, *steps, "preview"))


def _whole(fit: KitFit) -> str:
    if fit.lacks:
        return f"It understands all the text of {fit.whole:,} of the {fit.designs:,} different cards."
    return f"{fit.whole:,} of the {fit.designs:,} different cards play whole."
