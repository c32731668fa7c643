"""What an option is called, so that it can be counted over games, and named in a bot."""

from enum import Enum
from typing import Any

from designkit.engine import Card, GameSpec, Pile, Player, design_index, match_of
from designkit.engine.observation import knows, places_by_id

NOTHING, ONESELF, OTHER_PLAYER = "nothing", "oneself", "another player"


def is_named(option: str) -> bool:
    """Whether an option has a name of the rules' own, and is neither a pass nor a player."""
    return option not in (NOTHING, ONESELF, OTHER_PLAYER)


def designs_named(player: Player, option: Any, by_name: dict[str, int]) -> set[int] | None:
    """The designs in an option: its cards, a pile's top card, a card's name. None if one is hidden."""
    if isinstance(option, Card):
        return {design_index(option)} if knows(player, option) else None
    if isinstance(option, Pile):
        return designs_named(player, option[-1], by_name) if option else set()
    if isinstance(option, tuple | list):
        parts = [designs_named(player, part, by_name) for part in option if not isinstance(part, Pile)]
        return None if None in parts else set().union(*filter(None, parts))
    return {by_name[option]} if isinstance(option, str) and option in by_name else set()


def designs_by_name(spec: GameSpec) -> dict[str, int]:
    return {design.name: design.index for design in reversed(spec.designs)}


def option_names(player: Player, options: list[Any]) -> list[str]:
    """For each option, what it is apart from its cards: `sell` for ("sell", card), and "" for a card."""
    places = None

    def name(option: Any) -> str:
        nonlocal places
        if isinstance(option, Card):
            return ""
        if option is None:
            return NOTHING
        if isinstance(option, Enum):
            return option.name
        if isinstance(option, str | int | float):
            return " ".join(str(option).replace(",", " ").split())
        if isinstance(option, Player):
            return ONESELF if option is player else OTHER_PLAYER
        if isinstance(option, Pile):
            places = places_by_id(match_of(player)) if places is None else places
            return places[id(option)].name if id(option) in places else "a pile"
        if isinstance(option, tuple | list | dict):
            parts = option.values() if isinstance(option, dict) else option
            return " ".join(filter(None, map(name, parts))) if option else NOTHING
        if callable(option):
            return str(getattr(getattr(option, "func", option), "__name__", "")).strip("<>")
        words = [value for value in getattr(option, "__dict__", {}).values() if isinstance(value, str | Enum)]
        return name(words[0]) if words else type(option).__name__

    return list(map(name, options))
