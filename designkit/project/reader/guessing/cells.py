"""What a cell is by its shape alone."""

import re

_FILE = re.compile(r"\.(png|jpe?g|svg|gif|webp)$|^https?://", re.IGNORECASE)
_PATH = re.compile(
    r"[a-z]{2,8}://\S.*|www\.\S+|[a-z]:[/\\].*"
    r"|[^\n]{1,200}\.(png|jpe?g|svg|gif|webp|bmp|tiff?|psd|xcf|pdf|[ot]tf|html?|css|json|xml|tex|j2|ya?ml"
    r"|mp3|wav|ogg|tscn|tres|gd|prefab|asset|lua|py|js)"
    r"|(\.{0,2}|assets|res|resources|sprites|textures|images?|img|art|icons)[/\\][\w./\\-]*[a-z][\w./\\-]+",
    re.IGNORECASE,
)
_COLOUR_CODE = re.compile(
    r"(#|0x)([\da-f]{2}){3,4}|#(?=\d*[a-f])[\da-f]{3}|(rgb|hsl|cmyk)a?\(.*\)"
    r"|(?=\d*[a-f])(?=[a-f]*(\d|f{6}))[\da-f]{6}",
    re.IGNORECASE,
)
_DATA = re.compile(r"""[\da-f]{8}(-?[\da-f]{4}){3}-?[\da-f]{12}|[\[{]+\s*["'][^"']*["']\s*:.*""", re.I | re.S)
_YES = {"true", "yes", "y", "x", "✓", "✔", "wahr", "ja", "vrai", "oui", "verdadero", "sí", "tak", "да", "是"}
_NO = {"false", "no", "n", "falsch", "nein", "faux", "non", "falso", "nie", "нет", "否"}
_NOTHING = re.compile(
    r"[-–—_/.,;:|{}\[\]() ]*|\(?(#?n/a|none)[.)]?|(?-i:#[A-Z/0]+[!?])|null|nan|undefined", re.I
)
_ERROR = re.compile(r"#[¡¿]?[^\W\d]{3,10}(/0)?[!?]")


def is_file(cell: str) -> bool:
    """A picture's file, or a web address."""
    return bool(_FILE.search(cell))


def is_path(cell: str) -> bool:
    """Of any file, or an address."""
    return bool(_PATH.fullmatch(cell))


def is_colour_code(cell: str) -> bool:
    return bool(_COLOUR_CODE.fullmatch(cell))


def is_machine_text(cell: str) -> bool:
    """A path, a colour code, a UUID or JSON: nothing that a player reads."""
    return is_path(cell) or is_colour_code(cell) or bool(_DATA.fullmatch(cell))


def is_nothing(cell: str) -> bool:
    """A blank as people and formulas write it: `-`, `{}`, `None`, `#N/A`."""
    return len(cell) < 10 and bool(_NOTHING.fullmatch(cell))


def is_formula_error(cell: str) -> bool:
    """`#NAME?` or `#DIV/0!`, in any language. `#N/A` is how a lookup says blank."""
    return bool(_ERROR.fullmatch(cell)) and cell.isupper()


def is_no_text(cell: str) -> bool:
    """`None` or `N/A`. A dash, by contrast, may be meant for print."""
    return is_nothing(cell) and any(map(str.isalpha, cell))


def tick(cell: str) -> bool | None:
    """Yes or no, as in a tick box; None for any other cell."""
    word = cell.lower()
    return True if word in _YES else False if word in _NO else None


def is_sentence(cell: str) -> bool:
    return cell.count(" ") > 3 or (len(cell) > 3 and cell[-1] in ".!?。！？؟")
