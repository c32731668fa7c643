"""An icon and a colour for a card that brings neither, from the words of its name, type and faction."""

import re
import zlib
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from designkit.graphics.colours import Colour, parse_colour
from designkit.project.reader.guessing.header_names import word_set

if TYPE_CHECKING:
    from designkit.faces.theme import Theme

# Icons of a program's interface, and the logos of brands that are named with ordinary words.
_NO_EMBLEM = word_set("""
    card cards text title new set tab label more details all marker ember steam apple unity meteor android
    discord slack twitch origin opera react angular babel gulp grunt nuke vanish bootstrap docker
""")


def _table(text: str) -> dict[str, str]:
    """From lines of `meaning: word word`."""
    lines = (line.partition(":") for line in text.strip().replace(";", "\n").splitlines())
    return {word: meaning.strip() for meaning, _, listed in lines for word in listed.split()}


# Words that are common on cards and are no icon's name, or the name of one that means something else.
_ICONS = _table("""
    shield: guard defend defense defence block armor armour ward protect protection sentinel
    sword-cross: attack battle war duel fight soldier warrior army militia
    sword: strike blade slash weapon
    crown: king queen prince princess royal lord emperor baron countess noble throne
    fire: flame ember burn blaze fireball inferno; food-apple: apple
    waves: sea ocean river tide flood wave
    weather-windy: wind gust gale; weather-lightning: storm thunder
    lightning-bolt: bolt shock energy lightning
    snowflake: ice frost freeze winter snow; pine-tree: wood woods; image-filter-hdr: mountain hill peak
    creation: spell magic arcane charm enchantment; wizard-hat: wizard mage witch sorcerer warlock
    skull: death curse undead poison hex; heart: heal health life love; bottle-tonic: potion elixir
    circle-multiple: gold coin money silver copper treasure; diamond-stone: gem jewel crystal
    paw: beast creature animal wolf bear fox; bird: hawk eagle raven crow heron gull lark
    sail-boat: ship boat
    eye: spy scout watch seer oracle; bow-arrow: archer ranger hunter; domino-mask: thief rogue bandit
    castle: fortress tower keep citadel; home-group: village town; anvil: forge smith smithy
    storefront: market shop merchant trade; hands-pray: priest monk prayer; run-fast: move dash sprint escape
    moon-waning-crescent: moon night; white-balance-sunny: sun day dawn; rocket: starship fleet; cog: machine
""")
_SUITS = _table("""
    cards-heart: heart hearts ♥ ♡ coeur herz corazones; cards-diamond: diamond diamonds ♦ ♢ carreau karo
    cards-spade: spade spades ♠ ♤ pique pik picas; cards-club: club clubs ♣ ♧ trèfle kreuz tréboles
""")
_SHAPES = ("rhombus", "circle", "triangle", "star", "hexagon", "flower", "star-four-points", "pentagon")
# Places in a look's palette.
_HUES = _table("""
    0: blue water sea ocean river ice frost air sky bleu blau azul; 3: purple violet shadow arcane magic void
    1: red fire flame blood heart hearts diamond diamonds ♥ ♦ rouge rot rojo; 4: orange; 5: teal cyan; 6: pink
    2: green nature forest wood plant leaf grass vert grün verde; 7: lime; 8: indigo; 9: brown earth
    10: grey gray neutral stone metal steel; 11: yellow gold sun light holy jaune gelb amarillo
""")
_BLACK = "#23262d"
_UNLIKE = 0.4  # the distance at which two colours are told apart at a glance
_FIGURE_ICONS = _table("""
    sword: attack atk power strength damage dmg might; shield: defense defence def toughness armor armour
    heart: health hp life; star: points point vp victory score; run-fast: speed move movement
    bullseye: range; circle-multiple: gold coins coin money income; lightning-bolt: energy mana
""")


def emblem(texts: Iterable[str], theme: "Theme", synonyms: bool) -> str:
    """An icon that one of the texts happens to name."""
    for word in (word for text in texts for word in re.findall(r"\b[a-z]{3,20}\b", text.lower())[:6]):
        forms = [word, word.removesuffix("s"), f"chess-{word}"]
        if word in _SUITS and word.endswith("s"):
            return _SUITS[word]
        for form in [_ICONS[form] for form in forms if synonyms and form in _ICONS] + forms:
            if form not in _NO_EMBLEM and theme.icon(form):
                return form
    return ""


def icon_meaning(word: str) -> str:
    """The icon for a word that is common on cards, and is not that icon's name."""
    return _ICONS.get(word) or _ICONS.get(word.removesuffix("s")) or figure_icon(word)


def figure_icon(label: str) -> str:
    return _FIGURE_ICONS.get(label.lower(), "")


def faction_marks(factions: Iterable[str], theme: "Theme") -> dict[str, str]:
    """A suit's own sign, else an icon that it names, else a shape: so that colour is never the only clue."""
    words = list(dict.fromkeys(map(str.lower, factions)))[:100]
    known = {word: _SUITS.get(word) or emblem([word], theme, True) for word in words}
    return known | _assign([word for word in words if not known[word]], [_SHAPES], ())


def faction_colours(factions: Iterable[str], palette: Sequence[str], by_meaning: bool) -> dict[str, str]:
    """A different colour for each. With `by_meaning`, fire is red, and the most unlike hues come first."""
    words = list(dict.fromkeys(map(str.lower, factions)))
    if not by_meaning:
        return _assign(words, [palette], ())
    known = _meant_colours(words, palette)
    rest = [word for word in words if word not in known]
    return known | _assign(rest, [palette[:6], palette[6:]], known.values())


def _meant_colours(words: Sequence[str], palette: Sequence[str]) -> dict[str, str]:
    """Only suits share one. So water is blue, and then air is not."""
    known: dict[str, str] = {}
    for word in (word for word in _HUES if word in words):
        if (colour := palette[int(_HUES[word])]) not in known.values() or word in _SUITS:
            known[word] = colour
    return known | {word: _BLACK for word in words if _SUITS.get(word) in ("cards-spade", "cards-club")}


def distinct_colours(
    cells: Sequence[str], palette: Sequence[str], named: Mapping[str, Colour]
) -> dict[str, str]:
    """Besides those that are `named` and those with a meaning, each as unlike the others as can be."""
    meant = _meant_colours([cell.lower() for cell in cells], palette)
    given = {cell: parse_colour(meant[cell.lower()], {}) for cell in cells if cell.lower() in meant}
    given.update(named)
    hues = [parse_colour(each, {}) for each in palette]
    shades = [*(hue.darken(0.5) for hue in hues), *(hue.lighten(0.45) for hue in hues)]

    def room(colour: Colour) -> float:
        return min((colour.distance(other) for other in given.values()), default=_UNLIKE)

    for cell in (cell for cell in cells if cell not in given):
        hue = max(hues, key=room)
        given[cell] = hue if room(hue) >= _UNLIKE else max([*hues, *shades], key=room)
    return {cell: given[cell].hex for cell in cells}


def _assign(words: Iterable[str], tiers: Sequence[Sequence[str]], taken: Iterable[str]) -> dict[str, str]:
    """The choice depends on the word, so a new faction seldom changes the others."""
    assigned, used = {}, set(taken)
    for word in words:
        start = zlib.crc32(word.encode())
        choices = [tier[(start + step) % len(tier)] for tier in tiers for step in range(len(tier))]
        assigned[word] = next((choice for choice in choices if choice not in used), choices[0])
        used.add(assigned[word])
    return assigned


def is_basic_colour(word: str) -> bool:
    """Whether every look's palette has a colour for it."""
    return word.lower() in _HUES
