"""Guessing what each column of a list is on a card, so that the default template can print any list."""

import re
import unicodedata
import zlib
from dataclasses import dataclass

from designkit.faces.theme import Theme
from designkit.graphics.images import ART_SUFFIXES
from designkit.project import CardList, Design, column_key

# Headers without accents, in the main European languages. The earlier in its line, the surer.
_HEADERS = {
    "art": "art image artwork picture illustration img photo portrait icon imagen imagem immagine"
    " bild obraz grafika afbeelding kep",
    "colour": "colour color couleur farbe colore cor kolor kleur farg szin barva",
    "cost": "cost mana_cost mana price coste costo custo cout kosten koszt prix precio"
    " preis cena kostnad rank value valor valeur wert valore wartosc",
    "type": "type type_line kind category class tipo typ soort tipus rodzaj categorie categoria"
    " kategorie kategoria suit faction race",
    "flavour": "flavour flavor quote lore fluff ambientacion ambiance citation cita zitat cytat",
    "text": "text rules rule effect effects ability abilities body description desc action texto texte"
    " testo tekst szoveg efecto efeito effet effekt effetto efekt descripcion descricao"
    " descrizione beschreibung opis",
    "code": "id number no nr num lp code index",
}
_FILLER = re.compile(
    r"^(card|main|rules|carta|carte|karten?)_|_(text|file|path|link|url|karty|de_carta|de_carte)$"
)
_PATH = re.compile(r"://|\.\w{3,4}$|^\S+[/\\]\S+$")
_PALETTE = (
    "#2f6690", "#b5473c", "#3d7d54", "#7a4b96", "#b9651b", "#1f7a80",
    "#a63d6f", "#5a8a2e", "#4a54a3", "#80573a", "#51606e", "#b8841a",
)  # fmt: skip
_SHORT = 10  # characters: a cell up to this long is a figure, not a sentence
_NO_EMBLEM = frozenset(
    ["card", "cards", "text", "title", "new", "set", "tab", "label", "more", "details", "all", "marker"]
)

Labelled = tuple[str, str]


@dataclass(frozen=True)
class Parts:
    """The cells of one design, by what they are on a card. A part that it lacks is empty."""

    title: str
    cost: Labelled | None
    type: str
    text: str
    flavour: str
    art: str
    icon: str  # an emblem, where there is no art
    colour: str
    code: Labelled | None
    stats: tuple[Labelled, ...]  # the other short cells
    notes: tuple[Labelled, ...]  # the other long ones


def _plain(header: str) -> str:
    return unicodedata.normalize("NFKD", column_key(header)).encode("ascii", "ignore").decode()


def _label(header: str) -> str:
    words = header.replace("_", " ").strip(" @$:") or header
    return words[:1].upper() + words[1:]


class Roles:
    """What the columns of one list are for."""

    def __init__(self, cards: CardList, headers: list[str], theme: Theme) -> None:
        self._theme = theme
        self._others = [header for header in headers if header not in (cards.name_column, cards.count_column)]
        filled = {
            header: [cell for design in cards.designs if (cell := design.cells.get(header, "").strip())]
            for header in self._others
        }
        self._short = {
            header for header, cells in filled.items() if all(len(cell) <= _SHORT for cell in cells)
        }
        self._headers: dict[str, str] = {}
        for role, names in _HEADERS.items():
            keys = {header: (_plain(header), _FILLER.sub("", _plain(header))) for header in self._others}
            found = [header for name in names.split() for header in keys if name in keys[header]]
            if role == "art":  # "Art" is also German for a kind, and a column of pictures may have any name
                files = [h for h in keys if any(cell.lower().endswith(ART_SUFFIXES) for cell in filled[h])]
                found = [
                    header for header in found if header in files or self._are_pictures(filled[header][:50])
                ] + files
            elif role in ("cost", "code"):
                found = [header for header in found if all(len(cell) <= 24 for cell in filled[header])]
            if header := next((header for header in found if filled[header]), None):
                self._headers[role] = header
                self._others.remove(header)
        # A designer who has chosen an accent does not want costs in all colours.
        telling = ("colour", "type") if theme.has_own_accent else ("colour", "type", "cost")
        self._telling = next((role for role in telling if role in self._headers), "")
        self._colours = _assign_colours(filled.get(self._headers.get(self._telling, ""), []))

    def _are_pictures(self, cells: list[str]) -> bool:
        """Whether most are paths, files without their ending, or icons' names."""
        theme = self._theme
        pictures = [cell for cell in cells if _PATH.search(cell) or theme.art(cell) or theme.icon(cell)]
        return 2 * len(pictures) > len(cells)

    def parts(self, design: Design) -> Parts:
        cells = {role: design.cells.get(header, "").strip() for role, header in self._headers.items()}
        cost, code = (
            (_label(self._headers[role]), cells[role]) if cells.get(role) else None
            for role in ("cost", "code")
        )
        others = [(header, cell) for header in self._others if (cell := design.cells.get(header, "").strip())]
        stats = [(_label(header), cell) for header, cell in others if header in self._short]
        colour = cells.get("colour", "")
        if colour and not re.fullmatch(r"#\w+|rgba?\(.*|[0-9a-fA-F]{6}", colour):  # a name may matter in play
            stats.insert(0, (_label(self._headers["colour"]), colour))
        art, icon = cells.get("art", ""), ""
        if art and not self._theme.art(art) and self._theme.icon(art):
            art, icon = "", art
        return Parts(
            title=design.name,
            cost=cost,
            type=cells.get("type", ""),
            text=cells.get("text", ""),
            flavour=cells.get("flavour", ""),
            art=art,
            icon=icon or self._emblem(design.name, cells.get("type", "")),
            colour=self._colour(cells.get(self._telling, "")),
            code=code,
            stats=tuple(stats),
            notes=tuple((_label(header), cell) for header, cell in others if header not in self._short),
        )

    def _colour(self, word: str) -> str:
        named = self._theme.find_colour(word)
        return named.hex if named else self._colours.get(word.lower(), self._theme.accent.hex)

    def _emblem(self, name: str, kind: str) -> str:
        """An icon that the card's name or type happens to name."""
        words = [word for text in (name, kind) for word in re.findall(r"\b[a-z]{3,20}\b", text.lower())[:6]]
        forms = (form for word in words for form in (word, word.removesuffix("s"), f"chess-{word}"))
        return next((form for form in forms if form not in _NO_EMBLEM and self._theme.icon(form)), "")


def _assign_colours(words: list[str]) -> dict[str, str]:
    """A different colour for each kind. It depends on the word, so a new kind seldom repaints the others."""
    assigned: dict[str, str] = {}
    for word in dict.fromkeys(map(str.lower, words)):
        start = zlib.crc32(word.encode()) % len(_PALETTE)
        choices = _PALETTE[start:] + _PALETTE[:start]
        taken = assigned.values() if len(assigned) < len(_PALETTE) else ()
        assigned[word] = next(colour for colour in choices if colour not in taken)
    return assigned
