"""Checking that a kit can play a game's options and counts, so that none is ignored."""

from collections.abc import Sequence
from typing import Any

from designkit.errors import DesignError, suggest
from designkit.kits.clashes import clashes
from designkit.kits.deals import deal_fault
from designkit.kits.designs import PlayedDesign, PlayedList
from designkit.project import Mode, Project, setting_place
from designkit.project.kits import KitOption, KitSpec, kit_spec


def check_kit(
    project: Project, mode: Mode, players: int, played: PlayedList, is_stored: bool = False
) -> None:
    """A game that `is_stored` has been dealt already, so it opens even if its cards clash."""
    kit = kit_spec(project.kit)
    if played.faults:
        raise played.faults[0]
    if played.is_dealt_by_kit and not kit.players[0] <= players <= kit.players[1]:
        span = " to ".join(map(str, dict.fromkeys(kit.players)))
        cause = f"The {kit.name} kit is for {span} players, not {players}."
        raise DesignError(cause, setting_place(project, "players"), f"Write players = {list(kit.players)}.")
    designs = [each for each in played.designs if each.design.count and each.design.kind == "card"]
    for key, value in mode.options_for(players).items():
        fault = None
        if key in kit.options:
            fault = _fault(key, value, kit.options[key], designs)
        elif played.is_unchanged:
            fault = f"The {kit.name} kit has no option '{key}'.", suggest(key, kit.options)
        if fault:
            table = ("modes", mode.name) if key in mode.own_options else ()
            raise DesignError(fault[0], setting_place(project, *table, "options", key), fault[1])
    _check_counts(project, kit, players, designs)
    if not played.is_dealt_by_kit:
        return
    if bad := deal_fault(kit.name, mode.options_for(players), players, designs):
        table = ("modes", mode.name) if bad.option in mode.own_options else ()
        keys = (*table, "options", bad.option) if bad.option else ("players",)
        raise DesignError(bad.cause, setting_place(project, *keys), bad.remedy)
    for card, cause, remedy in (
        () if is_stored else clashes(kit.name, mode.options_for(players), players, designs)
    ):
        raise DesignError(cause, project.list_of(card.design).place(card.design, card.header), remedy)


def _fault(
    key: str, value: Any, option: KitOption, designs: Sequence[PlayedDesign]
) -> tuple[str, str] | None:
    """The cause and the remedy."""
    cause = f"'{key}' cannot be {str(value).lower() if isinstance(value, bool) else f'{value!r:.60}'}."
    named = (
        each.design.name if option.names == "name" else each.values.get(option.names) for each in designs
    )
    if (remedy := option.fault(value, named)) is not None:
        return cause, remedy
    column = option.needs.get(value)
    if column and not any(each.values[column] for each in designs):
        return f"'{key}' is '{value}', but no card is a {column}.", f"Give some the type {column.title()}."
    if type(value) is int and not value and (user := needing(option, designs)):
        cause = f"'{key}' is 0, so the text of {user.design.label} would do nothing."
        return cause, f"Under [options], write {key} = {option.usual}: {option.help}."
    return None


def needing(option: KitOption, designs: Sequence[PlayedDesign]) -> PlayedDesign | None:
    """The first design whose text means nothing while this option is 0."""
    return next((each for each in designs if not each.methods.isdisjoint(option.needed_by)), None)


def _check_counts(project: Project, kit: KitSpec, players: int, designs: Sequence[PlayedDesign]) -> None:
    for name in (name for name, column in kit.columns.items() if column.per_player):
        for each in designs:
            design, needed = each.design, each.values[name] * players
            if not 0 <= needed <= design.count:
                cards = project.list_of(design)
                raise DesignError(
                    f"{players} players cannot {name} with {each.values[name]} of {design.label} each: "
                    f"there are {design.count}.",
                    cards.place(design, cards.count_column),
                    "Its count must cover every player's starting cards.",
                )
