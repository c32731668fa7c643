"""The ready-made looks. Their templates are in templates/default/looks/."""

from dataclasses import dataclass, replace

from designkit.errors import UsageError, suggest
from designkit.project.model import CardList

SHARED_TEMPLATES = ("looks/common.j2", "looks/common-back.j2")  # which the looks import


@dataclass(frozen=True)
class Look:
    name: str
    about: str
    # The box and the rulebook take these two, unless [theme] has its own.
    heading_font: str
    accent: str
    palette: tuple[str, ...]  # for factions that name no colour

    @property
    def front(self) -> str:
        return f"looks/{self.name}.xml.j2"

    @property
    def back(self) -> str:
        return f"looks/{self.name}-back.xml.j2"


def _look(name: str, about: str, heading_font: str, accent: str, palette: str) -> tuple[str, Look]:
    return name, Look(name, about, heading_font, accent, tuple(f"#{each}" for each in palette.split()))


# Every palette has the same hues in the same order, so a faction keeps its hue from look to look:
# blue, red, green, purple, orange, teal, pink, lime, indigo, brown, grey, gold.
LOOKS = dict(
    [
        _look(
            "default",
            "A coloured frame round a white panel.",
            "Fira Sans",
            "#2f5d8a",
            "2f6690 b5473c 3d7d54 7a4b96 b9651b 1f7a80 a63d6f 5a8a2e 4a54a3 80573a 51606e b8841a",
        ),
        _look(
            "fantasy",
            "Gilded frames, an arched window and parchment.",
            "Cinzel",
            "#6d1f2c",
            "27508a 93262a 2b6540 5c3585 a5531a 1a6569 8c2f5c 58702a 38398a 6a4528 48525e 96701c",
        ),
        _look(
            "sci-fi",
            "Dark panels with cut corners and glowing lines.",
            "Chakra Petch",
            "#0f7fa3",
            "2ea8ff ff4d5e 2fe08a b478ff ff9433 21e0dc ff5cc0 b4e835 8490ff d9a06b 9fb4c7 ffd23f",
        ),
        _look(
            "party",
            "Bright colours, stickers and big round type.",
            "Baloo 2",
            "#e8397d",
            "2f9bff ff4f4a 22bf6b 9d5cf5 ff8a1f 12c2c2 ff5fa8 8fcf22 6468ff d18440 7d93b2 ffc31f",
        ),
        _look(
            "full-art",
            "The picture fills the card, with the text over its foot.",
            "Oswald",
            "#c8553d",
            "2a74c4 d1403a 2f9463 8350bd e07a26 159299 cf4585 74a02c 5159c9 a06a40 5d7389 d9a021",
        ),
        _look(
            "playing-card",
            "Corner indices and pips on white, as in a classic deck.",
            "DM Serif Display",
            "#a81c2b",
            "1f4b94 b81f2d 1d6b42 64328f bd5a10 0f6c73 ad2a68 527a1c 35368f 744824 39434e 9c7210",
        ),
        _look(
            "plain",
            "Black on white with room for notes: little ink, for a prototype.",
            "Fira Sans",
            "#33373d",
            "2469b3 cc3b32 2b8a4e 8146b0 dd7414 118a91 cc3d84 6a9c1f 4b51c2 8f5d36 5b6875 c9960c",
        ),
    ]
)


def find_look(name: str) -> Look:
    """By its name, in any case and however its words are joined."""
    by_letters = {look.replace("-", ""): look for look in LOOKS}
    if found := by_letters.get("".join(filter(str.isalpha, name.lower()))):
        return LOOKS[found]
    raise UsageError(f"There is no look '{name}'.", remedy=suggest(name, LOOKS))


def in_look(cards: CardList, name: str) -> CardList:
    """A list of cards with the look in place of its own templates. Other components stay as they are."""
    if cards.kind != "card":
        return cards
    return replace(cards, look=name, template=None, back="" if cards.back == "" else None)
