"""What the rules make of the cards' text."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass

from designkit.errors import DesignError, place, suggest
from designkit.kits.advice import hint
from designkit.kits.designs import OwnRules, PlayedDesign, PlayedList, read_designs
from designkit.kits.grammar import kit_phrases, kit_rules
from designkit.kits.options import check_kit, needing
from designkit.project import Design, Mode, Project, setting_place
from designkit.project.kits import kit_spec
from designkit.simulation.rules.declarations import (
    declared_phrases,
    may_declare,
    own_scripts,
    written_phrases,
)
from designkit.simulation.rules.loading import Rules, Script, read_rules, read_script
from designkit.text.placeholders import Placeholders

# The first is a comment that `new --from` writes, and the second is in the rules that follow it.
_STAND_IN = ("# This is a stand-in game that plays with your cards", '"Bid a card"')
_MOMENT_IN = {"resolve": (2, "trigger"), "add_up": (0, "moment")}  # the argument's position and name
_MOST_HINTS = 200  # each takes several more readings of its card
_REWORD = "Reword it, say what it means under [phrases] in game.toml, or give the card an @effect."
_OWN_WORDS = "Give it in words that the kit plays, or give the card an @effect."
_UNCHECKED = (
    "rules.py has phrases or effects of its own, and this command never runs it. "
    "`designkit playtest` says which text it does not play."
)


@dataclass(frozen=True)
class TextProblem:
    kind: str
    text: str
    design: Design | None = None


def read_card_text(
    project: Project, mode: Mode, rules: Rules | None = None, *, run: bool = True
) -> PlayedList | None:
    """None for a game whose rules play no text. Unless it may `run` them, see `written_phrases`."""
    if not project.has_rules:
        return None
    rules = rules or read_rules(project)
    if run and may_declare(project, rules):
        phrases = declared_phrases(project, mode, rules)
    else:
        phrases = written_phrases(project, rules) or (kit_phrases(project.kit) if project.kit else ())
    scripts = own_scripts(project, rules)
    if not phrases:
        return None
    if project.kit and rules["rules"].place == place(kit_rules(project.kit)):
        return read_designs(project, phrases, None)
    words = {word for script in scripts for word in script.words}
    words -= read_script(kit_rules(project.kit)).words if project.kit else set()
    triggers = {name for script in scripts for name in _triggers(script)}
    sets_up = any("def setup(" in script.text for script in scripts)
    return read_designs(project, phrases, OwnRules(words, triggers, sets_up))


def _triggers(script: Script) -> Iterator[str]:
    """The moments that its calls of `resolve` and `add_up` name."""
    for node in ast.walk(ast.parse(script.text)):
        if isinstance(node, ast.Call) and (where := _MOMENT_IN.get(getattr(node.func, "attr", ""))):
            at, name = where
            for given in (*node.args[at : at + 1], *(key.value for key in node.keywords if key.arg == name)):
                yield str(given.value) if isinstance(given, ast.Constant) else "*"


def unchecked_text(project: Project) -> list[str]:
    """A note for the commands that never run rules.py, if only running it tells which text is played."""
    try:
        is_unknown = project.has_rules and written_phrases(project, read_rules(project)) is None
    except DesignError:
        return []  # `text_problems` tells of it
    return [_UNCHECKED] if is_unknown else []


def text_problems(
    project: Project, *, run: bool = False, readings: list[PlayedList] | None = None
) -> Iterator[TextProblem]:
    """Text that some mode cannot play, and whatever keeps the game's kit from playing at all.

    What each mode makes of the cards is added to `readings`, so that a caller need not read them again.
    """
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
            if played := read_card_text(project, mode, rules, run=run):
                if readings is not None:
                    readings.append(played)
                yield from (TextProblem("rules", str(fault)) for fault in played.faults)
                if run or written_phrases(project, rules) is not None:
                    yield from _unplayed(project, played)
                for players in range(mode.players[0], mode.players[1] + 1) if project.kit else ():
                    check_kit(project, mode, players, played)
        except DesignError as error:
            yield TextProblem("rules", str(error))


def _unplayed(project: Project, played: PlayedList) -> Iterator[TextProblem]:
    hints = _MOST_HINTS
    for each in (each for each in played.designs if each.design.count):
        where = project.list_of(each.design).place(each.design, each.header)
        if each.status == "stale":
            yield TextProblem("stale", f"{where}: {_stale(each)}", each.design)
            continue
        for refusal in each.refusals:
            text = f"{where}: {each.design.label}: “{refusal.sentence:.200}” is not played."
            if own := refusal.rewording:
                entry = setting_place(project, "phrases", own.key)
                cause = (
                    f"The meaning of “{own.key}”, “{own.meaning:.200}”, is not played on {each.design.label}."
                )
                yield TextProblem("rules", f"{entry}: {cause} {refusal.cause or _OWN_WORDS}")
                text += " Its meaning under [phrases] is at fault."
            else:
                hints -= 1
                text += " " + ((hint(played, each, refusal) if hints > 0 else refusal.cause) or _REWORD)
            yield TextProblem("unplayed-text", text, each.design)
    for effect in played.missing:
        remedy = suggest(effect.card, [design.label for design in project.designs])
        text = f"{effect.place}: This effect is for “{effect.card}”, and no card is called so. {remedy}"
        yield TextProblem("unknown-name", text)


def _stale(card: PlayedDesign) -> str:
    now = f"says “{' '.join(card.unplayed):.400}”" if any(card.unplayed) else "has no text"
    written = " and ".join(f"“{each.wording}” ({each.place})" for each in card.effects)
    return (
        f"{card.design.label} {now}, but its effect was written for {written}. So it does nothing. "
        "Put the old words back, or have the effect and its wording brought up to date."
    )


def needed_options(project: Project) -> dict[str, int]:
    """The options of the game's kit that are 0 by default, and without which some text would do nothing."""
    try:
        played = read_card_text(project, project.modes[0], run=False)
    except DesignError:
        return {}  # told once the game is made
    options = kit_spec(project.kit).options
    return {key: each.usual for key, each in options.items() if played and needing(each, played.designs)}


def is_stand_in(rules: Rules) -> bool:
    return all(sign in rules["rules"].text for sign in _STAND_IN)
