"""How well a kit suits the list that a game was just made from."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from designkit.kits.designs import PlayedDesign, PlayedList
from designkit.kits.duel.rules import is_neutral
from designkit.project import Project
from designkit.project.columns import columns_in_play
from designkit.project.reader.guessing.cells import is_sentence
from designkit.simulation.rules.card_text import read_card_text, text_problems


@dataclass(frozen=True)
class KitFit:
    designs: int
    whole: int  # of those, the ones of which all is played
    lacks: Sequence[str]  # what keeps the kit from playing this list at all
    unread: Sequence[str]  # columns that it makes nothing of
    factions: Sequence[str]

    @property
    def fits(self) -> bool:
        return not self.lacks and 2 * self.whole >= self.designs


def kit_fit(project: Project) -> KitFit:
    played = read_card_text(project, project.modes[0], run=False)
    assert played
    cards = [each for each in played.designs if each.design.count and each.design.kind == "card"]
    prose = _unread_text(project, cards)
    whole = sum(not each.refusals and not any(map(each.design.cells.get, prose)) for each in cards)
    faults = dict.fromkeys(each.text for each in text_problems(project) if each.kind == "rules")
    factions = dict.fromkeys(each.values.get("faction") for each in cards if not each.values.get("token"))
    return KitFit(
        len(cards),
        whole,
        [*faults] or [*_nothing_scores(played, cards)],
        [*prose, *played.unread],
        [str(name) for name in factions if not is_neutral(name)],
    )


def _unread_text(project: Project, cards: Sequence[PlayedDesign]) -> list[str]:
    """If the kit found no text to play, any column of sentences may be it."""
    if any(each.printed for each in cards):
        return []
    roles = columns_in_play(project.lists[0])
    return [
        header
        for header in project.lists[0].headers
        if header not in roles.unplayed and any(is_sentence(c.design.cells.get(header, "")) for c in cards)
    ]


def _nothing_scores(played: PlayedList, cards: Sequence[PlayedDesign]) -> Iterator[str]:
    kit = played.kit.name
    scores = any(each.values.get("points") or "score" in str([*each.text.abilities]) for each in cards)
    if kit in ("draft", "push-your-luck") and not (scores or any("gain_points" in c.methods for c in cards)):
        yield f"The {kit} kit is played for points, and no card has any. Add a column 'points'."
