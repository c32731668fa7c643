"""What the rules make of the cards' text. Nothing here runs them."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass

from designkit.errors import DesignError
from designkit.kits.advice import advice
from designkit.kits.designs import PlayedList, read_designs
from designkit.kits.options import check_kit, needing
from designkit.kits.phrases.vocabulary import Source
from designkit.project import Design, Mode, Project
from designkit.project.kits import kit_spec
from designkit.simulation.rules.loading import Rules, read_rules
from designkit.text.placeholders import Placeholders

# The first is a comment that `new --from` writes, and the second is in the rules that follow it.
_STAND_IN = ("# This is a stand-in game that plays with your cards", '"Bid a card"')


@dataclass(frozen=True)
class TextProblem:
    kind: str
    text: str
    design: Design | None = None


def read_card_text(project: Project, mode: Mode, rules: Rules | None = None) -> PlayedList | None:
    """None for a game whose rules play no text."""
    if not project.has_rules:
        return None
    scripts = (rules or read_rules(project)).values()
    if project.kit is None and not any("resolve" in script.words for script in scripts):
        return None
    return read_designs(project, [Source(each.place, ast.parse(each.text)) for each in scripts], mode)


def text_problems(project: Project) -> Iterator[TextProblem]:
    """Sentences that some mode cannot play, and whatever keeps the game's kit from playing at all."""
    placeholders = Placeholders(project)
    for design in (design for design in project.designs if design.count):
        for name in placeholders.clashes(design):
            text = (
                f"{project.list_of(design).place(design)}: {design.label}: {{{name}}} prints the icon "
                "of that name, and not the card's cell. For the cell, give its column another name."
            )
            yield TextProblem("placeholder", text, design)
    try:
        rules = read_rules(project)
    except DesignError as error:
        if project.has_rules:
            yield TextProblem("rules", str(error))
        return
    for mode in project.modes:
        try:
            if played := read_card_text(project, mode, rules):
                yield from _unplayed(project, played)
                for players in range(mode.players[0], mode.players[1] + 1) if project.kit else ():
                    check_kit(project, mode, players, played)
        except DesignError as error:
            yield TextProblem("rules", str(error))


def _unplayed(project: Project, played: PlayedList) -> Iterator[TextProblem]:
    for each in (each for each in played.designs if each.design.count):
        where = project.list_of(each.design).place(each.design, each.header)
        for sentence in each.unplayed:
            text = (
                f"{where}: {each.design.label}: “{sentence:.200}” is not played. {advice(played, sentence)}"
            )
            yield TextProblem("unplayed-text", text, each.design)


def first_problems(project: Project) -> list[str]:
    """For a game that was just made."""
    problems = list(text_problems(project)) if project.kit else []
    said = [problem.text for problem in problems if problem.kind == "rules"]
    if count := sum(problem.kind == "unplayed-text" for problem in problems):
        sentences = "1 sentence" if count == 1 else f"{count:,} sentences"
        said.append(f"The kit cannot play {sentences} on the cards yet. `designkit check` says which.")
    return said


def needed_options(project: Project) -> dict[str, int]:
    """The options of the game's kit that are 0 by default, and without which some text would do nothing."""
    try:
        played = read_card_text(project, project.modes[0])
    except DesignError:
        return {}  # told once the game is made
    options = kit_spec(project.kit).options
    return {key: each.usual for key, each in options.items() if played and needing(each, played.designs)}


def is_stand_in(rules: Rules) -> bool:
    return all(sign in rules["rules"].text for sign in _STAND_IN)
