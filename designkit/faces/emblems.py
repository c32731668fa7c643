"""An icon and a colour for a card that brings neither, from the words of its name, type and faction."""

import re
import zlib
from collections.abc import Iterable, Sequence

from designkit.faces.theme import Theme
from designkit.project.reader.guessing.header_names import word_set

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
_FIGURE_ICONS = _table("""
    sword: attack atk power strength damage dmg might; shield: defense defence def toughness armor armour
    heart: health hp life; star: points point vp victory score; run-fast: speed move movement
    bullseye: range; circle-multiple: gold coins coin money income; lightning-bolt: energy mana
""")


def emblem(texts: Iterable[str], theme: Theme, synonyms: bool) -> str:
    """An icon that one of the texts happens to name."""
    for word in (word for text in texts for word in re.findall(r"\b[a-z]{3,20}\b", text.lower())[:6]):
        forms = [word, word.removesuffix("s"), f"chess-{word}"]
        if word in _SUITS and word.endswith("s"):
            return _SUITS[word]
        for form in [_ICONS[form] for form in forms if synonyms and form in _ICONS] + forms:
            if form not in _NO_EMBLEM and theme.icon(form):
                return form
    return ""


def figure_icon(label: str) -> str:
    return _FIGURE_ICONS.get(label.lower(), "")


def faction_marks(factions: Iterable[str], theme: Theme) -> dict[str, str]:
    """A suit's own sign, else an icon that it names, else a shape: so that colour is never the only clue."""
    words = list(dict.fromkeys(map(str.lower, factions)))[:100]
    known = {word: _SUITS.get(word) or emblem([word], theme, True) for word in words}
    return known | _assign([word for word in words if not known[word]], [_SHAPES], ())


def faction_colours(factions: Iterable[str], palette: Sequence[str], by_meaning: bool) -> dict[str, str]:
    """A different colour for each. With `by_meaning`, fire is red, and the most unlike hues come first."""
    words = list(dict.fromkeys(map(str.lower, factions)))
    if not by_meaning:
        return _assign(words, [palette], ())
    known = {word: palette[int(_HUES[word])] for word in words if word in _HUES}
    known |= {word: _BLACK for word in words if _SUITS.get(word) in ("cards-spade", "cards-club")}
    rest = [word for word in words if word not in known]
    return known | _assign(rest, [palette[:6], palette[6:]], known.values())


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
